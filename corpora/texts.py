"""The openly licensed English text that the teacher labels: where each kind is, and how to read it.

A reader gives paragraphs. models/README.md credits every source, with its terms.
"""

import html
import io
import json
import re
import urllib.request
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

_GITHUB = "https://raw.githubusercontent.com"
_BOOKS = (
    "austen-persuasion bryant-stories burgess-busterbrown carroll-alice chesterton-brown "
    "chesterton-thursday melville-moby_dick"
)


class Shelves(NamedTuple):
    """The folders of the texts that come in packages."""

    nltk: Path  # nltk_data/corpora
    python: Path  # the reStructuredText sources of Python's manual


def _read(path: Path) -> str:
    return path.read_text("utf-8", "replace")


def _download(url: str) -> bytes:
    with urllib.request.urlopen(url, timeout=60) as response:
        data: bytes = response.read()
    return data


def _paragraphs(text: str) -> list[str]:
    return re.split(r"\n\s*\n", text)


def masc(shelves: Shelves) -> Iterator[str]:
    """Its tags are dropped. So are its Wall Street Journal files, a common test set."""
    for path in sorted(shelves.nltk.glob("masc_tagged/*/*.txt")):
        if not path.name.startswith("wsj_"):
            for line in _read(path).splitlines():
                yield " ".join(token.rpartition("_")[0] for token in line.split())


def framenet(shelves: Shelves) -> Iterator[str]:
    """Examples of 13,000 word senses, so that rare uses of common words are many."""
    for path in sorted(shelves.nltk.glob("framenet_v17/lu/*.xml")):
        for example in re.findall("<text>(.*?)</text>", _read(path)):
            yield re.sub("``?|''", '"', html.unescape(example))


def reviews(shelves: Shelves) -> Iterator[str]:
    for path in sorted(shelves.nltk.glob("product_reviews_?/*.txt")):
        if path.name != "README.txt":
            yield from re.findall("##(.+)", _read(path))
    for path in sorted(shelves.nltk.glob("pros_cons/Integrated*.txt")):
        yield from map(html.unescape, re.findall(r">(.{40,})</", _read(path))[::4])


def fiction(shelves: Shelves) -> Iterator[str]:
    for name in _BOOKS.split():
        text = _read(shelves.nltk / f"gutenberg/{name}.txt")
        yield from _paragraphs(text.replace("_", ""))


def poetry(shelves: Shelves) -> Iterator[str]:
    for name in ("blake-poems", "whitman-leaves"):
        yield from _paragraphs(_read(shelves.nltk / f"gutenberg/{name}.txt"))


def speeches(shelves: Shelves) -> Iterator[str]:
    for path in sorted(shelves.nltk.glob("state_union/*.txt")):
        yield from _read(path).splitlines()


def manual(shelves: Shelves) -> Iterator[str]:
    """Paragraphs of prose, without their markup."""
    for path in sorted(shelves.python.rglob("*.rst.txt")):
        for paragraph in _paragraphs(_read(path)):
            if re.fullmatch(r"(?s)\s*[A-Z][a-z]* [^=<>{}|\\]*\.\s*", paragraph):
                yield re.sub(r":[\w:]+:`[~!.]?|[`*]", "", paragraph)


def _glosses(shelves: Shelves) -> Iterator[str]:
    for path in sorted(shelves.nltk.glob("wordnet/data.*")):
        yield from re.findall(r"(?m)^\d.*? \| (.+)", _read(path))


def wordnet(shelves: Shelves) -> Iterator[str]:
    for gloss in _glosses(shelves):
        yield from re.findall('"([^"]+)"', gloss)


def definitions(shelves: Shelves) -> Iterator[str]:
    return (gloss.partition('"')[0].strip("; ") for gloss in _glosses(shelves))


def onestop(_: Shelves) -> Iterator[str]:
    url = "https://github.com/nishkalavallabhi/OneStopEnglishCorpus/archive/HEAD.zip"
    archive = zipfile.ZipFile(io.BytesIO(_download(url)))
    for name in sorted(archive.namelist()):
        if re.search(r"/Texts-SeparatedByReadingLevel/Adv-Txt/[^/]+\.txt$", name):
            yield from archive.read(name).decode("utf-8-sig", "replace").splitlines()


def ntrex(_: Shelves) -> Iterator[str]:
    url = f"{_GITHUB}/MicrosoftTranslator/NTREX/HEAD/NTREX-128/newstest2019-src.eng.txt"
    yield from _download(url).decode().splitlines()


def wiki(_: Shelves) -> Iterator[str]:
    for part in ("valid", "test"):
        url = f"{_GITHUB}/pytorch/examples/HEAD/word_language_model/data/wikitext-2/{part}.txt"
        text = re.sub(" @(.)@ ", r"\1", _download(url).decode())
        yield from (each for each in re.split(r"(?<= \.) |\n", text) if "<unk>" not in each)


def pubmed(_: Shelves) -> Iterator[str]:
    abstracts = json.loads(_download(f"{_GITHUB}/pubmedqa/pubmedqa/HEAD/data/ori_pqal.json"))
    for abstract in abstracts.values():
        yield from (abstract["QUESTION"], *abstract["CONTEXTS"], abstract["LONG_ANSWER"])


# Each reader, and the most words to take from it. More would need harder pruning.
SOURCES: dict[Callable[[Shelves], Iterator[str]], int] = {
    masc: 160_000,
    framenet: 220_000,
    reviews: 60_000,
    fiction: 40_000,
    poetry: 20_000,
    speeches: 20_000,
    manual: 40_000,
    definitions: 40_000,
    wordnet: 300_000,
    onestop: 200_000,
    ntrex: 60_000,
    wiki: 120_000,
    pubmed: 310_000,
}
