"""From scores to words."""
