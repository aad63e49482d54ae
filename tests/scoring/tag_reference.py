"""The default tagger's score, as docs/models.md states it: plain formulas over dictionaries.

It is for words of ASCII letters, digits and signs. Folding other characters has its own tests.
"""

import re
from collections import Counter, defaultdict
from itertools import product
from math import exp, log, prod, sqrt
from typing import NamedTuple

CASES = ("small", "capitalised", "capitals", "caseless", "numeric", "symbolic", "edge")


class Token(NamedTuple):
    word: str | None  # in lower case
    tag: str | None
    case: str
    ending: tuple | None


EDGE = Token(None, None, "edge", None)

# Each term's (history, outcome) at the token c, which follows a and b. A word goes with its tag.
TERMS = {
    "tag_given_two_tags": lambda a, b, c: ((a.tag, b.tag), c.tag),
    "tag_given_word": lambda a, b, c: ((b.word, b.tag), c.tag),
    "tag_given_tag_and_word": lambda a, b, c: ((a.tag, b.word, b.tag), c.tag),
    "word_given_two_tags": lambda a, b, c: ((b.tag, c.tag), c.word),
    "word_given_three_tags": lambda a, b, c: ((a.tag, b.tag, c.tag), c.word),
    "word_given_word": lambda a, b, c: ((b.word, b.tag, c.tag), c.word),
    "ending_given_two_tags": lambda a, b, c: ((b.tag, c.tag), c.ending),
    "ending_given_word": lambda a, b, c: ((b.word, b.tag, c.tag), c.ending),
    "case_given_case": lambda a, b, c: ((b.case, b.tag, c.tag), c.case),
}
BASES = {
    "tag": lambda a, b, c: (b.tag, c.tag),
    "word": lambda a, b, c: (c.tag, c.word),
    "ending": lambda a, b, c: (c.tag, c.ending),
    "case": lambda a, b, c: (c.tag, c.case),
}
NOT_AT_STARTS = {
    "tag_given_two_tags", "tag_given_word", "tag_given_tag_and_word", "word_given_three_tags"
}  # fmt: skip


def case_of(word, caseless):
    if re.match(r"\d|[^A-Za-z]*\d[^A-Za-z]*$", word):
        return "numeric"
    if not re.search("[A-Za-z]", word):
        return "symbolic"
    if caseless:
        return "caseless"
    if word[0].isupper():
        return "capitals" if word.isupper() else "capitalised"
    return "small"


def token(word, tag, caseless):
    case = case_of(word, caseless)
    return Token(word.lower(), tag, case, (word.lower()[-2:], case.replace("caseless", "small")))


def triples(tokens):
    padded = [EDGE, EDGE, *tokens, EDGE]
    return zip(padded, padded[1:], padded[2:], strict=False)


def share(counts, outcome, added=0.0, kinds=0):
    return (counts[outcome] + added) / (counts.total() + added * kinds)


def has_both_cases(words):
    return all(any(re.search(letters, word) for word in words) for letters in ("[a-z]", "[A-Z]"))


