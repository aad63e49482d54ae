"""From counts to scores to tags."""
