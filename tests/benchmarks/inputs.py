"""The benchmark's inputs, made in the current folder from the public corpora."""

import random
import shutil
import string
from collections import Counter
from pathlib import Path

import jieba

import hmmtag
from tests.public import (
    CHINESE,
    DAILY,
    EWT,
    GUM,
    ROOT,
    chinese_words,
    cmrc,
    paragraphs_of,
    raw_lines,
    words_of,
)

KEPT = ROOT / ".bench"  # the peers' models, which take minutes to train
JIEBA_DICTIONARY = Path(jieba.__file__).with_name("dict.txt")
UNSEEN_ENGLISH = EWT["dev"], EWT["test"], GUM


def save(name, lines, megabytes=None, times=1, end="\n"):
    data = "".join(line + end for line in lines).encode()
    Path(name).write_bytes(data * (round(megabytes * 1e6 / len(data)) if megabytes else times))


def unseen_chinese():
    """1.4 MB of news, encyclopedia, fiction and medical text that no bundled model has seen."""
    return ["".join(words) for name in CHINESE for words in chinese_words(name)] + cmrc()[0]


def english_paragraphs():
    """311,000 words."""
    return [each for path in (*EWT.values(), GUM, GUM) for each in paragraphs_of(path)]


def make_headline():
    save("documents.txt", english_paragraphs(), end="\n\n")
    save("zh5.txt", chinese := unseen_chinese(), 5.5)
    save("zh55.txt", chinese, 55)
    tokens = words_of(*UNSEEN_ENGLISH)
    times = round(5e6 / sum(map(len, tokens)))
    save("en25.txt", raw_lines(*UNSEEN_ENGLISH), times=times)
    save("en25.tokens", map(" ".join, tokens), times=times)
    shutil.copy(JIEBA_DICTIONARY, "jieba.dict")
    save("en1.txt", ["The bear is on the move."])
    save("zh1.txt", ["我爱北京天安门"])


def make_wide():
    rng = random.Random(0)
    english, chinese = raw_lines(EWT["dev"], EWT["test"]), unseen_chinese()
    save("en-new.txt", english, 25)
    save("zh-new.txt", chinese, 55)
    save("en-line.txt", english, 50, end=" ")
    save("zh-line.txt", chinese, 50, end="")
    save("zh-pairs.txt", ["学校" * 1_000_000])
    save("en-short.txt", [word for line in english for word in line.split()], 25)
    save(
        "zh-short.txt", [line[at : at + 4] for line in chinese for at in range(0, len(line), 4)], 55
    )

    def coined():
        return "".join(rng.choices(string.ascii_lowercase, k=rng.randint(4, 9)))

    def thick(line, size):
        extras = [
            "👍🏽",
            "👨‍👩‍👧",
            "🇯🇵",
            f" https://{coined()}.org/{coined()}?a=1 ",
            f" {coined()}@example.org ",
        ]
        return "".join(
            line[at : at + size] + rng.choice(extras) for at in range(0, len(line), size)
        )

    strange = [
        " ".join(coined() if rng.random() < 0.3 else w for w in line.split())
        for line in english * 95
    ]
    save("en-unknown.txt", strange)
    save("en-thick.txt", [thick(line, 60) for line in english * 10], 25)
    save("zh-thick.txt", [thick(line, 20) for line in chinese * 2], 55)

    gold = list(hmmtag.read_corpus(EWT["train"], column=5))
    tight = [[(word.replace(" ", ""), tag) for word, tag in sentence] for sentence in gold]
    save("corpus.slash", (" ".join(map("/".join, s)) for s in tight), times=5)
    save("corpus.underscore", (" ".join(map("_".join, s)) for s in tight), times=5)
    save("corpus.penn", ("=====\n[ " + " ".join(map("/".join, s)) + " ]" for s in tight), times=5)
    save("corpus.columns", ("".join(f"{w}\t{t}\n" for w, t in s) for s in tight), times=5)
    Path("corpus.conllu").write_bytes(EWT["train"].read_bytes() * 5)
    cut = words_of(DAILY)
    labels = ("".join("B" + "M" * (len(w) - 2) + "E" if w[1:] else "S" for w in s) for s in cut)
    pairs = list(zip(map("".join, cut), labels, strict=True))
    save("corpus.words", map(" ".join, cut))
    save("corpus.labels", map("\t".join, pairs))
    save("corpus.bmes", (" ".join(map("/".join, zip(*pair, strict=True))) for pair in pairs))
    hmmtag.train(_with_457_tags(gold)).save("457.yaml")


def _with_457_tags(gold):
    """As many tags as Brown has: EWT's own, the commonest split by the word's last letter."""
    plain = {tag for sentence in gold for _, tag in sentence}
    counts = Counter(f"{tag}-{word[-1].lower()}" for sentence in gold for word, tag in sentence)
    finer = {tag for tag, _ in counts.most_common(457)}
    while (
        len({*finer, *(t.rpartition("-")[0] for t in counts.keys() - finer)} & {*finer, *plain})
        > 457
    ):
        finer.remove(min(finer, key=lambda tag: (counts[tag], tag)))
    return [
        [(w, fine if (fine := f"{t}-{w[-1].lower()}") in finer else t) for w, t in s] for s in gold
    ]
