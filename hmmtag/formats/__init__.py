"""Corpus readers and output writers."""
