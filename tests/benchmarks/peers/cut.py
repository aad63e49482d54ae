"""jieba and rjieba as filters: cut.py rjieba|rjieba.search|rjieba.tag|jieba|jieba.posseg < text

rjieba is quicker line by line than on large blocks, so that is how it is called.
"""

import sys

name, write = sys.argv[1], sys.stdout.write
if name in ("rjieba", "rjieba.search"):
    import rjieba

    cut = rjieba.cut if name == "rjieba" else rjieba.cut_for_search
    for line in sys.stdin:
        write(" ".join(cut(line)))
elif name == "rjieba.tag":
    from rjieba import tag

    for line in sys.stdin:
        write(" ".join(map("/".join, tag(line.rstrip("\n")))) + "\n")
elif name == "jieba":
    from jieba import cut

    for line in sys.stdin:
        write(" ".join(cut(line)))
else:
    from jieba.posseg import cut

    for line in sys.stdin:
        write(" ".join([f"{word}/{tag}" for word, tag in cut(line.rstrip("\n"))]) + "\n")
