"""Counting how a corpus cut its text into tokens; or assuming it, for one that does not show it."""

from collections import Counter, defaultdict

import numpy as np

from hmmtag.compute.arrays import Ints, covered, sum_by_key
from hmmtag.model.counts import EDGE, Model
from hmmtag.model.tally import NONE, Tally
from hmmtag.text.addresses import EMAIL, URL, find_addresses
from hmmtag.text.boundaries import either_side
from hmmtag.text.characters import LETTER, MARK, SPACE, has, shapes_of
from hmmtag.text.division import Division
from hmmtag.text.spaced_words import open_spaces, space_facts
from hmmtag.text.text import Spans, Text, codes_of, string_of

Chunks = Counter[tuple[str, ...]]  # (the shape that follows, the places of the cuts, the chunk)

_LONGEST_CHUNK = 32
_MOST_PAIRS = 12_000  # of a corpus without spacing; more are sampled, so as to compile quickly
_CONNECTING = ("-", "/")  # they stand between two words, which a table of pairs cannot show
_MOST_REPEATS = 100
_FIRMLY = 4  # how many times a word counts that someone has listed


def count_spacing(words: Division) -> dict[str, Tally]:
    # A token such as du is not cut where it stands.
    tokens = words.take((words.opens_token | (words.form_ids == 0)).nonzero()[0])
    text, spans = tokens._replace(form_ids=np.zeros_like(tokens.form_ids)).spelled()
    return {"chunks": _count_chunks(text, spans), "spaces": _count_spaces(text, spans)}


def _count_chunks(text: Text, words: Spans) -> Tally:
    """The runs of characters between spaces, but for plain words and those that hold addresses."""
    chunks = text.chunks()
    inner = words.ends[~has(text.kinds.take(words.ends), SPACE)]
    firsts, lasts = inner.searchsorted(chunks)
    unusual = np.add.reduceat(~has(text.kinds, LETTER | MARK | SPACE), chunks.starts)
    private = np.add.reduceat(covered(len(text), *find_addresses(text)), chunks.starts)
    chosen = ((lasts > firsts) | (unusual > 0)) & (private == 0)
    chosen &= chunks.ends - chunks.starts <= _LONGEST_CHUNK
    after = chunks.ends + (text.codes.take(chunks.ends) != ord("\n"))
    following = string_of(shapes_of(text.codes.take(after[chosen])))
    places = (inner - chunks.starts[chunks.ends.searchsorted(inner)]).astype(str).tolist()
    bounds = zip(firsts[chosen].tolist(), lasts[chosen].tolist(), strict=True)
    cuts = [",".join(places[first:last]) or NONE for first, last in bounds]
    rows = zip(following, cuts, text.words(chunks.select(chosen)), strict=True)
    return Tally.of_counter("chunks", Counter(rows))


def _count_spaces(text: Text, words: Spans) -> Tally:
    """Sentences in which no word holds a space are counted by their shapes alone, to stay small."""
    ending = np.zeros(len(text), bool)
    ending[words.ends - 1] = True
    parts = text.between_cuts(ending | either_side(has(text.kinds, SPACE)))
    around = open_spaces(text, parts)
    joined = ~ending[parts.ends[around[0]] - 1]
    lines = text.line_ends.searchsorted(parts.starts)
    spelled = np.isin(lines, lines[around[0][joined]])
    shapes, ids = np.unique(space_facts(text, parts, np.arange(len(lines))[None])[1], False, True)
    names = [*map(_stand_in, shapes.tolist()), *text.words(parts.select(spelled)), NONE]
    ids[spelled] = len(shapes) + np.arange(np.count_nonzero(spelled))
    ids = np.append(ids, len(names) - 1)
    return Tally.of((["no", "yes"], joined.astype(np.int64)), *((names, ids[at]) for at in around))


def _stand_in(shape: int) -> str:
    """A spelling that has this shape, and that no corpus is likely to have."""
    if chr(shape) in "1234":
        return "\N{NKO DIGIT NINE}" * int(chr(shape))
    return {"a": "qq", "A": "Qq"}.get(chr(shape), "\N{NKO LETTER A}")


def listed_chunks(words: list[str]) -> Chunks:
    """Words that are to stay whole, whatever follows."""
    rows = [(shape, NONE, word) for word in words for shape in "aA0"]
    rows += [("a", str(len(word)), word + ",") for word in words]
    return Counter(dict.fromkeys(rows, _FIRMLY))


def assumed_chunks(model: Model) -> Chunks:
    """The chunks that a corpus would show if no sign, clitic or unit had a space before it."""
    words = [*("" if word in (URL, EMAIL) or " " in word else word for word in model.symbols), ""]
    plain = np.array([word.isalpha() or not 0 < len(word) <= _LONGEST_CHUNK for word in words])
    if model.context is None:
        return listed_chunks([word for word, skip in zip(words, plain, strict=True) if not skip])
    symbols = np.append(len(words) - 1, model.emission.columns)  # of each unit
    firsts, seconds = symbols[model.context.previous], symbols[model.context.unit]
    # A clitic may be typed without its apostrophe: dont, im.
    clitics = {word.replace("'", "") for word in words if _is_clitic(word)}
    bare = np.array([word in clitics and len(word) > 1 for word in words])
    uses = np.bincount(model.emission.columns, model.emission.values, len(words))
    bare &= uses * _MOST_REPEATS < uses.max()
    chosen = ~(plain[firsts] & (plain & ~bare)[seconds]) & (model.context.previous != EDGE)
    pairs, counts = _sample(
        *sum_by_key((firsts * len(words) + seconds)[chosen], model.context.counts[chosen])
    )
    shapes = string_of(shapes_of(codes_of("".join(word[:1] or " " for word in words))))
    chunks: Chunks = Counter()
    sides: dict[tuple[str, bool], list[str]] = defaultdict(list)  # of each connecting sign
    for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True):
        left, right = divmod(pair, len(words))
        first, second = words[left], words[right]
        if not plain[left] and len(first) > 1:
            chunks[shapes[right], NONE, first] += count
        if first in _CONNECTING and second[:1].isalnum():
            sides[first, True] += [second] * min(count, _MOST_REPEATS)
        elif second in _CONNECTING and first[-1:].isalnum():
            sides[second, False] += [first] * min(count, _MOST_REPEATS)
        elif first and second and (bare[right] or _touch(first, second)):
            chunks["a" if second == "," else "A", str(len(first)), first + second] += count
    for sign in _CONNECTING:
        lefts, rights = (sorted(sides[sign, after], key=_kind_of_word) for after in (False, True))
        for first, second in zip(lefts, rights, strict=False):
            chunks["a", f"{len(first)},{len(first) + 1}", first + sign + second] += 1
    return chunks


def _kind_of_word(word: str) -> tuple[bool, bool]:
    return word[0].isalpha(), word.islower()


def _is_clitic(word: str) -> bool:
    return len(word) < 4 and "'" in word[:2] and word[-1].islower()


def _touch(first: str, second: str) -> bool:
    if first[-1].isalnum() and second[0].isalnum():
        return _is_clitic(second) or (first.isdigit() and second.islower())
    return not (first[-1] in ".,;:!?" and second[0].isalnum())


def _sample(keys: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """Every so-manyth token, so that common keys keep their counts and rare ones are thinned."""
    step = -(-len(keys) // _MOST_PAIRS) or 1
    taken = np.diff(counts.cumsum() // step, prepend=0)
    return keys[taken > 0], taken[taken > 0] * step
