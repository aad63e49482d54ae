"""Learning how a corpus was tokenised, from its words and their counts."""

import re
from collections import Counter

import numpy as np

from hmmtag.compute.hashing import HashTable, build_table
from hmmtag.model.counts import Model
from hmmtag.tagging.quotes import quote_tags
from hmmtag.text.addresses import EMAIL, URL
from hmmtag.text.characters import plain_codes
from hmmtag.text.spelling import keys_of, lower_codes
from hmmtag.text.text import string_of, word_list
from hmmtag.text.tokenising import (
    BINDS,
    CLITIC,
    IF_CAPITALISED,
    IF_CONTINUED,
    SPLIT,
    WHOLE,
    Conventions,
)

# English written without an apostrophe or a space. Each is split only if the corpus splits it.
_RUN_TOGETHER = (
    "can+not gon+na wan+na got+ta out+ta i+m i+ve that+s what+s there+s you+re they+re ca+nt wo+nt "
    "do+nt does+nt did+nt is+nt are+nt was+nt were+nt have+nt has+nt could+nt would+nt should+nt"
)
# What a corpus that keeps `Mr.` whole would keep whole too, had it met them.
_ENGLISH = {
    WHOLE: "prof. capt. lt. sgt. messrs. mt. jr. sr. dept. approx. cf. vs. corp. ltd. ph.d. "
    ":-( :-) ;-) :( :) ;) '20s '30s '40s '50s '60s '70s '80s '90s",
    IF_CAPITALISED: "col. gov. sen. rev.",
    IF_CONTINUED: "no. nos. fig. p. pp. vol. jan. feb. mar. apr. aug. sep. sept. oct. nov. dec.",
}
_CLITIC = re.compile(r"'[^\W\d]{1,2}|n't|[^\W\d]{1,2}'")
_NUMBER = re.compile(r"\d[\d.,:]*")
_STUCK_TOGETHER = re.compile(r"""['"]+[.,:;!?]+|[.,:;!?]+['"]+|,[.:;!?]+|\.[,:;]""")
_RARE = 20  # a spelling this much rarer than its parts is a slip of the corpus


def learn_conventions(model: Model) -> Conventions:
    text, spans = word_list(model.symbols)
    frequency = np.bincount(model.emission.columns, model.emission.values, len(model.symbols))
    lower = string_of(lower_codes(text.codes))
    counts: Counter[str] = Counter()
    words = [lower[start:end] for start, end in zip(*map(np.ndarray.tolist, spans), strict=True)]
    for word, amount in zip(words, frequency.tolist(), strict=True):
        counts[word] += amount or 1
    signed = [word for word in counts if not word.isalnum() and word not in (URL, EMAIL)]
    typed_in = not model.counted or model.closed_vocabulary

    verdicts = {word: CLITIC for word in signed if _CLITIC.fullmatch(word)}
    clitics, written = list(verdicts), set(model.symbols)
    for word in signed:
        if word not in verdicts and (typed_in or _stays_whole(word, counts, clitics)):
            rare = not typed_in and counts[word] < _RARE and word not in written
            abbreviated = word[-1] == "." and word[:-1].isalpha()
            verdicts[word] = (
                IF_CAPITALISED if rare and abbreviated and word != word.upper() else WHOLE
            )
    if verdicts.get("mr.") == WHOLE:
        verdicts = {
            w: verdict for verdict, words in _ENGLISH.items() for w in words.split()
        } | verdicts
    for head, tail in (form.split("+") for form in _RUN_TOGETHER.split()):
        splits = "n't" in clitics and head in counts and tail in counts
        if splits and counts[head + tail] * 3 < min(counts[head], counts[tail]):
            verdicts[head + tail] = SPLIT + len(tail)

    def attached(signs: str, pattern: str) -> str:
        """The signs that are more often within a word, in this place, than a word of their own."""
        searches = {sign: re.compile(pattern.format(re.escape(sign))).search for sign in signs}
        return "".join(
            sign
            for sign, search in searches.items()
            if sum(counts[word] for word in signed if sign in word and search(word)) >= counts[sign]
        )

    return Conventions(
        _table(verdicts | dict.fromkeys(_prefixes(model, words, signed), BINDS)),
        _table(dict.fromkeys(_units(model, words, counts), 1)),
        quote_tags(model, words),
        attached("-/", r"[^\W\d]{}\w") + "&",
        attached("$", r"{}\d"),
        attached("%", r"\d{}"),
    )


def _table(values: dict[str, int]) -> HashTable:
    listed, places = word_list(list(values))
    keys, firsts = np.unique(keys_of(listed.codes, places, plain_codes), return_index=True)
    return build_table(keys, np.array(list(values.values()), int)[firsts])


def _neighbours(model: Model, words: list[str], marked: list[bool], after: bool) -> Counter[str]:
    """How often each word comes just after a marked one, or else just before."""
    if model.context is None:
        return Counter()
    _, previous, unit, amounts = model.context
    own, other = (unit, previous) if after else (previous, unit)
    symbols = np.append(len(words), model.emission.columns)  # of each unit; the first is the edge
    chosen = np.append(marked, False).take(symbols).take(other)
    totals = np.bincount(symbols.take(own[chosen]), amounts[chosen])[: len(words)]
    found: Counter[str] = Counter()
    for index in totals.nonzero()[0].tolist():
        found[words[index]] += totals[index]
    return found


def _units(model: Model, words: list[str], counts: Counter[str]) -> list[str]:
    """The words that follow a number more often than they are written on to one."""
    attached: Counter[str] = Counter()
    for word, amount in counts.items():
        if word[:1].isdigit() and (number := _NUMBER.match(word)):
            attached[word[number.end() :]] += amount
    numbers = [word[:1].isdigit() and bool(_NUMBER.fullmatch(word)) for word in words]
    apart = _neighbours(model, words, numbers, after=True)
    return [
        word for word, amount in apart.items() if word[:1].isalpha() and amount > attached[word]
    ]


def _prefixes(model: Model, words: list[str], signed: list[str]) -> list[str]:
    """Such as `non-`: what begins several words, and more often than its hyphen is cut off."""
    apart = _neighbours(model, words, [word == "-" for word in words], after=False)
    parts = (word.partition("-") for word in signed)
    heads = Counter(head for head, _, tail in parts if head.isalpha() and tail[:1].isalpha())
    return [f"{head}-" for head, kinds in heads.items() if apart and kinds > max(apart[head], 1)]


def _stays_whole(word: str, counts: Counter[str], clitics: list[str]) -> bool:
    """Whether a word with a sign in it is meant, and is not one that punctuation stuck to."""
    if _STUCK_TOGETHER.fullmatch(word):
        return counts[word] > min(counts[sign] for sign in word)
    if word[-1] in ".,:;!?" and word[:-1].isalnum():
        return word[-1] == "." and not word[0].isdigit() and counts[word] * 3 > counts[word[:-1]]
    for clitic in clitics if "'" in word else ():
        rest = word.removeprefix(clitic) if clitic[-1] == "'" else word.removesuffix(clitic)
        if rest != word and counts[word] * _RARE < min(counts[rest], counts[clitic]):
            return False
    return True
