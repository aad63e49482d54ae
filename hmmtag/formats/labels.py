"""BMES-labelled text: a label for each character, from which the words follow."""

import re
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from hmmtag.compute.arrays import offsets_of
from hmmtag.errors import HmmtagError, quoted
from hmmtag.formats.sentences import Sentences, numbered, of_pairs
from hmmtag.text import bmes

_NUMBERS = {"B": bmes.B, "M": bmes.M, "I": bmes.M, "E": bmes.E, "S": bmes.S}
_NUMBERS |= {label.lower(): number for label, number in _NUMBERS.items()}
_JOINT = re.compile(r"[BMIESbmies][-_].+")


def is_labelled(word: str, tag: str) -> bool:
    return len(word) == 1 and tag in _NUMBERS


def is_joint(word: str, tag: str) -> bool:
    """Whether a token is a character with a label and a tag, such as B-NN."""
    return len(word) == 1 and bool(_JOINT.fullmatch(tag))


def only_b_and_i(tags: Iterable[str]) -> bool:
    return {tag[:1].upper() for tag in tags} <= {"B", "I"}


def read_label_lines(text: str) -> Sentences:
    """Each line is a sentence, whitespace, and then all its labels."""
    pairs: list[tuple[str, str]] = []
    ends, lines = [], []
    for index, line in enumerate(text.split("\n")):
        if fields := line.split():
            characters, labels = split_label_line(fields)
            if len(characters) != len(labels):
                raise HmmtagError(
                    f"{len(characters)} characters have {len(labels)} labels; give one for each",
                    line=index,
                )
            pairs += zip(characters, labels, strict=True)
            lines += [index] * len(labels)
            ends.append(len(pairs))
    return of_pairs(pairs, ends, lines)


def split_label_line(fields: list[str]) -> tuple[str, str]:
    """A line's characters and labels, either of which may have spaces between them."""
    whole = "".join(fields)
    half = len(whole) // 2
    if len(fields) > 2 and len(whole) % 2 == 0 and _NUMBERS.keys() >= set(whole[half:]):
        return whole[:half], whole[half:]
    return "".join(fields[:-1]), fields[-1]


def join_words(characters: Sentences, b_and_i: bool) -> Sentences:
    """The words that labelled characters spell. Joint labels give the words their tags."""

    def fault(token: int, message: str) -> HmmtagError:
        return HmmtagError(message, line=int(characters.lines[token]))

    def shown(token: int) -> str:
        entry = characters.ids[token]
        return quoted(f"{characters.words[entry]}/{characters.tags[entry]}")

    allowed = "BIbi" if b_and_i else "BMIESbmies"
    stray = characters.first_token(
        not (is_labelled(word, tag) or is_joint(word, tag)) or tag[0] not in allowed
        for word, tag in zip(characters.words, characters.tags, strict=True)
    )
    if stray is not None:
        expected = "B or I" if b_and_i else "B, M, E or S"
        raise fault(
            stray,
            f"{shown(stray)} is not one character labelled {expected}, as the others are; "
            "mend it, or pass --task tag if these are tags",
        )
    labels = np.array([_NUMBERS[tag[0]] for tag in characters.tags], int)[characters.ids]
    bounds = offsets_of(characters.lengths)
    opens, closes = bmes.OPENS_WORD[labels], bmes.CLOSES_WORD[labels]
    if not opens[bounds[:-1]].all():
        token = bounds[opens[bounds[:-1]].argmin()]
        raise fault(token, f"a sentence cannot start with {shown(token)}; its label must be B or S")
    if not b_and_i:
        if not closes[bounds[1:] - 1].all():
            token = bounds[closes[bounds[1:] - 1].argmin() + 1] - 1
            raise fault(
                token, f"a sentence cannot end with {shown(token)}; its label must be E or S"
            )
        if (clash := closes[:-1] != opens[1:]).any():
            token = int(clash.argmax())
            before, after = (bmes.LABELS[label] for label in labels[token : token + 2])
            raise fault(
                token + 1,
                f"{after} cannot follow {before}, in {shown(token)} {shown(token + 1)}; "
                f"only {'B or S' if closes[token] else 'M or E'} can",
            )
    firsts = opens.nonzero()[0]
    spelled, cuts = "".join(characters.spelled_out()), [*firsts.tolist(), len(labels)]
    tags = [characters.tags[entry][2:] for entry in characters.ids[firsts].tolist()]
    words = [spelled[start:end] for start, end in pairwise(cuts)]
    distinct, ids = numbered(list(zip(words, tags, strict=True)))
    return Sentences(
        [word for word, _ in distinct],
        [tag for _, tag in distinct],
        ids,
        np.diff(firsts.searchsorted(bounds)),
        characters.lines[firsts],
    )
