"""Indexes, wraps, rewrites and compares paragraphs with re, textwrap and difflib."""

import difflib
import json
import re
import sys
import textwrap
from collections import Counter, defaultdict

with open(sys.argv[1]) as file:
    paragraphs = json.load(file)["paragraphs"]

frequencies: Counter[str] = Counter()
postings = defaultdict(set)
line_count = similarity = 0.0
for number, paragraph in enumerate(paragraphs):
    words = re.findall(r"\w+", paragraph)
    frequencies.update(f"{first} {second}" for first, second in zip(words, words[1:]))
    for word in words:
        postings[word.rstrip("aeiou")].add(number)
    edited = re.sub(r"\b(st|tr)(\w+)", lambda match: match[2].title() + match[1], paragraph)
    line_count += len(textwrap.wrap(edited.capitalize(), 40 + number % 30))
    similarity += difflib.SequenceMatcher(None, words, edited.split()).ratio()

stems = sorted(postings, key=lambda stem: (-len(postings[stem]), stem))[:60]
print(frequencies.most_common(20), line_count, f"{similarity:.4f}")
print([sum(len(postings[first] & postings[second]) for second in stems) for first in stems])
