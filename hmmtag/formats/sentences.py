"""What every corpus reader gives: a run of sentences, with each distinct token spelled once."""

from typing import NamedTuple

from hmmtag.arrays import Ints


class Sentences(NamedTuple):
    """Token `i` is `words[ids[i]]`, tagged `tags[ids[i]]`. No word, tag or sentence is empty.

    A (word, tag) pair may be listed more than once, and every listed pair is used.
    """

    words: list[str]
    tags: list[str] | None  # None in a segmentation corpus, whose tokens are whole words
    ids: Ints  # (tokens,)
    lengths: Ints  # (sentences,) the tokens in each
