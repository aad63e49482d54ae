"""What every command needs to know about a model, small enough to keep beside its arrays."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hmmtag.options import Task
from hmmtag.text.characters import HAN, KANA_OR_HANGUL, has, kinds_of
from hmmtag.text.text import codes_of

if TYPE_CHECKING:
    from hmmtag.model.counts import Model


class Card(NamedTuple):
    task: Task
    tags: list[str]
    context: bool  # whether the compiled arrays are those of the context tables, or of the base
    chinese: bool  # whether it was trained on Chinese text
    temperature: float

    @classmethod
    def of(cls, model: "Model", plain: bool) -> "Card":
        context = model.context is not None and not plain
        initials = kinds_of(codes_of("".join(symbol[0] for symbol in model.symbols)))
        kinds, counts = initials[model.emission.columns], model.emission.values
        han, kana = (float(np.dot(has(kinds, kind), counts)) for kind in (HAN, KANA_OR_HANGUL))
        trained = model.unseen is not None or (model.counted and not model.closed_vocabulary)
        return cls(
            model.task,
            list(model.tags),
            context,
            chinese=trained and han > float(counts.sum()) / 2 and kana < han / 20,
            temperature=model.metadata.temperature if context else 1.0,
        )
