"""Drawing labelled text from a model's base."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from hmmtag.compute.arrays import Floats
from hmmtag.errors import HmmtagError
from hmmtag.formats.universal import are_universal
from hmmtag.hmm.sampling import mean_length, sample, sample_until_stop
from hmmtag.options import MAX_SAMPLE_LENGTH
from hmmtag.segmenting.segmenter import Segmenter
from hmmtag.tagging.tagger import Tagger
from hmmtag.text.analysis import Analysis, Tag
from hmmtag.text.text import Text
from hmmtag.tools.observations import base_of

_BATCH_CELLS = 1 << 18
_USUAL_LENGTH = 10


def sample_text(
    model: Tagger | Segmenter, count: int, length: int | None, seed: int | None
) -> Iterator[Analysis]:
    """Batches of sequences, with each symbol as a token. `model` was loaded as plain."""
    base, rng = base_of(model), np.random.default_rng(seed)
    base.require_whole("sample", model.name)
    length = length or (None if base.tables.stops else _USUAL_LENGTH)
    mean = length or mean_length(base.chain)
    if mean > MAX_SAMPLE_LENGTH:
        fault = f"its sequences do not stop within {MAX_SAMPLE_LENGTH:,} symbols; give --length"
        raise HmmtagError(fault, model.name)
    symbols, tags = base.tables.symbols, model.card.tags
    # A segmenter's class symbols for addresses are no characters, and could not be read back.
    drawable = np.array([model.card.task == "tag" or len(symbol) == 1 for symbol in symbols])

    def emission_of(tag: int) -> Floats:
        weights: Floats = base.emitted_by(tag) * drawable
        return weights

    step = max(_BATCH_CELLS // max(int(mean), len(tags)), 1)
    for done in range(0, count, step):
        size = min(step, count - done)
        if length:
            states, drawn = sample(base.chain, emission_of, size, length, rng)
            lengths = np.full(size, length)
        else:
            states, drawn, lengths = sample_until_stop(base.chain, emission_of, size, rng)
        words = map(symbols.__getitem__, drawn.ravel().tolist())
        text, spans = Text.of_words([list(islice(words, each)) for each in lengths.tolist()])
        tag_set = [Tag(name, are_universal(tags)) for name in tags]
        yield Analysis.of(text, spans, model.name)._replace(tag_set=tag_set, tags=states.ravel())
