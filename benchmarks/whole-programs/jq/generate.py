"""Filters over streams and arrays of records: selection, grouping, updates and formatting."""

import json
from pathlib import Path

from harness.corpus import Corpus, Plan

# (options, filter, record count)
TRAIN = [
    (["-c"], "select(.active) | {id, name, tags: (.tags | length), year: .joined[:4]}", 9000),
    (
        ["-s"],
        "map(.lines[]?) | group_by(.sku)"
        " | map({sku: .[0].sku, cents: (map(.count * .cents) | add)}) | sort_by(-.cents)[:50]",
        7000,
    ),
    (["-c"], 'del(.bio, .script) | .name |= ascii_upcase | .source = "import"', 2500),
    (["-r"], "[.id, .name, ([.. | numbers] | length)] | @csv", 4000),
    (["-s"], 'reduce (.[].bio? // "" | split(" ")[]) as $w (0; . + ($w | length))', 5000),
]
TEST = [
    (["-c"], "select(.lines) | {id, zip: .address.zip, items: [.lines[].sku] | unique}", 11000),
    (
        ["-s"],
        "map(select(.tags) | {id, tag: .tags[]}) | group_by(.tag)"
        " | map({tag: .[0].tag, newest: (max_by(.id).id), n: length}) | sort_by(.n, .tag)[-40:]",
        9000,
    ),
    (["-S"], 'with_entries(select(.value != null) | .key |= "x_" + .)', 3500),
    (["-r"], '"\\(.id)\\t\\([paths(type == "string")] | length)\\t\\(keys | join(","))"', 2000),
    (["-s"], "reduce .[].lines[]? as $l (0; . + $l.count * $l.cents)", 7000),
]
TRAIN_MIX = {"user": 4, "order": 3, "place": 1, "service": 2}
TEST_MIX = {"user": 3, "order": 5, "place": 1, "service": 1}


def generate(kind: str, output_directory: Path) -> None:
    seed, mix, commands = (1301, TRAIN_MIX, TRAIN) if kind == "train" else (1302, TEST_MIX, TEST)
    divisor = 5 if kind == "small" else 1
    corpus, plan = Corpus(seed), Plan(output_directory)
    for index, (options, jq_filter, count) in enumerate(commands):
        lines = (json.dumps(record) + "\n" for record in corpus.make_records(count // divisor, mix))
        plan.add_command(*options, jq_filter, plan.write_file(f"{index}.json", "".join(lines)))
