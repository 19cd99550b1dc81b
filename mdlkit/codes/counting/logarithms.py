"""Logarithms of counts, accurate where a difference of log-gammas would cancel."""

import math

from ..._support.checks import show


def log_rising(a: float, d: float) -> float:
    """``log2 Gamma(a + d) / Gamma(a)``: for whole `d`, that of ``a (a + 1) ... (a + d - 1)``."""
    if a < 32:
        return (math.lgamma(a + d) - math.lgamma(a)) / math.log(2)
    if a > 1e300:
        return d * math.log2(a + d)
    nats = (a - 0.5) * math.log1p(d / a) + d * (math.log(a + d) - 1)
    return (nats + (_stirling_error(a + d) - _stirling_error(a))) / math.log(2)


def log_binomial(n: int, m: int) -> float:
    """``log2 C(n, m)``."""
    if not 0 <= m <= n:
        raise ValueError(f"cannot choose {show(m)} of {show(n)}")
    n, m = int(n), int(min(m, n - m))
    if m < 16 or n <= 64:
        return math.log2(math.comb(n, m))
    return log_rising(n - m + 1, m) - log_rising(1, m)


def _stirling_error(x: float) -> float:
    y = 1 / x
    return y * (1 / 12 - y * y * (1 / 360 - y * y / 1260))
