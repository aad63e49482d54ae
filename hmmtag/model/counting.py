"""Counting sentences. The counts of a corpus's sections are then added up by `merging`."""

import unicodedata

import numpy as np

from hmmtag.compute.arrays import Ints, group, offsets_of, ranges, sum_by_key
from hmmtag.formats.sentences import Sentences, numbered
from hmmtag.model.counts import EDGE, Model, Table, pack_events, unpack_events
from hmmtag.options import Task
from hmmtag.text import bmes
from hmmtag.text.addresses import without_addresses
from hmmtag.text.text import codes_of


def count(sentences: Sentences, task: Task, plain: bool = False, alpha: float = 1.0) -> Model:
    """The model of these sentences alone."""
    words = sentences.words if plain else without_addresses(sentences.words)
    word_counts: dict[str, int] = {}
    if task == "tag":
        pairs, units = numbered(list(zip(words, sentences.tags, strict=True)))
        symbols, unit_symbols = numbered([word for word, _ in pairs])
        tags, unit_tags = numbered([tag for _, tag in pairs])
        stream, lengths = units[sentences.ids], sentences.lengths
    else:
        addresses = np.array(
            [a is not b for a, b in zip(words, sentences.words, strict=True)], bool
        )
        words = ["".join(word.split()) for word in words]
        if not plain:  # characters are counted as they are looked up
            words = [unicodedata.normalize("NFC", word) for word in words]
        for word, amount in zip(words, np.bincount(sentences.ids).tolist(), strict=True):
            word_counts[word] = word_counts.get(word, 0) + amount
        symbols, unit_symbols, unit_tags, units, sizes = _character_units(words, addresses)
        tags, token_sizes = list(bmes.LABELS), sizes[sentences.ids]
        stream = units[ranges(offsets_of(sizes)[sentences.ids], token_sizes)]
        lengths = np.diff(offsets_of(token_sizes)[offsets_of(sentences.lengths)])

    # Two edges before each sentence give its first units their history, and close the one before.
    padded = np.insert(stream + 1, offsets_of(lengths).repeat(2), EDGE)
    before, previous, unit = padded[:-2], padded[1:-1], padded[2:]
    tag_of = np.append(EDGE, unit_tags + 1)
    keys = pack_events(task, tag_of[before] if task == "tag" else before, previous, unit)
    keys = keys.compress((previous | unit).astype(bool))
    context = unpack_events(task, *np.unique(keys, return_counts=True))

    width = len(tags) + 1
    moves, amounts = sum_by_key(
        tag_of[context.previous] * width + tag_of[context.unit], context.counts
    )
    sources, targets = np.divmod(moves, width)
    first, later = (sources == EDGE), (sources != EDGE) & (targets != EDGE)
    return Model(
        task,
        tuple(tags),
        symbols,
        start=Table(sources[first], targets[first] - 1, amounts[first], True),
        transition=Table(sources[later] - 1, targets[later] - 1, amounts[later], True),
        emission=Table(unit_tags, unit_symbols, np.bincount(stream), True),
        alpha=alpha,
        context=None if plain else context,
        words=word_counts,
    )


def _character_units(words: list[str], whole: Ints) -> tuple[list[str], Ints, Ints, Ints, Ints]:
    """Spell words as (character, label) units. A word marked `whole` is a single symbol.

    Returns the symbols, each unit's symbol and label, the words' units, and the words' sizes.
    """
    classes = sorted({words[index] for index in whole.nonzero()[0]})
    spelled = [" " if single else word for word, single in zip(words, whole.tolist(), strict=True)]
    sizes = np.fromiter(map(len, spelled), np.int64, len(words))
    codes = codes_of("".join(spelled)).astype(np.int64) + len(classes)
    codes[offsets_of(sizes)[:-1][whole]] = [classes.index(words[i]) for i in whole.nonzero()[0]]
    labels = bmes.labels_of_words(sizes).astype(np.int64)
    units, firsts = group(codes * len(bmes.LABELS) + labels)
    distinct, unit_symbols = np.unique(codes[firsts], return_inverse=True)
    characters = [chr(code - len(classes)) for code in distinct[len(classes) :].tolist()]
    return classes + characters, unit_symbols, labels[firsts], units, sizes
