"""Fine-tune a teacher on EWT train, and have it label the text of `texts.py`.

Every step writes a file of its own into the folder, whole or not at all. A step whose file is
there is skipped, so after an interruption the same command goes on where it stopped.

    text/SOURCE.txt         tokenised sentences, one on each line, shuffled
    teacher/                the fine-tuned network
    labelled/SOURCE-N.tsv   a word, its universal tag and its Penn tag on each line
"""

import argparse
import random
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby
from pathlib import Path

import texts

import hmmtag

PART = 20_000  # words that are labelled between two writes
LONGEST = 80  # words in a sentence; longer ones are mostly lists and tables
OVERLAP = 8  # words in a row that mark a sentence as a copy

_SENTENCE_END = re.compile(r"(?:(?<=[a-z]{3}[.?!])|(?<=[a-z]{3}[.?!][\"”])) (?=[\"“]?[A-Z])")

Words = list[str]


def fingerprints(words: Words) -> set[str]:
    """What two copies of a sentence share, even if they are cut and spelled a little apart.

    >>> fingerprints(["Do", "n't", "!"]) == fingerprints(["don’t"])
    True
    """
    letters = [bare for word in words if (bare := re.sub(r"\W", "", word.lower()))]
    starts = range(len(letters) - OVERLAP + 1)
    return {"".join(letters), *("".join(letters[i : i + OVERLAP]) for i in starts)}


def choose(
    paragraphs: Iterable[str], most: int, tagger: hmmtag.Tagger, held_out: set[str]
) -> Iterator[Words]:
    """Distinct sentences at random, of `most` words in all, with no copy of one `held_out`."""
    lines = (_SENTENCE_END.split(" ".join(paragraph.split())) for paragraph in paragraphs)
    sentences = sorted({s for each in lines for s in each if s.isprintable() and "\ufffd" not in s})
    random.Random(0).shuffle(sentences)
    for tokens in tagger.tag_many(sentences):
        words = [token.text for token in tokens]
        if 0 < len(words) <= LONGEST and held_out.isdisjoint(fingerprints(words)):
            if (most := most - len(words)) < 0:
                return
            yield words


def write(path: Path, lines: Iterable[str]) -> None:
    print(f"writing {path}", file=sys.stderr)
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.parent.with_suffix(".part")
    unfinished.write_text("".join(line + "\n" for line in lines), "utf-8")
    unfinished.replace(path)


def gather(folder: Path, public: Path, treebank: Path, shelves: texts.Shelves) -> None:
    tagger = hmmtag.train(hmmtag.read_corpus(treebank))  # for the treebank's tokenisation
    assert isinstance(tagger, hmmtag.Tagger)
    others = [path for path in public.glob("ud-english-*/*.conllu") if not path.samefile(treebank)]
    held_out = set().union(*(fingerprints([w for w, _ in s]) for s in hmmtag.read_corpus(*others)))
    for reader, most in texts.SOURCES.items():
        path = folder / f"text/{reader.__name__}.txt"
        if not path.exists():
            sentences = list(choose(reader(shelves), most, tagger, held_out))
            if not sentences:
                sys.exit(f"found no text for {reader.__name__}: see corpora/README.md")
            write(path, map(" ".join, sentences))


def train(folder: Path, treebank: Path) -> None:
    import teacher

    upos, xpos = (list(hmmtag.read_corpus(treebank, column=name)) for name in ("upos", "xpos"))
    labels = [
        [f"{a}\t{b}" for (_, a), (_, b) in zip(*both, strict=True)]
        for both in zip(upos, xpos, strict=True)
    ]
    teacher.train([[word for word, _ in sentence] for sentence in upos], labels, folder / "teacher")


def parts(folder: Path) -> list[tuple[Path, list[Words]]]:
    """The sources take turns, so that the labels of an unfinished run are of every kind."""
    found = []
    for reader in texts.SOURCES:
        name = reader.__name__
        lines = (folder / f"text/{name}.txt").read_text("utf-8").splitlines()
        sentences = [line.split() for line in lines]
        ends = list(accumulate(map(len, sentences)))
        for number, own in groupby(range(len(ends)), lambda i, ends=ends: ends[i] // PART):
            path = folder / f"labelled/{name}-{number:02}.tsv"
            found.append((number / ends[-1], path, [sentences[index] for index in own]))
    return [(path, sentences) for _, path, sentences in sorted(found)]


def label(folder: Path) -> None:
    from teacher import Teacher

    teacher = Teacher(folder / "teacher", dtype="bfloat16")
    for path, sentences in parts(folder):
        if not path.exists():
            rows = zip(sentences, teacher.label(sentences), strict=True)
            write(path, ("".join(map("{}\t{}\n".format, *row)) for row in rows))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path, help="where to keep the teacher and the text")
    parser.add_argument("public", type=Path, help="the folder of the public corpora")
    parser.add_argument("nltk", type=Path, help="nltk_data/corpora")
    parser.add_argument("python", type=Path, help="the sources of Python's manual")
    options = parser.parse_args()
    ewt = options.public / "ud-english-ewt/en_ewt-ud-train.conllu"
    gather(options.folder, options.public, ewt, texts.Shelves(options.nltk, options.python))
    if not (options.folder / "teacher").exists():
        train(options.folder, ewt)
    label(options.folder)
