"""Word lists: from their entries, and in a model file, where words that are alike share a row."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from hmmtag.compute.arrays import Floats, run_starts
from hmmtag.errors import HmmtagError, quoted
from hmmtag.formats.sentences import numbered
from hmmtag.model import rows
from hmmtag.model.counts import MAX_COUNT, NONE, TRUST_SHAPE, Lexicon, Model
from hmmtag.model.document import Node
from hmmtag.text.addresses import without_addresses
from hmmtag.text.text import word_list

MAX_LEXICONS = 64
MOST_TRUST = 30  # nats

_ROW_WORDS = 1000
_ABSENT = "-"


def lexicon_of(name: str, entries: Iterable[tuple[str, str | None, float | None]]) -> Lexicon:
    """The same whatever the entries' order. Words are normalised, and addresses left out."""
    listed = list(entries)
    text, spans = word_list([word for word, _, _ in listed])
    words = text.words(spans)
    kept = sorted(
        (tag or "", NONE if frequency is None else math.ceil(min(frequency, MAX_COUNT)), word)
        for word, (_, tag, frequency), counted in zip(
            words, listed, without_addresses(words), strict=True
        )
        if word == counted
    )
    if not kept:
        raise HmmtagError("the word list is empty", name)
    tags, frequencies, spellings = zip(*kept, strict=True)
    names, numbers = numbered(("", *tags))
    return Lexicon(
        name, "\n".join(spellings) + "\n", np.array(frequencies), tuple(names[1:]), numbers[1:] - 1
    )


def write_words(lexicon: Lexicon) -> Iterator[str]:
    """Rows of `tag frequency word word ...`."""
    words = rows.escape_all(lexicon.words.split("\n")[:-1])
    tags = [r"\u002d" if tag == _ABSENT else rows.escape(tag) for tag in lexicon.tags] + [_ABSENT]
    firsts = (run_starts(lexicon.word_tags) | run_starts(lexicon.frequencies)).nonzero()[0]
    for first, end in pairwise([*firsts.tolist(), len(words)]):
        frequency = lexicon.frequencies[first]
        head = f"{tags[lexicon.word_tags[first]]} {_ABSENT if frequency == NONE else frequency} "
        for start in range(first, end, _ROW_WORDS):
            yield head + " ".join(words[start : min(start + _ROW_WORDS, end)])


def write_trust(trust: Floats) -> Iterator[str]:
    """Rows of `place level` and a weight for each pair of labels. Rows of zeros are left out."""
    for place, level in np.argwhere(trust.any(axis=2)).tolist():
        yield f"{place} {level} " + " ".join(f"{x + 0:g}" for x in trust[place, level].tolist())


def read_lexicons(node: Node) -> tuple[Lexicon, ...]:
    if len(items := node.items("lexicons")) > MAX_LEXICONS:
        raise node.fault(f"there are more than {MAX_LEXICONS} word lists, which is the limit")
    return tuple(map(_read_lexicon, items))


def _read_lexicon(node: Node) -> Lexicon:
    """No word is made a string of its own: there may be a million."""
    fields = node.mapping("a lexicon", ("name", "words", "trust"))
    if not {"name", "words"} <= fields.keys():
        raise node.fault("a lexicon needs a `name` and `words`")
    block = fields["words"]
    split = [row.split(None, 2) for row in block.text("words").splitlines()]
    for line, row in enumerate(split or [[]], block.line + 1):
        if len(row) < 3 or not (row[1] == _ABSENT or (row[1].isdecimal() and len(row[1]) < 17)):
            raise HmmtagError(f"{quoted(' '.join(row))} is not `tag frequency word ...`", line=line)
    tags, frequencies, runs = zip(*split, strict=True)
    sizes = [run.count(" ") + 1 for run in runs]
    words = rows.unescape(" ".join(runs).replace(" ", "\n") + "\n")
    if "\n\n" in words or words.count("\n") != sum(sizes):
        raise block.fault("a row of words must have one space between them, and none after")
    names, numbers = numbered((_ABSENT, *tags))
    return Lexicon(
        fields["name"].text("a lexicon's name"),
        words,
        np.array([NONE if each == _ABSENT else int(each) for each in frequencies]).repeat(sizes),
        tuple(map(rows.unescape, names[1:])),
        (numbers[1:] - 1).repeat(sizes),
        read_trust(fields["trust"]) if "trust" in fields else None,
    )


def read_trust(node: Node) -> Floats:
    trust = np.zeros(TRUST_SHAPE)
    for line, row in enumerate(node.text("trust").splitlines(), node.line + 1):
        try:
            place, level, *weights = row.split()
            trust[int(place), int(level)] = np.array(weights, float).reshape(TRUST_SHAPE[2])
        except (ValueError, IndexError):
            fault = f"{quoted(row)} is not a place, a level and {TRUST_SHAPE[2]} weights"
            raise HmmtagError(fault, line=line) from None
    if not (abs(trust) <= MOST_TRUST).all():
        raise node.fault(f"a weight must be from -{MOST_TRUST} to {MOST_TRUST}")
    return trust


def check_script(lexicon: Lexicon, model: Model) -> None:
    """Refuse a list that has no word in a script that is common in the corpus."""
    counts = np.bincount(model.emission.columns, model.emission.values).tolist()
    scripts: defaultdict[str, float] = defaultdict(float)
    for symbol, count in zip(model.symbols, counts, strict=True):
        scripts[_script_of(symbol[0])] += count
    scripts.pop("", None)
    common = {name for name, count in scripts.items() if count >= sum(scripts.values()) / 10}
    if common and common.isdisjoint(map(_script_of, set(lexicon.words))):
        raise HmmtagError("none of its words is in the script of the corpus", lexicon.name)


def _script_of(character: str) -> str:
    """The name of a letter begins with it: CJK, THAI, LATIN."""
    return unicodedata.name(character, "").partition(" ")[0] if character.isalpha() else ""
