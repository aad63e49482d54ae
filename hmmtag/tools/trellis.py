"""The table that a textbook draws for one line: a row for each tag, a column for each word."""

from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Bools, Floats, Ints
from hmmtag.errors import HmmtagError
from hmmtag.hmm.forward_backward import tables
from hmmtag.hmm.lattice import Stream
from hmmtag.hmm.viterbi import best_path, viterbi_table
from hmmtag.segmenting.segmenter import Segmenter
from hmmtag.tagging.tagger import Tagger
from hmmtag.text.text import Text
from hmmtag.tools.observations import characters_of

MAX_COLUMNS = 200


class Trellis(NamedTuple):
    """Arrays are (words, tags)."""

    model: str
    algorithm: str
    exact: bool  # whether the cells are log-probabilities, as against a context model's scores
    words: list[str]
    guessed: Bools
    tags: list[str]
    cells: Floats  # natural logs; NaN where pruned
    pointers: Ints  # the best tag before, or -1
    path: Ints
    path_score: float
    end_score: float  # the part of that which comes after the last word
    total: float  # over all paths, from the algorithm's own table


class _Line(NamedTuple):
    words: list[str]
    guessed: Bools
    stream: Stream
    positions: Ints
    labels: Ints  # (positions of the stream, states): each state's tag, or -1


def trellis(
    model: Tagger | Segmenter, line: str, algorithm: str, tokenized: bool = False
) -> Trellis:
    text = Text.of_lines([line])
    view = _tagged(model, text, tokenized) if isinstance(model, Tagger) else _segmented(model, text)
    words, guessed, stream, positions, labels = view
    best, origins, states = viterbi_table(stream)
    forward, backward, posteriors = tables(
        stream, model.card.temperature if algorithm == "posterior" else 1
    )
    reachable = best > -np.inf
    with np.errstate(divide="ignore"):
        by_state = {
            "viterbi": best,
            "forward": forward,
            "backward": backward,
            "posterior": np.log(posteriors),
        }
    combine = np.logaddexp.reduce if algorithm in ("forward", "posterior") else np.max

    cells = np.full((len(words), len(model.card.tags)), np.nan)
    pointers = np.full(cells.shape, -1)
    for column, position in enumerate(positions):
        shown = (labels[position] >= 0) & (reachable[position] | model.scorer.exact)
        for tag in set(labels[position, shown].tolist()):
            alike = (shown & (labels[position] == tag)).nonzero()[0]
            cells[column, tag] = combine(by_state[algorithm][position, alike])
            winner = alike[best[position, alike].argmax()]
            if position and reachable[position, winner]:
                pointers[column, tag] = labels[position - 1, origins[position, winner]]
    path = labels[positions, states[positions]]
    # The path's own pointers, which a higher-order state can make differ from the best cell's.
    joined = (np.diff(positions) == 1).nonzero()[0]
    pointers[joined + 1, path[joined + 1]] = path[joined]
    whole = forward[0] + backward[0] if algorithm == "backward" else forward[-1]
    return Trellis(
        model.name,
        algorithm,
        model.scorer.exact,
        words,
        guessed,
        model.card.tags,
        cells,
        pointers,
        path,
        float(best[-1].max()),
        float(best[-1].max() - best[positions[-1], states[positions[-1]]]),
        float(np.logaddexp.reduce(whole)),
    )


def _check_length(count: int) -> None:
    if not 0 < count <= MAX_COLUMNS:
        raise HmmtagError(f"explain takes 1 to {MAX_COLUMNS} symbols, and the text has {count:,}")


def _tagged(tagger: Tagger, text: Text, tokenized: bool) -> _Line:
    analysis, placed, _ = tagger.prepare(text, text.chunks() if tokenized else None)
    _check_length(len(placed.positions))
    tagger.scorer.check(placed, best_path(placed.stream), text, analysis.spans)
    lattice = placed.stream.whole()
    labels = np.full((placed.stream.size, lattice.states), -1)
    for state in range(lattice.states):
        labels[placed.positions, state] = placed.tags_of(
            np.full(len(placed.positions), state % lattice.slots)
        )
    return _Line(
        text.words(analysis.spans), placed.guessed(), placed.stream, placed.positions, labels
    )


def _segmented(segmenter: Segmenter, original: Text) -> _Line:
    excerpt = segmenter.scorer.normalised(original)
    spans = characters_of(excerpt.text)
    _check_length(len(spans.starts))
    scorer = segmenter.scorer
    symbols, gaps = scorer.read(excerpt.text)
    stream, _ = segmenter.decode(excerpt.text, symbols, gaps)
    labels = np.full((stream.size, len(scorer.state_labels)), -1)
    labels[spans.starts] = scorer.state_labels
    guessed = symbols[spans.starts] == scorer.unseen
    return _Line(original.words(excerpt.to_original(spans)), guessed, stream, spans.starts, labels)
