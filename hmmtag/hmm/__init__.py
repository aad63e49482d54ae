"""Inference on arrays. Nothing here knows about words, files or models."""
