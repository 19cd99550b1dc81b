"""Codes for other numbers, made from a code for the integers from 1."""

from .code import Code, Steps
from .language import language


@language
def from_zero(code: Code[int]) -> Steps[int]:
    """The integers from 0."""
    return int((yield code, lambda x: x + 1)) - 1


@language
def signed(code: Code[int]) -> Steps[int]:
    """All integers, in the order 0, 1, -1, 2, -2, ..."""
    n = yield code, lambda x: 2 * x if x > 0 else 1 - 2 * x
    return int(-(n // 2) if n % 2 else n // 2)
