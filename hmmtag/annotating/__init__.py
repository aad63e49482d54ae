"""From documents to sentences, words, lemmas and features. It is handed its tagger."""
