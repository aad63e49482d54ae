"""Learning how a corpus was tokenised, from the tallies of `spacing`."""

from collections import Counter, defaultdict

import numpy as np

from hmmtag.compute.arrays import Bools, Ints, offsets_of
from hmmtag.compute.hashing import HashTable, build_table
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

_SHRINKAGE = 0.3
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
        GAPS.fit(facts, met * cuts[pieces.gaps], met, prior / UNIT, _SHRINKAGE),
        *_splits(pieces, cuts, counts, model),
        _fit_spaces(spaces if joined.any() else tally_of({}, "spaces")),
        bool(joined.any()),
        quote_tags(model),
    )


def _lay_out(chunks: Tally) -> tuple[Text, Bools, Ints]:
    """A line for each chunk and what follows it; and at each character, its cut and its count."""
    lines = list(map("{} {}".format, chunks.field(2), chunks.field(0)))
    text = Text.of_lines(lines)
    cuts = np.zeros(len(text), bool)
    places = {
        name: [int(each) - 1 for each in name.split(",") if each.isdecimal() and len(each) < 3]
        for name in set(chunks.field(1))
    }
    starts = offsets_of(np.array(list(map(len, lines)), np.int64) + 1)
    rows = zip(starts.tolist(), chunks.field(1), strict=False)
    cuts.put([start + at for start, name in rows for at in places[name]], True, mode="clip")
    return text, cuts, chunks.counts.repeat(np.diff(starts)) if lines else np.zeros(1, np.int64)


def _fit_spaces(spaces: Tally) -> HashTable:
    around = np.where(np.array(spaces.names, object)[spaces.rows[1:]] == NONE, -1, spaces.rows[1:])
    facts = space_facts(*word_list(spaces.names), around)
    return SPACES.fit(facts, spaces.counts * spaces.numbers(0, ["yes"]), spaces.counts, APART)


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
    whole = _word_counts(model)
    split = {
        word: max(sorted(found), key=found.__getitem__)
        for word, found in ways.items()
        if found.total() > whole[word]
    }
    verdicts = dict.fromkeys(whole, 0) | split
    endings = _endings(verdicts)
    verdicts = verdicts if endings else split
    keys = np.append(name_keys(list(verdicts)), -name_keys(list(endings)))
    values = [LONGEST_ENDING + 1 << SPLIT_BITS | mask for mask in verdicts.values()]
    values += [len(ending) << SPLIT_BITS | mask for ending, mask in endings.items()]
    keys, firsts = np.unique(keys, return_index=True)
    return build_table(keys, np.array(values, np.int64)[firsts]), bool(endings)


def _word_counts(model: Model) -> Counter[str]:
    """In lower case; of the treebank alone, if the model has one."""
    names, ids, amounts = model.symbols, model.emission.columns, model.emission.values
    if lemmas := model.tallies.get("lemmas"):
        names, ids, amounts = lemmas.names, lemmas.rows[3], lemmas.counts
    counts: Counter[str] = Counter()
    for name, uses in zip(names, np.bincount(ids, amounts).tolist(), strict=False):
        if uses:
            counts[name.lower()] += uses
    return counts


def _endings(verdicts: dict[str, int]) -> dict[str, int]:
    """The last cut that most words with each ending have, if some clitic attaches to many."""
    lasts = {word: mask & -mask for word, mask in verdicts.items()}
    hosts = Counter(word[1 - last.bit_length() :] for word, last in lasts.items() if last)
    everything = "\n".join(verdicts) + "\n"
    clitics = tuple(
        clitic
        for clitic, count in hosts.items()
        if count >= _LEAST_HOSTS and count >= _LEAST_SHARE * everything.count(clitic + "\n")
    )
    votes: dict[str, Counter[int]] = defaultdict(Counter)
    for word, last in lasts.items() if clitics else ():
        if word.endswith(clitics):
            for length in range(1, min(len(word) - 2, LONGEST_ENDING) + 1):
                if (ending := word[-length:]).endswith(clitics):
                    votes[ending][last if last.bit_length() <= length + 1 else 0] += 1
    found = {
        ending: max(sorted(each), key=each.__getitem__)
        for ending, each in votes.items()
        if each.total() > 1
    }
    return found if any(found.values()) else {}
