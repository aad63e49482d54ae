"""Drawing labelled text from a model's base."""

from collections.abc import Iterator

import numpy as np

from hmmtag.compute.arrays import Floats
from hmmtag.formats.universal import are_universal
from hmmtag.hmm.sampling import sample
from hmmtag.segmenting.segmenter import Segmenter
from hmmtag.tagging.tagger import Tagger
from hmmtag.text.analysis import Analysis, Tag
from hmmtag.text.text import Text
from hmmtag.tools.observations import base_of

_BATCH_CELLS = 1 << 18


def sample_text(
    model: Tagger | Segmenter, count: int, length: int, seed: int | None
) -> Iterator[Analysis]:
    """Batches of sequences, with each symbol as a token. `model` was loaded as plain."""
    base, rng = base_of(model), np.random.default_rng(seed)
    symbols, tags = base.tables.symbols, model.card.tags
    # A segmenter's class symbols for addresses are no characters, and could not be read back.
    drawable = np.array([model.card.task == "tag" or len(symbol) == 1 for symbol in symbols])

    def emission_of(tag: int) -> Floats:
        weights: Floats = base.emitted_by(tag) * drawable
        return weights

    step = max(_BATCH_CELLS // max(length, len(tags)), 1)
    for done in range(0, count, step):
        states, drawn = sample(base.chain, emission_of, min(step, count - done), length, rng)
        text, spans = Text.of_words([[symbols[index] for index in row] for row in drawn.tolist()])
        tag_set = [Tag(name, are_universal(tags)) for name in tags]
        yield Analysis.of(text, spans, model.name)._replace(tag_set=tag_set, tags=states.ravel())
