"""Opening models, through the cache of compiled arrays."""

from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from hmmtag.compute.files import StrPath
from hmmtag.errors import HmmtagError
from hmmtag.model.cache import Compiled, cached
from hmmtag.model.card import Card
from hmmtag.model.catalog import ModelFile, open_model
from hmmtag.scoring.analyser import Origin

if TYPE_CHECKING:
    from hmmtag.model.base import Base
    from hmmtag.model.counts import Model
    from hmmtag.segmenting.segmenter import Segmenter
    from hmmtag.tagging.tagger import Tagger


def load(model: StrPath, *, plain: bool = False) -> "Tagger | Segmenter":
    """A bundled model by its name, or any model by its path. With `plain`, only its base."""
    return from_file(open_model(model), plain)


def load_tagger(model: StrPath = "en-penn", *, plain: bool = False) -> "Tagger":
    """`load`, for a model that must be a tagger."""
    from hmmtag.tagging.tagger import Tagger

    loaded = load(model, plain=plain)
    if not isinstance(loaded, Tagger):
        raise HmmtagError("this model is a segmenter, and a tagger is needed", loaded.name)
    return loaded


def load_segmenter(model: StrPath = "zh-seg", *, plain: bool = False) -> "Segmenter":
    """`load`, for a model that must be a segmenter."""
    from hmmtag.segmenting.segmenter import Segmenter

    loaded = load(model, plain=plain)
    if not isinstance(loaded, Segmenter):
        raise HmmtagError("this model is a tagger, and a segmenter is needed", loaded.name)
    return loaded


def from_file(file: ModelFile, plain: bool, counts: "Model | None" = None) -> "Tagger | Segmenter":
    """`counts`, if given, is what the file holds."""
    key = f"{file.key}-{'plain' if plain else 'full'}"
    compiled = cached(key, len(file.content), lambda: _compile(file, plain, counts))
    origin = Origin(file, compiled.fetch(Card), plain, from_file)
    return (_tagger if origin.card.task == "tag" else _segmenter)(origin, compiled)


def from_model(model: "Model") -> "Tagger | Segmenter":
    from hmmtag.model.writing import dump

    return from_file(ModelFile.of("<memory>", dump(model)), False, model)


def _tagger(origin: Origin, compiled: Compiled) -> "Tagger":
    from hmmtag.tagging.tagger import Tagger
    from hmmtag.text.tokenising import Conventions

    chinese = origin.card.chinese
    cutter = load_segmenter(plain=origin.plain) if chinese else compiled.fetch(Conventions)
    annotating = cache(partial(_annotating, origin.file))
    if origin.card.context:
        from hmmtag.scoring.tags.scorer import ContextScorer

        return Tagger(origin, ContextScorer(compiled), cutter, annotating)
    from hmmtag.scoring.tags.plain import PlainScorer

    return Tagger(origin, PlainScorer(_base(compiled)), cutter, annotating)


def _annotating(file: ModelFile) -> Compiled:
    """An annotator's tables have a cache file of their own, so that tagging never pays for them."""

    def compile_() -> Compiled:
        from hmmtag.annotating.learning import compile_annotator
        from hmmtag.model.reading import load_model

        return Compiled.of(*compile_annotator(load_model(file.data, file.name)))

    return cached(f"{file.key}-annotating", len(file.content), compile_)


def _segmenter(origin: Origin, compiled: Compiled) -> "Segmenter":
    from hmmtag.segmenting.segmenter import Segmenter

    if origin.card.context:
        from hmmtag.scoring.cuts.alphabet import Alphabet
        from hmmtag.scoring.cuts.scorer import ContextScorer, SegmenterTables

        return Segmenter(
            origin, ContextScorer(compiled.fetch(Alphabet), compiled.fetch(SegmenterTables))
        )
    from hmmtag.scoring.cuts.plain import PlainScorer

    return Segmenter(origin, PlainScorer(_base(compiled)))


def _base(compiled: Compiled) -> "Base":
    from hmmtag.model.base import Base, BaseTables

    return Base(compiled.fetch(BaseTables))


def _compile(file: ModelFile, plain: bool, model: "Model | None") -> Compiled:
    from hmmtag.compute.threads import meanwhile
    from hmmtag.model.base import smooth
    from hmmtag.model.reading import load_model

    model = model or load_model(file.data, file.name)
    card = Card.of(model, plain)
    groups: list[NamedTuple] = [card]
    conventions = None
    if model.task == "tag" and not card.chinese:
        from hmmtag.tagging.conventions import learn_conventions

        conventions = meanwhile(learn_conventions, model)
    if not card.context:
        groups.append(smooth(model))
    elif model.task == "tag":
        from hmmtag.scoring.tags.estimating import compile_tagger

        groups += compile_tagger(model)
    else:
        from hmmtag.scoring.cuts.compiling import compile_segmenter

        groups += compile_segmenter(model)
    if conventions:
        groups.append(conventions())
    return Compiled.of(*groups)
