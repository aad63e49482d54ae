"""From counts to scores to words."""
