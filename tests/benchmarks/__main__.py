"""python -m tests.benchmarks [SECTION...] prints the named `SECTIONS` as Markdown tables.

RUNS sets the number of alternating runs.
"""

import compileall
import logging
import os
import platform
import sys
import tempfile
from contextlib import chdir
from importlib.metadata import version

import hmmtag
from tests.benchmarks import accuracy, chinese, documents, headline, inputs, tagging, wide

PACKAGES = ("hmmtag", "numpy", "click", "rjieba", "jieba", "python-crfsuite", "nltk", "hmmlearn")
SECTIONS = {
    "headline": [headline.bulk, headline.start_up, headline.calls],
    "bulk": [headline.bulk],
    "start-up": [headline.start_up],
    "calls": [headline.calls],
    "textbook": [headline.textbook],
    "memory": [headline.memory],
    "wide": [inputs.make_wide, wide.decoding, wide.other_commands, wide.library],
    "training": [headline.training],
    "accuracy": [
        accuracy.peers,
        accuracy.variations,
        accuracy.confidence,
        accuracy.baum_welch,
        tagging.english,
        tagging.word_lists,
        tagging.merging,
    ],
    "chinese": [chinese.words],
    "search": [chinese.search],
    "dictionaries": [chinese.dictionaries],
    "discovery": [chinese.discovery],
    "discovery-weights": [chinese.discovery_weights],
    "chinese-costs": [chinese.costs],
    "documents": [documents.languages, documents.layouts],
    "documents-costs": [documents.training, documents.memory],
    "temperatures": [accuracy.temperatures],
}

logging.disable(logging.WARNING)
compileall.compile_dir(hmmtag.__path__[0], quiet=1)  # as pip does, lest every run compile it
os.environ.pop("PYTHONUNBUFFERED", None)  # it would slow the peers, which write line by line
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
print(", ".join(f"{package} {version(package)}" for package in PACKAGES))
with tempfile.TemporaryDirectory() as folder, chdir(folder):
    os.environ["HMMTAG_CACHE"] = os.path.join(folder, "cache")
    names = sys.argv[1:] or ["headline"]
    inputs.make_headline()
    for name in names:
        for step in SECTIONS[name]:
            step()
