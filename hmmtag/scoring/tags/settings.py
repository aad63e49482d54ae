"""The tagger's tuned constants, which are the same for every language.

docs/models.md has the formulas that they go in, and `make tune` searches them.
"""

from typing import NamedTuple


class Smoothing(NamedTuple):
    """How a term's counts are mixed with the estimate below them, and what the result weighs."""

    strength: float  # of backing off: tokens for each distinct outcome of the history
    discount: float = 0.0  # taken from each count, and given to backing off
    weight: float = 1.0  # of the term's logarithm; 0 takes the term out


class Chain(NamedTuple):
    """One kind of evidence about a word's looks."""

    strength: float  # of backing off: words for each square root of the number of tags seen
    weight: float  # of the chain's logarithm; 0 takes the chain out


class Settings(NamedTuple):
    # The terms of a path's score. Names read "outcome given history".
    tag_given_tag_weight: float = 1.23  # of the add-one base's transition
    tag_given_two_tags: Smoothing = Smoothing(5.8, 0.28, 0.92)
    tag_given_word: Smoothing = Smoothing(2.5, 0.57, 1.22)  # the word before, with its tag
    tag_given_tag_and_word: Smoothing = Smoothing(1.9, 0.9, 0.59)  # and the tag before that word
    word_given_two_tags: Smoothing = Smoothing(2.7, 0.0, 0.34)  # its own, and the one before
    word_given_three_tags: Smoothing = Smoothing(0.02, 0.15, 0.25)
    word_given_word: Smoothing = Smoothing(0.25, 0.73, 0.45)  # the word before, and both tags
    ending_given_two_tags: Smoothing = Smoothing(4.7, 0.74, 0.64)  # its last two characters
    ending_given_word: Smoothing = Smoothing(0.21, 0.86, 0.58)  # the word before, and both tags
    case_given_case: Smoothing = Smoothing(6.7, 0.0, 0.76)  # that of the word before, and both tags

    # The guess at a word's tag from its looks.
    suffixes: Chain = Chain(2.6, 0.65)  # its case alone, then with each suffix
    prefixes: Chain = Chain(11.0, 0.58)
    shape: Chain = Chain(1.2, 0.71)  # its shape, then with its length
    stem: Chain = Chain(0.36, 0.3)  # its stem's usual tag, then with what follows the stem
    sibling: Chain = Chain(0.3, 0.25)  # the usual tag of a word that ends otherwise, then the ends
    listed: Chain = Chain(1.0, 0.65)  # its commonest tag in the word lists, or its stem's; then all
    same_tag_words: float = 3.0  # a listed tag that the model has counts as this many words of it
    least_share: float = 0.001  # a tag with less of a level's evidence is left to backing off

    # From the guess to a word's candidates and their scores.
    other_case_share: float = 0.55  # the most that its spellings in other cases can weigh
    opening_other_case_share: float = 0.95  # the same, for a capitalised word that opens a sentence
    other_case_strength: float = 1.5  # with this many tokens, they weigh half of that
    guess_strength: float = 1.15  # tokens that the guess is worth, for each square root of its tags
    beam: float = 1 / 110  # the least part of the best tag's lifted chance that a candidate has
    sure_count: float = 20.0  # unless the word had that tag so often: a can of beans
    sure_share: float = 0.007  # and in this share of its tokens
    lift_power: float = 0.8  # how far the choice of candidates favours tags that context foretells
    unknown_word_weight: float = 1.9  # of log P(tag | word), for a word that the corpus lacks
    unknown_prior_weight: float = 1.6  # of log P(tag), which is taken from that
    known_word_weight: float = 1.65  # the same two, for a word that the corpus has
    known_prior_weight: float = 1.4


TUNED = Settings()
