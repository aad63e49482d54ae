"""Pickles of released models with a dictionary name `HashTable` by this path."""

from hmmtag.compute.hashing import HashTable

__all__ = ["HashTable"]
