"""Print hmmtag/text/simplified.txt, given the paths of Unihan_Variants.txt and of CC-CEDICT."""

import gzip
import sys
from collections import Counter

HEADER = """\
# Traditional Chinese characters, each followed by its Simplified form. `make models` rebuilds this.
# From the kSimplifiedVariant field of the Unihan database, Unicode 15.0, and from CC-CEDICT.
# Copyright (c) 1991-2022 Unicode, Inc., and MDBG. Their terms are in models/README.md.
"""


def unihan_pairs(path):
    with open(path, encoding="utf-8") as file:
        for line in file:
            if line.startswith("U+") and "\tkSimplifiedVariant\t" in line:
                traditional, *forms = (chr(int(f[2:], 16)) for f in line.split() if f[:2] == "U+")
                others = [form for form in forms if form != traditional]
                if others:
                    yield traditional, others[0]


def cedict_pairs(path):
    """Unihan lacks some everyday pairs, such as 遊 and 游."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        entries = [line.split(" ")[:2] for line in file if not line.startswith("#")]
    counts = Counter(pair for words in entries for pair in zip(*words, strict=False))
    usual = dict(sorted(counts, key=counts.get))
    return [(traditional, form) for traditional, form in usual.items() if form != traditional]


if __name__ == "__main__":
    pairs = dict([*unihan_pairs(sys.argv[1]), *cedict_pairs(sys.argv[2])])
    listed = list(map("".join, sorted(pairs.items())))
    rows = [" ".join(listed[start : start + 20]) + "\n" for start in range(0, len(listed), 20)]
    sys.stdout.buffer.write((HEADER + "".join(rows)).encode())
