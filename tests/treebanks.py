"""Small treebanks from a short notation, and UD's own scorer and validator."""

import io
import re

from udtools import udeval
from udtools.validator import Validator


def treebank(*sentences):
    """CoNLL-U from words such as `dogs/NOUN/dog/Number=Plur`.

    `~` stands for a space in a word, a final `+` for no space after it, and `du=2` for a token of
    the next two words. A sentence that starts with `¶` opens a paragraph.
    """
    lines = []
    for sentence in sentences:
        lines += ["# newpar"] * sentence.startswith("¶")
        number = 1
        for item in sentence.removeprefix("¶").split():
            misc = "SpaceAfter=No" if item.endswith("+") else "_"
            item = item.removesuffix("+").replace("~", " ")
            if token := re.fullmatch(r"([^/]+)=(\d)", item):
                ids = f"{number}-{number + int(token[2]) - 1}"
                lines.append("\t".join([ids, token[1], *"_______", misc]))
                continue
            word, tag, *rest = item.split("/")
            lemma, features = rest[0] if rest else word.lower(), rest[1] if rest[1:] else "_"
            lines.append("\t".join([str(number), word, lemma, tag, "_", features, *"___", misc]))
            number += 1
        lines.append("")
    return "\n".join(lines) + "\n"


FRENCH = (
    treebank(
        "Le/DET chat/NOUN/chat/Number=Sing du=2 de/ADP le/DET roi/NOUN dort/VERB/dormir+ ./PUNCT",
        "Il/PRON voit/VERB/voir des/DET/un chats/NOUN/chat/Number=Plur+ ./PUNCT",
        "Oui/INTJ+ ,/PUNCT dit/VERB/dire+ -il/PRON/il+ ./PUNCT",
        "Non/INTJ+ ,/PUNCT crie/VERB+ -il/PRON/il+ ,/PUNCT fit/VERB+ -il/PRON/il+ ./PUNCT",
        "La/DET porte/NOUN des=2 de/ADP les/DET amis/NOUN/ami/Number=Plur+ ./PUNCT",
        "Le/DET/le 12./ADJ jour/NOUN de/ADP l'/DET/le+ après-midi/NOUN+ ./PUNCT",
        "Il/PRON a/VERB/avoir 20~000/NUM livres/NOUN/livre/Number=Plur+ ./PUNCT",
        "Il/PRON voit/VERB/voir 3/NUM ponts/NOUN/pont/Number=Plur+ ./PUNCT",
        "Titre/NOUN",
    )
    * 6
)


def sentences_of(conllu):
    return re.findall(r"(?m)^# text = (.*)", conllu)


def rows_of(conllu):
    return [line.split("\t") for line in conllu.split("\n") if line[:1].isdigit()]


def with_heads(conllu):
    """UD's scorer needs a tree, so each word is hung from the first."""

    def hung(found):
        fields = found[0].split("\t")
        fields[6:9] = ("0", "root", "_") if fields[0] == "1" else ("1", "dep", "_")
        return "\t".join(fields)

    return re.sub(r"(?m)^\d+\t.*", hung, re.sub(r"(?m)^\d+\.\d+\t.*\n", "", conllu))


def ud_scores(gold, predicted):
    """The F1 of each measure, by the names that `evaluate --raw` gives them."""
    both = [udeval.load_conllu(io.StringIO(with_heads(each)), "", {}) for each in (gold, predicted)]
    scores = udeval.evaluate(*both)
    names = {"features": "UFeats", "upos": "UPOS", "xpos": "XPOS"}
    measures = ("tokens", "sentences", "words", "upos", "xpos", "features", "lemmas")
    return {name: scores[names.get(name, name.title())].f1 for name in measures}


def ud_faults(path, level):
    """What UD's validator says of a file."""
    report = io.StringIO()
    Validator(lang="ud", level=level, output=report).validate_files([str(path)])
    return [line for line in report.getvalue().splitlines() if line.startswith("[")]
