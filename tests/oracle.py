"""The brute-force oracle: every path of a short line, with its score."""

import itertools
import math
from collections import defaultdict


def enumerate_paths(length, slots, score):
    """[(score, path)] of the possible paths, best first. `score(path)` is a natural log."""
    scored = ((score(path), path) for path in itertools.product(range(slots), repeat=length))
    return sorted((pair for pair in scored if pair[0] > -math.inf), key=lambda pair: -pair[0])


def hmm_paths(start, transition, emission, symbols, may_end=None):
    def score(path):
        probability = start[path[0]] * (1 if may_end is None else may_end[path[-1]])
        probability *= math.prod(transition[a][b] for a, b in itertools.pairwise(path))
        probability *= math.prod(emission[s][w] for s, w in zip(path, symbols, strict=True))
        return math.log(probability) if probability else -math.inf

    return enumerate_paths(len(symbols), len(start), score)


def log_total(paths):
    if not paths:
        return -math.inf
    best = paths[0][0]
    return best + math.log(sum(math.exp(score - best) for score, _ in paths))


def marginals(paths, feature):
    """The posterior probability of each value of `feature(path)`."""
    total, result = log_total(paths), defaultdict(float)
    for score, path in paths:
        result[feature(path)] += math.exp(score - total)
    return result
