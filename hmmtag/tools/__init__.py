"""Whole jobs: filtering, training, evaluating, explaining, sampling and learning."""
