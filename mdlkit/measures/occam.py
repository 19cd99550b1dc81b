"""Occam's razor: from the length of a hypothesis to a bound on its true error."""

import math

import numpy as np
from scipy.special import betaln

from .._support.checks import as_bit_count, between, show, whole

#: The most examples. Beyond it, double precision no longer carries the binomial tail.
MAX_EXAMPLES = 10**10


def occam_bound(bits: float, n: int, errors: int = 0, delta: float = 0.05) -> float:
    """An upper bound on the true error rate of a hypothesis that takes `bits` bits.

    It is the largest rate p at which so few errors are still plausible:

        P(Binomial(n, p) <= errors) >= delta 2**-bits

    By Kraft's inequality the right-hand sides sum to at most `delta`. So with probability
    ``1 - delta`` the bound holds for every hypothesis of the code at once, however one is picked.
    With no errors it solves ``2**bits (1 - p)**n = delta`` (Saxena, 2.3), and is a little below
    the familiar ``(bits ln 2 + ln(1 / delta)) / n``.

    Parameters
    ----------
    bits : float
        The codelength of the hypothesis alone, in a code fixed before the examples were drawn.
        A code that is built from X, as those of `model_codelength` are, does not qualify.
    n : int
        The number of examples, drawn independently from one distribution.
    errors : int
        How many of them the hypothesis gets wrong.
    delta : float
        The chance that the bound fails.

    Examples
    --------
    >>> round(occam_bound(20, 1000), 4), round(occam_bound(20, 1000, errors=50), 4)
    (0.0167, 0.0963)
    """
    bits = as_bit_count(bits, "bits")
    n, errors = whole(n, "n", 1), whole(errors, "errors")
    if n > MAX_EXAMPLES:
        raise ValueError(f"n must be at most {MAX_EXAMPLES:,}, not {show(n)}")
    if errors > n:
        raise ValueError(f"errors must be at most n={n}, not {show(errors)}")
    level = math.log(between(delta, "delta")) - bits * math.log(2)
    if errors == n:
        return 1.0
    if errors == 0:
        return -math.expm1(level / n)

    # The tail is summed in logarithms, because 2**-bits underflows. The answer is not 20 standard
    # deviations below the training error, and terms 20 further down add nothing to a float.
    reach = 20 * (math.isqrt(errors) + 1)
    counts = np.arange(max(0, errors - 2 * reach), errors + 1, dtype=float)
    ways = -math.log(n + 1) - betaln(counts + 1, n - counts + 1)
    low, high = max(0, errors - reach) / n, 1.0
    while low < (p := (low + high) / 2) < high:
        terms = ways + counts * math.log(p) + (n - counts) * math.log1p(-p)
        if terms.max() + math.log(np.exp(terms - terms.max()).sum()) >= level:
            low = p
        else:
            high = p
    return high
