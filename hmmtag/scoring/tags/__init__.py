"""The scores of a sentence's tags."""
