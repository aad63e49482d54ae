"""The compiled tagger under any settings, for the tests and for `make tune`."""

import numpy as np

from hmmtag.hmm.nbest import ranked_paths
from hmmtag.hmm.viterbi import best_path
from hmmtag.model.cache import Compiled
from hmmtag.scoring.protocol import Tokens
from hmmtag.scoring.tags.estimating import compile_tagger
from hmmtag.scoring.tags.scorer import ContextScorer
from hmmtag.text.text import Text


class CompiledTagger:
    def __init__(self, model, settings):
        self.names = np.array(model.tags)
        self.scorer = ContextScorer(Compiled.of(*compile_tagger(model, settings)), settings)

    def place(self, sentences):
        text, spans = Text.of_words(sentences)
        return self.scorer.place(Tokens(text, spans, text, spans, text.line_offsets(spans)), None)

    def tags_on(self, placed, path):
        return self.names[placed.tags_of(path[placed.positions])]

    def best_tags(self, sentences):
        """The tags of all the words, end to end."""
        placed = self.place(sentences)
        return self.tags_on(placed, best_path(placed.stream))

    def readings(self, words, count):
        """The best ways to tag one sentence, as {tags: score}."""
        placed = self.place([words])
        ranks = ranked_paths(placed.stream, np.array([0]), placed.edges, count)
        return {tuple(self.tags_on(placed, r.path).tolist()): r.scores[0] for r in ranks}
