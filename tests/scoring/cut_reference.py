"""The segmenter's score as plain formulas. docs/models.md gives the same ones.

A unit is a character with its label. The edge of a line is the unit (EDGE, "S").
"""

from collections import Counter, defaultdict
from math import log, log1p

EDGE = "\n"
PAIRS = ["SS", "SB", "BE", "BM", "ES", "EB", "ME", "MM"]  # in the order of a row of weights
FOLLOWERS = {"B": "ME", "M": "ME", "E": "BS", "S": "BS"}


def labels_of(words):
    return "".join("S" if len(word) == 1 else f"B{'M' * (len(word) - 2)}E" for word in words)


def trigrams_of(words):
    """(the character before, the previous unit, the unit) for each character and the last edge."""
    units = [(EDGE, "S")] * 2 + [*zip("".join(words), labels_of(words), strict=True), (EDGE, "S")]
    return [(a[0], b, c) for a, b, c in zip(units, units[1:], units[2:], strict=False)]


class Level:
    """Discounted counts of {(history, outcome): count}."""

    def __init__(self, counts, discounts):
        self.counts, self.total, self.taken = counts, Counter(), Counter()
        self.discount = lambda count: [0, *discounts][min(count, len(discounts))]
        for (history, _), count in counts.items():
            self.total[history] += count
            self.taken[history] += self.discount(count)

    def share(self, history, outcome):
        count = self.counts[history, outcome]
        return (count - self.discount(count)) / self.total[history] if count else 0

    def keep(self, history):
        return self.taken[history] / self.total[history] if self.total[history] else 1


class Reference:
    def __init__(self, sentences, settings, strangers=()):
        """`strangers` are characters that the model knows of, and the corpus lacks."""
        self.settings = s = settings
        seen = Counter(trigram for words in sentences for trigram in trigrams_of(words))
        self.units = Counter(unit for *_, unit in seen.elements())
        self.labels = Counter(label for _, label in self.units.elements())
        self.moves = Counter(
            (a[1], b[1]) for _, a, b in seen.elements() if EDGE not in (a[0], b[0])
        )
        self.pairs = {(a[0], b[0]) for _, a, b in seen}
        # One slot is for unseen characters, and one is never used.
        self.slots = len({character for character, _ in self.units} | {*strangers}) + 2

        # Kneser-Ney: a shorter n-gram counts once for each character that it was seen after.
        trigrams, bigrams = Counter(), Counter()
        for (before, previous, unit), count in seen.items():
            if previous[0] == EDGE:
                bigrams[previous, unit] += count
            else:
                bigrams[previous, unit] += 1
                trigrams[(before, previous), unit] = count
        unigrams = Counter((previous[1], unit) for previous, unit in bigrams)
        self.third = Level(
            trigrams, [s.trigram_discount_1, s.trigram_discount_2, s.trigram_discount_3]
        )
        self.second = Level(
            bigrams, [s.bigram_discount_1, s.bigram_discount_2, s.bigram_discount_3]
        )
        self.first = Level(unigrams, [s.unigram_discount])

    def base(self, label, unit):
        moves = sum(self.moves[label, following] + 1 for following in FOLLOWERS[label])
        move = (self.moves[label, unit[1]] + 1) / moves
        return move * (self.units[unit] + 1) / (self.labels[unit[1]] + self.slots)

    def terms(self, words):
        """The score of a line that is cut into these words, term by term."""
        s, terms = self.settings, defaultdict(float)
        for before, previous, unit in trigrams_of(words):
            character, label = unit
            p1 = self.first.share(previous[1], unit)
            p1 += self.first.keep(previous[1]) * self.base(previous[1], unit)
            lower = self.second.keep(previous) * p1
            p2 = self.second.share(previous, unit) + lower
            history = before, previous
            bonus = log1p(self.third.share(history, unit) / (self.third.keep(history) * p2))
            own = (self.units[unit] + 0.5) / (sum(self.units[character, x] for x in "BMES") + 2)
            strangers = (previous[0], character) not in self.pairs and label in "ME"

            terms["unigram"] += s.unigram_weight * log(p1)
            terms["bigram"] += log(p2 / lower)
            terms["bigram's back-off"] += log(self.second.keep(previous))
            terms["trigram"] += (
                s.trigram_weight * bonus * (s.trigram_weight * bonus > s.least_bonus)
            )
            terms["trigram's back-off"] += log(self.third.keep(history))
            terms["own label"] += s.own_label_weight * log(own)
            terms["cut"] += s.cut_weight * (label in "ES")
            terms["strangers"] -= s.strangers_weight * strangers
        return terms


def level(frequency):
    return min(2 + (frequency.bit_length() - 1) // 2, 9) if frequency else 1


def levels(run, own, lists):
    """What each source says of a run. `own` and each of `lists` map words to frequencies."""
    found = {
        name: level(words[run]) for name, words in {"corpus": own, **lists}.items() if run in words
    }
    if found:
        found["agreement"] = min(len(found), 9)
    longer = [word for words in lists.values() for word in words if len(run) < len(word) <= 8]
    for name, has in {"openings": str.startswith, "endings": str.endswith}.items():
        if len(run) < 3 and (count := sum(has(word, run) for word in longer)):
            found[name] = level(count)
    return found


def place(length, back):
    """Of the character that is `back` before a word's last, or None if nothing is paid there."""
    if length <= 3:
        return None if back else length - 1
    if length <= 6:
        return {4: 3, 5: 7, 6: 12}[length] + back
    return 12 + (min(back, 3) if back < length - 2 else back - length + 6)


def listed_terms(words, own, lists, trust):
    """What word lists add to a line's score, source by source."""
    line, labels, terms = "".join(words), "S" + labels_of(words), defaultdict(float)
    for end in range(1, len(line) + 1):
        for length in range(1, min(end, 8) + 1):
            for source, height in levels(line[end - length : end], own, lists).items():
                for back in range(length):
                    if (where := place(length, back)) is not None:
                        pair = PAIRS.index(labels[end - back - 1 : end - back + 1])
                        terms[source] += trust[source][where][height][pair]
    return terms