class Guesser:
    """P(tag | word). A *form* is (word, False) as it is written, or (word, True) in any case."""

    def __init__(self, pairs, cased, settings, listed):
        self.settings, self.tags = settings, sorted({tag for _, tag in pairs})
        self.forms = defaultdict(Counter)
        for word, tag in pairs:
            self.forms[word.lower(), True][tag] += 1
            if cased:
                self.forms[word, False][tag] += 1
        self.forms = dict(self.forms)
        commonest_first = sorted(Counter(pairs).items(), key=lambda item: (-item[1], item[0]))
        self.words = list(dict.fromkeys(word.lower() for (word, _), _ in commonest_first))
        self.listed = defaultdict(list)
        for word, tag, frequency in listed:
            self.listed[word.lower()].append((frequency, tag, word[0].isupper()))
        self.types, self.evidence = Counter(), defaultdict(Counter)
        # A listed tag that the corpus has too stands for itself, until the corpus shows otherwise.
        for said in set(map(self.in_lists, self.listed)):
            named = {tag: settings.same_tag_words for tag, _ in said[1] if tag in self.tags}
            for case, caseless in product(CASES, (False, True)):
                self.evidence["listed", caseless, (case, said, "")].update(named)
        for form, counts in self.forms.items():
            once = {tag: share(counts, tag) for tag in counts}
            self.types.update(once)
            for chain, levels in self.looks(*form).items():
                for level in levels:
                    self.evidence[chain, form[1], level].update(once)

    def usual(self, word):
        counts = self.forms.get((word, True))
        return counts and max(self.tags, key=counts.__getitem__)

    def in_lists(self, word):
        """The commonest of its entries' tags, and all of them; each with its case."""
        entries = self.listed.get(word)
        return entries and (max(entries)[1:], frozenset(entry[1:] for entry in entries))

    def looks(self, word, caseless):
        """Each chain's levels, from the general to the specific."""
        lower, case, size = word.lower(), case_of(word, caseless), len(word)
        shape = re.sub("[A-Z]", "x" if caseless else "X", re.sub("[a-z]", "x", word))
        shape = re.sub(r"(.)\1+", r"\1", re.sub(r"\d", "d", shape))
        cuts = [(lower[: size - n], lower[size - n :]) for n in range(max(min(4, size - 3), 0) + 1)]
        stems = [(self.usual(stem), None, end) for stem, end in cuts[1:] if self.usual(stem)]
        siblings = [
            (self.usual(other), other[len(stem) :], end)
            for stem, end in cuts[:3]
            for other in self.words
            if other != lower
            and other.startswith(stem)
            and 3 <= len(stem) < len(other) <= len(stem) + 2
        ]
        listed = [(*self.in_lists(stem), end) for stem, end in cuts if self.in_lists(stem)]

        def levels(relatives, *given):
            if not relatives:
                return [given]
            tag, detail, end = relatives[0]
            return [(*given, tag, bool(end)), (*given, (tag, detail), end)]

        return {
            "suffixes": [(case, lower[size - n :]) for n in range(min(6, size) + 1)],
            "prefixes": [lower[:n] for n in range(1, min(4, size) + 1)],
            "shape": [shape, (shape, min(6, size))],
            "stem": levels(stems),
            "sibling": levels(siblings),
            "listed": levels(listed, case) if self.listed else [],
        }

    def guess(self, word, caseless):
        prior = {tag: share(self.types, tag, 0.1, len(self.tags)) for tag in self.tags}
        factors = [prior]
        for chain, levels in self.looks(word, caseless).items():
            strength, weight = getattr(self.settings, chain)
            chances = prior
            for counts in filter(None, (self.evidence[chain, caseless, each] for each in levels)):
                total = counts.total() + strength * sqrt(len(counts))
                own = {t: n / total for t, n in counts.items()}
                own = {t: p for t, p in own.items() if p >= self.settings.least_share}
                keep = 1 - sum(own.values())
                chances = {t: own.get(t, 0) + keep * chances[t] for t in self.tags}
            factors.append({t: (chances[t] / prior[t]) ** weight for t in self.tags})
        joint = Counter({t: prod(factor[t] for factor in factors) for t in self.tags})
        return {t: share(joint, t) for t in self.tags}

    def own(self, word, caseless):
        return self.forms.get((word.lower() if caseless else word, caseless), Counter())

    def chances(self, word, caseless, opening=False):
        spellings = [w for w, any_case in self.forms if not any_case and w.lower() == word.lower()]
        if caseless and len(spellings) == 1:
            word, caseless = spellings[0], False
        settings, guess, own = self.settings, self.guess(word, caseless), self.own(word, caseless)
        most = settings.other_case_share
        if opening and not own and case_of(word, caseless) == "capitalised":
            most = settings.opening_other_case_share
        other = self.own(word, True) - own
        each = most / (other.total() + settings.other_case_strength)
        guess = {t: p * (1 - each * other.total()) + each * other[t] for t, p in guess.items()}
        strength = settings.guess_strength * sqrt(len(own) or 1)
        return {t: (own[t] + strength * p) / (own.total() + strength) for t, p in guess.items()}


