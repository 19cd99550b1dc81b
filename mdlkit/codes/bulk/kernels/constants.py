"""What kernels share with their callers. After an edit, clear numba's cache, which misses it."""

from enum import IntEnum

#: What a writing kernel returns in place of a length; a reading kernel gives `REFUSED`.
REFUSED, FULL = -1, -2
#: The numbers that a table of slots has for each symbol.
COLUMNS = 5
#: The longest codeword that a kernel takes from a table.
LONGEST_IN_TABLE = 56
#: The reader looks up this many bits at a time.
WINDOW = 13


class Kind(IntEnum):
    """Which formula the kernels use for a codeword that is not in their tables."""

    LISTED, UNARY, GAMMA, DELTA, OMEGA, FIBONACCI, GOLOMB = range(7)
