"""The predictions of context-tree weighting, for Python and for the kernels alike.

Only +, * and / touch the floats, in a fixed order, so every machine predicts the same.
"""

from typing import Any

import numpy as np

from ..._support.checks import Array

#: The slots that the two bits share.
TOTAL = 2**63 - 1
#: A node's cells: its counts of 0 and 1; where its children begin; and the odds of its own estimate
#: against its children's, which are ``odds * 2**(100 * scale)``.
_COUNT, _CHILD, _ODDS, _SCALE, _CELLS = 0, 2, 4, 5, 6
#: Cell 0 says where the newest node begins, and the root comes next.
_ROOT = 1
_STEP = 2.0**100


def most_nodes(n: int, depth: int) -> int:
    """How many contexts `n` bits can visit."""
    full = min(depth + 1, n.bit_length())
    return (1 << full) - 1 + n * (depth + 1 - full)


def new_model(n: int, depth: int) -> tuple[Array, Array, Array]:
    """The nodes; the path of the present context; and the chance of a 0 at each depth of it."""
    nodes = np.zeros(_ROOT + (most_nodes(n, depth) + 1) * _CELLS)
    nodes[0], nodes[_ROOT + _ODDS] = _ROOT, 1
    return nodes, np.full(depth + 1, _ROOT, np.int64), np.zeros(depth + 1)


def next_split(nodes: Any, path: Any, mixed: Any, bits: Any, t: int) -> int:
    """Learn bit ``t - 1``, and return the slots that a 0 gets as bit `t`."""
    depth = len(path) - 1
    if t:
        bit = int(bits[t - 1])
        for d in range(depth):
            i = path[d]
            count, scale = nodes[i + _COUNT + bit], nodes[i + _SCALE]
            own = (count + 0.5) / (count + nodes[i + _COUNT + 1 - bit] + 1)
            odds = nodes[i + _ODDS] * (own / (1 - mixed[d + 1] if bit else mixed[d + 1]))
            # Scaled odds stay so lopsided that mixing may ignore the scale.
            if odds > (1 / _STEP if scale < 0 else _STEP * _STEP):
                odds, nodes[i + _SCALE] = odds / _STEP, scale + 1
            elif odds < (_STEP if scale > 0 else 1 / (_STEP * _STEP)):
                odds, nodes[i + _SCALE] = odds * _STEP, scale - 1
            nodes[i + _ODDS], nodes[i + _COUNT + bit] = odds, count + 1
        nodes[path[depth] + _COUNT + bit] += 1

    i = _ROOT
    for d in range(depth):
        link = i + _CHILD + (int(bits[t - 1 - d]) if d < t else 0)
        i = int(nodes[link])
        if not i:
            nodes[0] = nodes[link] = nodes[0] + _CELLS
            i = int(nodes[0])
            nodes[i + _ODDS] = 1
        path[d + 1] = i

    chance = 0.0
    for d in range(depth, -1, -1):
        i = path[d]
        zeros, odds = nodes[i + _COUNT], nodes[i + _ODDS]
        own = (zeros + 0.5) / (zeros + nodes[i + _COUNT + 1] + 1)
        mixed[d] = chance = own if d == depth else (odds * own + chance) / (odds + 1)
    return int(chance * 2.0**63)
