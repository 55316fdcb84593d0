"""Validates, copies, groups and serialises records with dataclasses, json and pickle."""

import copy
import dataclasses
import itertools
import json
import operator
import pickle
import struct
import sys
from collections.abc import Iterator
from typing import Any


@dataclasses.dataclass(order=True)
class OrderLine:
    sku: str
    count: int
    cents: int

    @property
    def total_cents(self) -> int:
        return self.count * self.cents


def flatten_value(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    match value:
        case dict():
            for key, child in value.items():
                yield from flatten_value(child, f"{path}/{key}")
        case list():
            for index, child in enumerate(value):
                yield from flatten_value(child, "%s[%d]" % (path, index))
        case _:
            yield path, value


with open(sys.argv[1]) as file:
    records = json.load(file)["records"]

lines = sorted(OrderLine(**line) for record in records for line in record.get("lines", ()))
restored = pickle.loads(pickle.dumps(lines))
totals = {
    sku: sum(line.total_cents for line in group)
    for sku, group in itertools.groupby(restored, operator.attrgetter("sku"))
}
print(sorted(totals.items(), key=operator.itemgetter(1))[-20:])
print(sum(b"".join(struct.pack("<HI", line.count, line.cents) for line in lines)))
flattened = [dict(flatten_value(copy.deepcopy(record))) for record in records]
print(len(json.dumps(flattened, sort_keys=True)), len(json.dumps(records[::4], indent=2)))
