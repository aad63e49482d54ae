"""python-crfsuite as a tagger and a segmenter, with the usual features.

crf.py train-tagger CONLLU MODEL COLUMN | train-segmenter CORPUS MODEL | tag MODEL | segment MODEL
"""

import re
import sys
from functools import cache

import pycrfsuite

PARAMETERS = {"c1": 0.1, "c2": 0.01, "max_iterations": 100}


@cache
def roles(word):
    """A word's features as itself, and as each neighbour; bytes spare CRFsuite a conversion."""
    lower = word.lower()
    shape = re.sub(
        r"(.)\1+", r"\1", re.sub(r"\d", "d", re.sub("[a-z]", "x", re.sub("[A-Z]", "X", word)))
    )
    own = ["bias", f"w={lower}", f"h={shape}"]
    own += [f"s{n}={lower[-n:]}" for n in (1, 2, 3, 4)] + [f"p{n}={lower[:n]}" for n in (1, 2, 3)]
    near = [[f"{side}w={lower}", f"{side}h={shape}", f"{side}s={lower[-3:]}"] for side in "-+"]
    groups = [[f"--w={lower}"], near[0], own, near[1], [f"++w={lower}"]]
    return [[feature.encode() for feature in group] for group in groups]


def word_features(words):
    all_roles = list(map(roles, ["<s>", "<s>", *words, "</s>", "</s>"]))
    windows = zip(*(all_roles[shift:] for shift in range(5)), strict=False)
    return [a[0] + b[1] + c[2] + d[3] + e[4] for a, b, c, d, e in windows]


NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


def character_features(line):
    padded = "^^" + re.sub(r"\d", "0", line.translate(NARROW)) + "$$"
    windows = zip(*(padded[shift:] for shift in range(5)), strict=False)
    return [
        [
            "a" + a,
            "b" + b,
            "c" + c,
            "d" + d,
            "e" + e,
            "f" + a + b,
            "g" + b + c,
            "h" + c + d,
            "i" + d + e,
            "j" + b + d,
        ]
        for a, b, c, d, e in windows
    ]


def train(examples, model):
    trainer = pycrfsuite.Trainer(params=PARAMETERS, verbose=False)
    for features, labels in examples:
        trainer.append(features, labels)
    trainer.train(model)


def tagged_sentences(path, column):
    with open(path, encoding="utf-8") as file:
        for block in file.read().strip().split("\n\n"):
            rows = [line.split("\t") for line in block.split("\n")]
            rows = [row for row in rows if row[0].isdigit()]
            yield word_features([row[1] for row in rows]), [row[column - 1] for row in rows]


def labelled_lines(path):
    with open(path, encoding="utf-8") as file:
        for line in file:
            words = [token.rpartition("/")[0] for token in line.split()]
            labels = "".join(
                "B" + "M" * (len(word) - 2) + "E" if word[1:] else "S" for word in words
            )
            yield character_features("".join(words)), list(labels)


def decode(command, model):
    tagger = pycrfsuite.Tagger()
    tagger.open(model)
    for line in sys.stdin:
        if command == "tag":
            words = line.split()
            pieces = map("/".join, zip(words, tagger.tag(word_features(words)), strict=True))
            sys.stdout.write(" ".join(pieces) + "\n")
        else:
            pairs = zip(line.strip(), tagger.tag(character_features(line.strip())), strict=True)
            sys.stdout.write("".join([c + " " * (label in "ES") for c, label in pairs]) + "\n")


if __name__ == "__main__":
    command, path, *rest = sys.argv[1:]
    if command == "train-tagger":
        train(tagged_sentences(path, int(rest[1])), rest[0])
    elif command == "train-segmenter":
        train(labelled_lines(path), rest[0])
    else:
        decode(command, path)
