"""The segmenter's tuned constants. `make tune` searches them, and prints what each is worth."""

from typing import NamedTuple


class Settings(NamedTuple):
    trigram_discount_1: float = 0.9  # taken from a trigram that was seen once
    trigram_discount_2: float = 1.5  # twice
    trigram_discount_3: float = 1.6  # or more often
    bigram_discount_1: float = 0.7  # taken from a bigram that was seen after one character
    bigram_discount_2: float = 1.2  # after two
    bigram_discount_3: float = 1.5  # or after more
    unigram_discount: float = 0.8  # taken from a unit that was seen after a label
    unigram_weight: float = 1.1  # of log P(unit | the label before)
    trigram_weight: float = 0.9  # of what a trigram adds to its bigram
    own_label_weight: float = 0.1  # of log P(label | character), which steadies rare contexts
    cut_weight: float = 0.6  # for each cut, since an n-gram model of characters makes too few
    strangers_weight: float = 0.45  # for joining two characters that were never side by side
    least_bonus: float = 1.0  # a trigram that adds less is dropped, which keeps the table small


SETTINGS = Settings()
