"""A part-of-speech tagger and word segmenter built on hidden Markov models."""
