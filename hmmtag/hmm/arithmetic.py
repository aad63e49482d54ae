"""How the forward and backward passes hold their values: as probabilities or as logarithms.

Either way they are rescaled at every step. Probabilities are quicker, but a state that falls
1e-308 behind the best is lost. That does no harm if every state can be entered again from the
best. In a left-to-right model it cannot, and the lost state may be the one that wins in the end.
"""

import numpy as np

from hmmtag.compute.arrays import Floats

TINY = 1e-300  # a step with no more probability than this has none
LOG_TINY = -1e30  # the same among logarithms


class Probabilities:
    zero, one = 0.0, 1.0
    least_sum = TINY
    tolerance = 1e-11  # how closely a lane's guess must match; far below any digit that is printed

    def rescale(self, values: Floats, sums: Floats, out: Floats) -> Floats:
        """Make each lane of `values` (states, lanes) sum to 1, and note what it was in `sums`."""
        np.maximum(np.add.reduce(values), TINY, out=sums)
        scaled: Floats = np.multiply(values, np.reciprocal(sums), out)
        return scaled

    def logs(self, values: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            logs: Floats = np.log(values)
        return logs

    def log_sums(self, sums: Floats) -> Floats:
        """The logarithms of a pass's sums, with minus infinity where no probability was left."""
        return np.where(sums > self.least_sum, self.logs(sums), -np.inf)

    def joint(self, forward: Floats, backward: Floats) -> Floats:
        """Probabilities in proportion to the products of these, as (steps, states, lanes)."""
        joint: Floats = forward * backward
        return joint


class Logarithms(Probabilities):
    zero, one = -np.inf, 0.0
    least_sum = LOG_TINY
    tolerance = 0.0

    def rescale(self, values: Floats, sums: Floats, out: Floats) -> Floats:
        np.maximum(log_sum(values), LOG_TINY, out=sums)
        scaled: Floats = np.subtract(values, sums, out)
        return scaled

    def logs(self, values: Floats) -> Floats:
        return values

    def joint(self, forward: Floats, backward: Floats) -> Floats:
        return _relative(forward + backward, axis=1)[0]


def log_sum(logs: Floats) -> Floats:
    """log(sum(exp(logs))) over the first axis.

    >>> log_sum(np.array([[-2000.0], [-2000.0], [-np.inf]])).round(2).tolist()
    [-1999.31]
    """
    shares, top = _relative(logs, axis=0)
    with np.errstate(divide="ignore"):
        sums: Floats = np.log(np.add.reduce(shares)) + top[0]
    return sums


def log_product(matrix: Floats, logs: Floats) -> Floats:
    """log(matrix @ exp(logs)). Only the cells that underflow are summed one by one."""
    shares, top = _relative(logs, axis=0)
    sums = matrix @ shares
    with np.errstate(divide="ignore"):
        result: Floats = np.log(sums) + top
        rows, lanes = ((sums < 1e-250) & (matrix @ np.isfinite(logs) > 0)).nonzero()
        if len(rows):
            result[rows, lanes] = log_sum(np.log(matrix[rows].T) + logs[:, lanes])
    return result


def _relative(logs: Floats, axis: int) -> tuple[Floats, Floats]:
    """Probabilities as shares of the highest along an axis, and the logarithm of that."""
    top = np.maximum.reduce(logs, axis, keepdims=True, initial=LOG_TINY)
    return np.exp(logs - top), top
