"""How likely a model's base finds each line."""

import math
from itertools import pairwise
from typing import Any

from hmmtag.hmm.forward_backward import step_likelihoods
from hmmtag.hmm.viterbi import best_path, path_scores
from hmmtag.tools.observations import Observations, sum_by_line

_LARGEST_EXPONENT = 709  # of e, for a float


def log_likelihoods(observed: Observations) -> list[float]:
    values: list[float] = sum_by_line(step_likelihoods(observed.stream), observed).tolist()
    return values


def reports(observed: Observations, tags: list[str]) -> list[dict[str, Any]]:
    """For each line, its likelihood and its best path. What is not a finite number is None."""
    path = best_path(observed.stream)
    path_logs = sum_by_line(path_scores(observed.stream, path), observed).tolist()
    words = observed.text.words(observed.spans)
    names = [tags[slot - 1] for slot in path[observed.positions].tolist()]
    bounds = pairwise(observed.text.line_offsets(observed.spans).tolist())
    result = []
    for total, best, (start, end) in zip(log_likelihoods(observed), path_logs, bounds, strict=True):
        possible = total > -math.inf
        surprise = -total / (end - start) if end > start else math.inf
        result.append(
            {
                "log_likelihood": total if possible else None,
                "probability": math.exp(total),
                "perplexity": math.exp(surprise) if surprise < _LARGEST_EXPONENT else None,
                "symbols": words[start:end],
                "path": names[start:end] if possible else None,
                "path_log_probability": best if possible else None,
            }
        )
    return result