class Reference:
    def __init__(self, corpus, settings, alpha=1.0, listed=()):
        self.settings, self.alpha = settings, alpha
        pairs = [pair for sentence in corpus for pair in sentence]
        self.cased = has_both_cases([word for word, _ in pairs])
        self.guesser = Guesser(pairs, self.cased, settings, listed)
        self.tags = Counter(tag for _, tag in pairs)
        self.counts, self.cases, self.votes = defaultdict(Counter), set(), Counter()
        for sentence in corpus:
            for a, b, c in triples(token(word, tag, not self.cased) for word, tag in sentence):
                self.cases.add(c.case)
                self.votes[b.word] += (b.case == "symbolic") * (1 if c is EDGE else -3)
                for name, parts in (TERMS | BASES).items():
                    history, outcome = parts(a, b, c)
                    self.counts[name, history][outcome] += 1

    def caseless(self, words):
        return not (self.cased and has_both_cases(words))

    def gain(self, name, triple, lower):
        """A term's estimate, over the estimate below it."""
        strength, discount, _ = getattr(self.settings, name)
        history, outcome = TERMS[name](*triple)
        counts = self.counts[name, history]
        if not counts:
            return 1
        own = (counts[outcome] - discount) / lower if counts[outcome] else 0
        kinds = len(counts)
        return (own + (strength + discount) * kinds) / (counts.total() + strength * kinds)

    def context_score(self, a, b, c):
        gains = {}

        def refine(name, lower):
            gains[name] = self.gain(name, (a, b, c), lower)
            return gains[name] * lower

        add_one = share(self.counts["tag", b.tag], c.tag, self.alpha, len(self.tags) + 1)
        both = refine("tag_given_two_tags", add_one) * refine("tag_given_word", add_one) / add_one
        refine("tag_given_tag_and_word", both)
        word = refine("word_given_two_tags", share(self.counts["word", c.tag], c.word))
        refine("word_given_three_tags", word)
        refine("word_given_word", word)
        ending = refine("ending_given_two_tags", share(self.counts["ending", c.tag], c.ending))
        refine("ending_given_word", ending)
        if c.case in self.cases:
            refine("case_given_case", share(self.counts["case", c.tag], c.case, 0.5, len(CASES)))
        return self.settings.tag_given_tag_weight * log(add_one) + sum(
            getattr(self.settings, name).weight * log(gain)
            for name, gain in gains.items()
            if b is not EDGE or name not in NOT_AT_STARTS
        )

    def lift(self, tag):
        """What a word's chance of this tag is multiplied by, to choose its candidates."""
        moves = {(s, t): self.counts["tag", s][t] for s in self.tags for t in self.tags}
        into = Counter({s: moves[s, tag] for s in self.tags})
        out_of = Counter({s: sum(moves[s, t] for t in self.tags) for s in self.tags})
        mean = sum(share(into, s) * log(share(into, s) / share(out_of, s)) for s in +into)
        return exp(self.settings.lift_power * mean)

    def word_score(self, word, tag, caseless, opening):
        settings = self.settings
        weight, prior_weight = (
            (settings.known_word_weight, settings.known_prior_weight)
            if self.guesser.own(word, caseless)
            else (settings.unknown_word_weight, settings.unknown_prior_weight)
        )
        chance = self.guesser.chances(word, caseless, opening)[tag]
        return weight * log(chance) - prior_weight * log(share(self.tags, tag))

    def sentences(self, tokens):
        """A line is cut after a sign that mostly ends sentences, unless another sign follows."""
        sentences = [[]]
        for _, previous, each in triples(tokens):
            if self.votes[previous.word] > 3 and each.case not in ("symbolic", "edge"):
                sentences.append([])
            if each is not EDGE:
                sentences[-1].append(each)
        return sentences

    def score(self, words, tags):
        caseless, pairs = self.caseless(words), list(zip(words, tags, strict=True))
        sentences = self.sentences([token(*pair, caseless) for pair in pairs])
        opening = [True, *(self.votes[word.lower()] > 3 for word in words[:-1])]
        own = [self.word_score(*pair, caseless, o) for pair, o in zip(pairs, opening, strict=True)]
        return sum(own) + sum(self.context_score(*t) for each in sentences for t in triples(each))
