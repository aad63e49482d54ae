"""Each vectorised trick beside the obvious loop."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from hmmtag.text import lines
from hmmtag.text.pieces import join, numbers, pieces_of
from hmmtag.text.text import Text
from hmmtag.text.wordlist import build_wordlist, occurrences
from tests.running import write


@given(st.lists(st.tuples(st.text(max_size=70), st.integers(0, 10**15), st.text(max_size=3))))
def test_pieces_join_as_strings_do(rows):
    first, number, last = ([row[index] for row in rows] for index in range(3))
    columns = [pieces_of(first), b": ", numbers(np.array(number, np.int64)), pieces_of(last)]
    joined = join(columns, len(rows)).pool.tobytes().decode()
    assert joined == "".join(f"{a}: {n}{b}" for a, n, b in rows)


@given(st.sets(st.text("ab学", min_size=2, max_size=5)), st.text("ab学 ", max_size=30))
def test_a_word_list_finds_every_occurrence(words, line):
    wordlist = build_wordlist(sorted(words), np.ones(len(words), int))
    found = occurrences(wordlist, Text.of_lines([line])).spans
    assert list(zip(*found, strict=True)) == [
        (start, end)
        for start in range(len(line))
        for end in range(start, len(line) + 1)
        if line[start:end] in words
    ]


@given(
    st.lists(st.text("a 学\u2028\x85", max_size=5), max_size=8),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gb18030"]),
    st.integers(1, 9),
)
def test_blocks_are_whole_lines_whatever_their_size(rows, end, encoding, size):
    path = write("text.txt", "".join(row + end for row in rows).encode(encoding))
    seen = ""
    for block in lines.read_blocks(path, lines.ReadOptions(encoding.removesuffix("-sig"), size)):
        assert block.line == seen.count("\n") + 1
        assert block.text.endswith("\n")
        seen += block.text
    assert seen == "".join(row + "\n" for row in rows)
