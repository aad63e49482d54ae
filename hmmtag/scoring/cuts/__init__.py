"""The scores of a line's cuts."""
