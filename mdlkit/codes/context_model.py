"""The predictions of context-tree weighting, for Python and for the kernels alike.

Only +, * and / touch the floats, in a fixed order, so every machine predicts the same.
"""

import numpy as np

from .._support.checks import Array

#: The slots that the two bits share.
TOTAL = 2**63 - 1
#: A node's columns: its counts of 0 and 1; its children; and the odds of its own estimate against
#: its children's, which are ``odds * 2**(100 * scale)``. Row 0 counts the nodes; row 1 is the root.
_COUNT, _CHILD, _ODDS, _SCALE = 0, 2, 4, 5
_STEP = 2.0**100


def most_nodes(n: int, depth: int) -> int:
    """How many contexts `n` bits can visit."""
    full = min(depth + 1, n.bit_length())
    return (1 << full) - 1 + n * (depth + 1 - full)


def new_model(n: int, depth: int) -> tuple[Array, Array, Array]:
    """The nodes; the path of the present context; and the chance of a 0 at each depth of it."""
    nodes = np.zeros((most_nodes(n, depth) + 2, 6))
    nodes[0, 0] = nodes[1, _ODDS] = 1
    return nodes, np.ones(depth + 1, np.int64), np.zeros(depth + 1)


def next_split(nodes: Array, path: Array, mixed: Array, bits: Array, t: int) -> int:
    """Learn bit ``t - 1``, and return the slots that a 0 gets as bit `t`."""
    depth = len(path) - 1
    if t:
        bit = int(bits[t - 1])
        for d in range(depth):
            i = path[d]
            own = (nodes[i, _COUNT + bit] + 0.5) / (nodes[i, _COUNT] + nodes[i, _COUNT + 1] + 1)
            odds = nodes[i, _ODDS] * (own / (1 - mixed[d + 1] if bit else mixed[d + 1]))
            # Scaled odds stay so lopsided that mixing may ignore the scale.
            if odds > (1 / _STEP if nodes[i, _SCALE] < 0 else _STEP * _STEP):
                odds /= _STEP
                nodes[i, _SCALE] += 1
            elif odds < (_STEP if nodes[i, _SCALE] > 0 else 1 / (_STEP * _STEP)):
                odds *= _STEP
                nodes[i, _SCALE] -= 1
            nodes[i, _ODDS] = odds
            nodes[i, _COUNT + bit] += 1
        nodes[path[depth], _COUNT + bit] += 1

    for d in range(depth):
        child = _CHILD + (int(bits[t - 1 - d]) if d < t else 0)
        if not nodes[path[d], child]:
            nodes[0, 0] += 1
            nodes[path[d], child] = nodes[0, 0]
            nodes[int(nodes[0, 0]), _ODDS] = 1
        path[d + 1] = int(nodes[path[d], child])

    for d in range(depth, -1, -1):
        i = path[d]
        own = (nodes[i, _COUNT] + 0.5) / (nodes[i, _COUNT] + nodes[i, _COUNT + 1] + 1)
        odds = nodes[i, _ODDS]
        mixed[d] = own if d == depth else (odds * own + mixed[d + 1]) / (odds + 1)
    return int(mixed[0] * 2.0**63)
