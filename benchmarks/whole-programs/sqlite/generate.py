"""Scripts for the shell, on in-memory databases: transactions, reports and JSON documents."""

import json
from pathlib import Path

from harness.corpus import Corpus, Plan

SCHEMA = """PRAGMA temp_store = MEMORY;
PRAGMA foreign_keys = ON;
CREATE TABLE customer(id INTEGER PRIMARY KEY, name TEXT, city TEXT, balance INTEGER DEFAULT 0);
CREATE TABLE sale(customer INTEGER REFERENCES customer, sku TEXT, cents INTEGER, sold TEXT);
CREATE INDEX customer_city ON customer(city, name);
CREATE INDEX sale_customer ON sale(customer);
CREATE TRIGGER charge AFTER INSERT ON sale BEGIN
  UPDATE customer SET balance = balance + new.cents WHERE id = new.customer;
END;
.import --csv customers.csv customer
"""
TRANSACTIONS = [
    "INSERT INTO sale VALUES({id}, '{word}', {cents}, '{date}');",
    "SELECT name, balance FROM customer WHERE id = {id};",
    "SELECT count(*), sum(cents) FROM sale WHERE customer BETWEEN {id} AND {id} + 20;",
    "UPDATE customer SET city = '{word}' WHERE id = {id};",
    "SELECT name, sku FROM customer JOIN sale ON customer = id WHERE id = {id} ORDER BY 2 LIMIT 3;",
    "DELETE FROM sale WHERE customer = {id} AND cents < {cents};",
]
REPORTS = [
    "SELECT city, count(*), sum(cents) FROM sale JOIN customer ON customer = id"
    " WHERE cents > {cents} GROUP BY city ORDER BY 3 DESC, 1 LIMIT 10;",
    "SELECT substr(sold, 1, 7), count(DISTINCT sku), max(cents) FROM sale"
    " WHERE sold > '{date}' GROUP BY 1 ORDER BY 1 LIMIT 12;",
    "SELECT count(*) FROM customer WHERE name LIKE '%{word}%'"
    " AND EXISTS (SELECT 1 FROM sale WHERE customer = id AND cents > {cents});",
    "SELECT sum(position) FROM (SELECT rank() OVER (PARTITION BY sku ORDER BY cents) AS position"
    " FROM sale WHERE customer < {id} / 2);",
    "SELECT count(*) FROM (SELECT sku FROM sale WHERE cents < {cents}"
    " EXCEPT SELECT lower(city) FROM customer);",
]
DOCUMENT_QUERIES = [
    "SELECT count(*) FROM document WHERE body ->> '$.name' LIKE '{word}%';",
    "SELECT sum(value ->> 'cents') FROM document, json_each(body, '$.lines')"
    " WHERE document.rowid % 3 = {id} % 3;",
    "UPDATE document SET body = json_set(body, '$.seen', '{date}') WHERE rowid % 4 = {id} % 4;",
    "WITH RECURSIVE chain(n, step) AS (SELECT {id}, 0 UNION ALL"
    " SELECT (n * 31 + 7) % 9973, step + 1 FROM chain WHERE step < 9000) SELECT sum(n) FROM chain;",
]

# (seed, customer count, then the statement count of each template in the three scripts)
TRAIN = (1401, 5000, [[9000, 6000, 2000, 2000, 2000, 500], [5, 4, 6, 2, 0], [12, 8, 6, 6]])
TEST = (1402, 6500, [[7000, 4000, 3000, 3000, 3500, 900], [3, 5, 4, 3, 3], [8, 12, 8, 4]])


def generate(kind: str, output_directory: Path) -> None:
    seed, customer_count, mixes = TRAIN if kind == "train" else TEST
    divisor = 10 if kind == "small" else 1
    customer_count //= divisor
    corpus, plan = Corpus(seed), Plan(output_directory)
    rng = corpus.rng

    def fill_template(template: str) -> str:
        customer_id, cents = rng.randrange(customer_count), rng.randrange(10**4)
        word, date = corpus.make_word(), corpus.make_date()
        return template.format(id=customer_id, word=word, cents=cents, date=date) + "\n"

    def add_script(name: str, setup: str, templates: list[str], counts: list[int]) -> None:
        chosen = rng.sample(templates, sum(counts), counts=counts)
        plan.write_file(name, setup + "".join(map(fill_template, chosen)))
        plan.add_command("-batch", "-bail", "-init", "/dev/null", ":memory:", f".read {name}")

    rows = (f"{i},{corpus.make_text(2, 3)},{corpus.make_word()},0\n" for i in range(customer_count))
    plan.write_file("customers.csv", "".join(rows))
    rows = (fill_template("{id},{word},{cents},{date}") for _ in range(6 * customer_count))
    plan.write_file("sales.csv", "".join(rows))
    records = corpus.make_records(customer_count, {"user": 1, "order": 1})
    plan.write_file("documents.json", json.dumps(records))

    add_script("transactions.sql", SCHEMA, TRANSACTIONS, [n // divisor for n in mixes[0]])
    add_script("reports.sql", SCHEMA + ".import --csv sales.csv sale\n", REPORTS, mixes[1])
    setup = (
        "CREATE TABLE document AS"
        " SELECT value AS body FROM json_each(CAST(readfile('documents.json') AS TEXT));\n"
    )
    add_script("documents.sql", setup, DOCUMENT_QUERIES, mixes[2])
