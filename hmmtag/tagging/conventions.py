"""Learning how a corpus was tokenised, from the tallies of `spacing`."""

import re
from collections import Counter, defaultdict

import numpy as np

from hmmtag.compute.arrays import Array, Bools, Ints, offsets_of, ranges
from hmmtag.compute.hashing import HashTable, build_table
from hmmtag.compute.numbering import hash_in_order
from hmmtag.compute.regression import UNIT
from hmmtag.model.counts import Model
from hmmtag.model.tally import NONE, Tally, tally_of
from hmmtag.tagging.quotes import quote_tags
from hmmtag.tagging.spacing import assumed_chunks, listed_chunks
from hmmtag.text.spaced_words import APART, SPACES, space_facts
from hmmtag.text.spelling import lower_codes, name_keys
from hmmtag.text.text import Text, string_of, word_list
from hmmtag.text.tokenising import (
    COUPLING,
    GAPS,
    LONGEST_ENDING,
    PRIORS,
    SPLIT_BITS,
    Conventions,
    Pieces,
    coupled,
)

_SHRINKAGE, _SPACE_SHRINKAGE = 0.3, 0.03
_SWEEPS = 4  # more gain nothing here, and `tag` waits for them on its first run
_LEAST_HOSTS = 5  # words that an ending comes off, before it is tried on others
_LEAST_SHARE = 0.1  # and their share of the words that end so


def learn_conventions(model: Model) -> Conventions:
    chunks = tally_of(model.tallies, "chunks")
    if chunks.numbers(1, [NONE]).all():  # nothing was ever cut, so the corpus shows no spacing
        chunks = Tally.of_counter("chunks", assumed_chunks(model))
    listed = Tally.of_counter("chunks", listed_chunks(list(model.metadata.abbreviations)))
    text, cuts, counts = _lay_out(Tally.total([chunks, listed]))
    pieces = Pieces(text)
    facts, met = pieces.facts(), counts[pieces.gaps]
    prior, sides = PRIORS[facts[-1]], coupled(facts)
    prior[sides] += np.where(cuts[pieces.gaps[sides[::-1]]], COUPLING, -COUPLING)
    spaces = tally_of(model.tallies, "spaces")
    joined = spaces.counts * spaces.numbers(0, ["yes"])
    return Conventions(
        GAPS.fit(facts, met * cuts[pieces.gaps], met, prior / UNIT, _SHRINKAGE, _SWEEPS),
        *_splits(pieces, cuts, counts, model),
        _fit_spaces(spaces if joined.any() else tally_of({}, "spaces")),
        bool(joined.any()),
        quote_tags(model),
    )


def _lay_out(chunks: Tally) -> tuple[Text, Bools, Ints]:
    """A line for each chunk and what follows it; and at each character, its cut and its count."""
    text = Text.of_lines(list(map("{} {}".format, chunks.field(2), chunks.field(0))))
    starts = text.line_starts()
    kinds, ids = np.unique(chunks.rows[1], return_inverse=True)
    places = [re.findall("[0-9]{1,2}", chunks.names[kind]) for kind in kinds.tolist()]
    sizes = np.array(list(map(len, places)), np.int64)
    listed = np.array([int(place) for own in places for place in own], np.int64)
    within = listed[ranges(offsets_of(sizes)[ids], sizes[ids])]
    cuts = np.zeros(len(text), bool)
    cuts.put(starts[: len(ids)].repeat(sizes[ids]) + within - 1, True, mode="clip")
    return (
        text,
        cuts,
        np.append(chunks.counts, 0)[text.line_ends.searchsorted(np.arange(len(text)))],
    )


def _fit_spaces(spaces: Tally) -> HashTable:
    around = np.where(np.array(spaces.names, object)[spaces.rows[1:]] == NONE, -1, spaces.rows[1:])
    facts = space_facts(*word_list(spaces.names), around)
    return SPACES.fit(
        facts, spaces.counts * spaces.numbers(0, ["yes"]), spaces.counts, APART, _SPACE_SHRINKAGE
    )


