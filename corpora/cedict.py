"""Print the Simplified words of CC-CEDICT, as a word list for `train --lexicon`."""

import gzip
import sys

with gzip.open(sys.argv[1], "rt", encoding="utf-8") as entries:
    words = {entry.split(" ")[1] for entry in entries if not entry.startswith("#")}
sys.stdout.buffer.write("".join(f"{word}\t1\n" for word in sorted(words)).encode())
