"""Print the Simplified words of CC-CEDICT, as a word list for `train --lexicon`."""

import gzip
import sys


def simplified_words(path: str) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8") as entries:
        return sorted({entry.split(" ")[1] for entry in entries if not entry.startswith("#")})


if __name__ == "__main__":
    # With a tab after it, a word such as 502 or % can be taken for nothing else.
    sys.stdout.buffer.write("".join(f"{x}\t\n" for x in simplified_words(sys.argv[1])).encode())