def _splits(pieces: Pieces, cuts: Bools, counts: Ints, model: Model) -> tuple[HashTable, bool]:
    """Where the corpus mostly cut within a piece, and whether any ending is cut off new ones."""
    places = cuts.nonzero()[0]
    owners = np.minimum(pieces.ends.searchsorted(places, side="right"), len(pieces.ends) - 1)
    back = pieces.ends[owners] - 1 - places
    within = (back > 0) & (back < SPLIT_BITS) & (places >= pieces.starts[owners])
    masks = np.bincount(owners[within], 1 << back[within]).astype(np.int64)
    if not masks.any():
        return build_table(masks[:0], masks[:0]), False
    lower = string_of(lower_codes(pieces.text.codes))
    ways: dict[str, Counter[int]] = defaultdict(Counter)
    for piece in masks.nonzero()[0].tolist():
        start, end = pieces.starts[piece], pieces.ends[piece]
        ways[lower[start:end]][int(masks[piece])] += int(counts[start])
    names, uses = _word_counts(model)
    whole = hash_in_order(name_keys(list(ways)))(name_keys(names))
    unsplit = np.bincount(whole, uses, len(ways) + 1)[1:].tolist()
    verdicts = {
        word: max(sorted(found), key=found.__getitem__)
        for (word, found), others in zip(ways.items(), unsplit, strict=True)
        if found.total() > others
    }
    vocabulary = "\n".join([*names, *verdicts, ""]).lower()
    endings = {}
    if clitics := _clitics(verdicts, vocabulary):
        verdicts = dict.fromkeys(vocabulary.split(), 0) | verdicts
        endings = _endings(verdicts, clitics)
    keys = np.append(name_keys(list(verdicts)), -name_keys(list(endings)))
    values = [LONGEST_ENDING + 1 << SPLIT_BITS | mask for mask in verdicts.values()]
    values += [len(ending) << SPLIT_BITS | mask for ending, mask in endings.items()]
    keys, firsts = np.unique(keys, return_index=True)
    return build_table(keys, np.array(values, np.int64)[firsts]), bool(endings)


def _word_counts(model: Model) -> tuple[list[str], Array]:
    """Of the treebank alone, if the model has one."""
    names, ids, amounts = model.symbols, model.emission.columns, model.emission.values
    if lemmas := model.tallies.get("lemmas"):
        names, ids, amounts = lemmas.names, lemmas.rows[3], lemmas.counts
    uses = np.bincount(ids, amounts)
    return [names[at] for at in uses.nonzero()[0].tolist()], uses[uses > 0]


def _clitics(verdicts: dict[str, int], vocabulary: str) -> tuple[str, ...]:
    """The last parts that come off many of the words that end so. `vocabulary` has one a line."""
    hosts = Counter(word[1 - (mask & -mask).bit_length() :] for word, mask in verdicts.items())
    return tuple(
        clitic
        for clitic, count in hosts.items()
        if count >= _LEAST_HOSTS and count >= _LEAST_SHARE * vocabulary.count(clitic + "\n")
    )


def _endings(verdicts: dict[str, int], clitics: tuple[str, ...]) -> dict[str, int]:
    """The last cut that most words with each ending have, for the endings that hold a clitic."""
    votes: dict[str, Counter[int]] = defaultdict(Counter)
    for word, mask in verdicts.items():
        if word.endswith(clitics):
            last = mask & -mask
            for length in range(1, min(len(word) - 2, LONGEST_ENDING) + 1):
                if (ending := word[-length:]).endswith(clitics):
                    votes[ending][last if last.bit_length() <= length + 1 else 0] += 1
    found = {
        ending: max(sorted(each), key=each.__getitem__)
        for ending, each in votes.items()
        if each.total() > 1
    }
    return found if any(found.values()) else {}
