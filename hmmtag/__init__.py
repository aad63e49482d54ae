"""A part-of-speech tagger and word segmenter built on hidden Markov models.

>>> import hmmtag
>>> [token.tag for token in hmmtag.load("weather").tag("walk shop clean")]
['Sunny', 'Rainy', 'Rainy']
"""

from importlib import import_module

from hmmtag.errors import HmmtagError
from hmmtag.version import __version__

TYPE_CHECKING = False  # importing typing would put off the command's handling of Ctrl-C
if TYPE_CHECKING:
    from typing import Any

    from hmmtag.annotating.documents import Sentence, Word
    from hmmtag.api import evaluate, merge, read_corpus, train
    from hmmtag.hmm.model import HMM, BestPath
    from hmmtag.loading import load, load_segmenter, load_tagger
    from hmmtag.scoring.analyser import Reading, Token
    from hmmtag.segmenting.segmenter import Segmenter
    from hmmtag.tagging.tagger import Tagger
    from hmmtag.text.dictionary import Entry
    from hmmtag.tools.evaluating import SegmentationReport, TaggingReport

__all__ = [
    "HMM",
    "BestPath",
    "Entry",
    "HmmtagError",
    "Reading",
    "SegmentationReport",
    "Segmenter",
    "Sentence",
    "Tagger",
    "TaggingReport",
    "Token",
    "Word",
    "__version__",
    "evaluate",
    "load",
    "load_segmenter",
    "load_tagger",
    "merge",
    "read_corpus",
    "train",
]

# Imported on first use, so that `hmmtag --help` needs no numpy.
_HOMES = {
    "annotating.documents": ("Sentence", "Word"),
    "scoring.analyser": ("Reading", "Token"),
    "api": ("evaluate", "merge", "read_corpus", "train"),
    "tools.evaluating": ("SegmentationReport", "TaggingReport"),
    "hmm.model": ("HMM", "BestPath"),
    "loading": ("load", "load_segmenter", "load_tagger"),
    "segmenting.segmenter": ("Segmenter",),
    "tagging.tagger": ("Tagger",),
    "text.dictionary": ("Entry",),
}


def __getattr__(name: str) -> "Any":
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"hmmtag.{module}"), name)
    raise AttributeError(f"module 'hmmtag' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
