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
    tag_given_tag_weight: float = 1.15  # of the add-one base's transition
    tag_given_two_tags: Smoothing = Smoothing(5.0)
    tag_given_word: Smoothing = Smoothing(2.0, 0.8, 1.15)  # the word before, with its tag
    tag_given_tag_and_word: Smoothing = Smoothing(6.0, 0.8)  # and the tag before that word
    word_given_two_tags: Smoothing = Smoothing(2.0, 0.55)  # its own, and the one before
    word_given_three_tags: Smoothing = Smoothing(0.4, 0.7, 0.3)
    word_given_word: Smoothing = Smoothing(2.0, 0.4)  # the word before, and both tags
    ending_given_two_tags: Smoothing = Smoothing(1.4, 0.0, 0.15)  # its last two characters
    case_given_case: Smoothing = Smoothing(4.0)  # that of the word before, and both tags

    # The guess at a word's tag from its looks.
    suffixes: Chain = Chain(4.0, 1.15)  # its case alone, then with each suffix
    prefixes: Chain = Chain(2.4, 0.55)
    shape: Chain = Chain(2.4, 0.65)  # its shape, then with its length
    stem: Chain = Chain(0.3, 0.45)  # its stem's usual tag, then with what follows the stem
    least_share: float = 0.001  # a tag with less of a level's evidence is left to backing off

    # From the guess to a word's candidates and their scores.
    other_case_share: float = 0.45  # the most that its spellings in other cases can weigh
    other_case_strength: float = 2.0  # with this many tokens, they weigh half of that
    guess_strength: float = 0.7  # as many tokens as the guess is worth beside its own counts
    beam: float = 1 / 145  # a tag with a smaller part of the best tag's chance is no candidate
    unknown_word_weight: float = 1.0  # of log P(tag | word), for a word that the corpus lacks
    unknown_prior_weight: float = 0.85  # of log P(tag), which is taken from that
    known_word_weight: float = 1.3  # the same two, for a word that the corpus has
    known_prior_weight: float = 1.15


TUNED = Settings()
