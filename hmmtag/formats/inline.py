"""Corpora with many tokens on a line: word/TAG, word_TAG, Penn `.pos` files and bare words."""

import re
from itertools import chain

import numpy as np

from hmmtag.compute.arrays import Bools, Ints
from hmmtag.errors import HmmtagError, quoted
from hmmtag.formats.known_tags import is_open_tag
from hmmtag.formats.sentences import Sentences, numbered

# Lines such as <s>. Those that enclose nothing, such as <g/>, do not end a sentence.
ASIDE = re.compile(r"<(?:[A-Za-z][\w.:-]*(?:\s[^<>]*)?/|\?\w.*\?|!--.*--|!DOCTYPE.*)>\s*")
MARKUP = re.compile(
    r"""</?[A-Za-z][\w.:-]*(?:\s+[\w.:-]+=(?:"[^"]*"|[^<>])*+)?\s*>\s*|""" + ASIDE.pattern
)
PENN_RULE = re.compile(r"\s*(={4,}\s*$|\*x\*)")
FINAL_WORDS = frozenset(".!?。！？।")

# People's Daily: 19980101-01-001-001/m  [东湖/ns  中学/n]nt  为{wei4}/p
_LINE_ID = re.compile(r"^[^\S\n]*\d{8}-\d\d-\d{3}-\d{3}/m(?!\S)", re.MULTILINE)
_COMPOUND_END = re.compile(r"(?<=.)(/\w+)(?:\]/?[A-Za-z]+)+$")
_PINYIN = re.compile(r"(?<=[^\0-\x7f])\{[a-zü:]+\d\}")
_PENN_ESCAPE = re.compile(r"\\([/*])")
_PENN_CLOSERS = ("''", ")", "-RRB-")


def read_words(text: str) -> Sentences:
    """Words between whitespace, a sentence on each line."""
    words, ids, counts = _tokens([line.split() for line in text.split("\n")])
    return _sentences(words, [""] * len(words), ids, counts)


def read_joined(text: str, separator: str, vertical: bool) -> Sentences:
    """Each token is a word, the separator and a tag.

    A line is a sentence unless the text is `vertical`: one token on each line, with sentences
    ended by blank lines or, if there are none, by final punctuation.
    """
    if separator == "/" and "/m" in text and "-0" in text:
        text = _LINE_ID.sub("", text)
    lines = text.split("\n")
    if "<" in text:
        lines = ["" if MARKUP.fullmatch(line) else line for line in lines]
    rows = [line.split() for line in lines]
    if separator == "/" and "]" in text:
        rows = [
            _without_compounds(row) if "]" in line else row
            for row, line in zip(rows, lines, strict=True)
        ]
    tokens, ids, counts = _tokens(rows)
    words, tags = _split(tokens, separator)
    if "{" in text:
        words = [_PINYIN.sub("", word) for word in words]
    sentences = _sentences(words, tags, ids, counts)
    _refuse_glued(sentences, separator)
    if not vertical:
        return sentences
    ends = np.diff(sentences.lines) > 1
    if not ends.any():
        ends = np.array([word in FINAL_WORDS for word in words], bool)[ids[:-1]]
    return _with_ends(sentences, ends)


def _refuse_glued(sentences: Sentences, separator: str) -> None:
    """`Dogs/NNS,bark/VBP` among tokens between spaces would pass for one word."""
    glued = re.compile(rf"[^/\n]{separator}([A-Za-z][A-Za-z\d$-]{{0,7}})[,;|，；、\u4e00-\u9fff]")
    if not glued.search("\n".join(sentences.words)):
        return
    tags = set(sentences.tags)
    token = sentences.first_token(
        "://" not in word and any(each in tags or is_open_tag(each) for each in glued.findall(word))
        for word in sentences.words
    )
    if token is not None:
        entry = sentences.ids[token]
        shown = quoted(sentences.words[entry] + separator + sentences.tags[entry])
        fault = f"{shown} seems to be several tokens; put spaces between them"
        raise HmmtagError(fault, line=int(sentences.lines[token]))


def read_penn(text: str) -> Sentences:
    """Sentences run over lines, blank ones too. They end at a rule or at final punctuation."""
    lines = text.split("\n")
    rules = np.array([bool(PENN_RULE.match(line)) for line in lines])
    tokens, ids, counts = _tokens(
        [
            [] if rule else [token for token in line.split() if token not in ("[", "]")]
            for line, rule in zip(lines, rules, strict=True)
        ]
    )
    words, tags = _split(tokens, "/")
    words = [_PENN_ESCAPE.sub(r"\1", word) for word in words]
    tags = [tag.partition("|")[0] for tag in tags]  # the annotator's first choice
    sentences = _sentences(words, tags, ids, counts)
    # Closing quotes and brackets after a full stop still belong to its sentence.
    closer = np.array([tag in _PENN_CLOSERS for tag in tags], bool)[ids]
    latest_other = np.maximum.accumulate(np.where(closer, 0, np.arange(len(ids))))
    stopped = np.array([tag == "." for tag in tags], bool)[ids[latest_other]]
    after_rule = np.diff(rules.cumsum()[sentences.lines]) > 0
    return _with_ends(sentences, stopped[:-1] & ~closer[1:] | after_rule)


def _tokens(rows: list[list[str]]) -> tuple[list[str], Ints, Ints]:
    distinct, ids = numbered(list(chain.from_iterable(rows)))
    return distinct, ids, np.fromiter(map(len, rows), np.int64, len(rows))


def _sentences(words: list[str], tags: list[str], ids: Ints, counts: Ints) -> Sentences:
    return Sentences(words, tags, ids, counts[counts > 0], np.arange(len(counts)).repeat(counts))


def _with_ends(sentences: Sentences, ends: Bools) -> Sentences:
    """The same tokens, with a sentence ending after each marked one and after the last."""
    lengths = np.diff([0, *(ends.nonzero()[0] + 1), len(sentences.ids)])
    return sentences._replace(lengths=lengths[lengths > 0])


def _split(tokens: list[str], separator: str) -> tuple[list[str], list[str]]:
    """Words and tags. A token without both is kept whole, with no tag."""
    parts = [token.rpartition(separator) for token in tokens]
    words = [
        word if word and tag else token for (word, _, tag), token in zip(parts, tokens, strict=True)
    ]
    return words, [tag if word else "" for word, _, tag in parts]


def _without_compounds(row: list[str]) -> list[str]:
    """Drop the brackets of compounds. A bracket that closes no compound is part of its word."""
    open_at: list[int] = []
    for index, token in enumerate(row):
        if token[0] == "[":
            open_at += [index] * (
                len(token) - len(token.lstrip("[")) - token.lstrip("[").startswith("/")
            )
        closing = _COMPOUND_END.search(token) if open_at and "]" in token else None
        # `[a/b]/NN` on its own is an ordinary word.
        if closing and not (open_at[-1] == index and token.isascii()):
            row[index] = token[: closing.end(1)]
            for _ in range(min(closing[0].count("]"), len(open_at))):
                first = open_at.pop()
                row[first] = row[first][1:]
    return row
