"""Print hmmtag/text/simplified.txt, given the path of Unihan_Variants.txt."""

import sys

HEADER = """\
# Traditional Chinese characters, each followed by its Simplified form.
# From the kSimplifiedVariant field of the Unihan database, Unicode 15.0. `make models` rebuilds it.
# Copyright (c) 1991-2022 Unicode, Inc. Used under the Unicode licence: see models/README.md.
"""


def pairs(path):
    with open(path, encoding="utf-8") as file:
        for line in file:
            if line.startswith("U+") and "\tkSimplifiedVariant\t" in line:
                traditional, *forms = (chr(int(f[2:], 16)) for f in line.split() if f[:2] == "U+")
                others = [form for form in forms if form != traditional]
                if others:
                    yield traditional + others[0]


if __name__ == "__main__":
    listed = list(pairs(sys.argv[1]))
    rows = [" ".join(listed[start : start + 20]) + "\n" for start in range(0, len(listed), 20)]
    sys.stdout.buffer.write((HEADER + "".join(rows)).encode())
