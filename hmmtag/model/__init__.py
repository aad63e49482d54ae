"""Counts: making them, adding them up, smoothing them, saving and finding them."""
