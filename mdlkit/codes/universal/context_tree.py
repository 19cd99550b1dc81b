"""Context-tree weighting: a universal code for symbols that depend on those before them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._support.checks import Array, show, whole
from ..core.code import Code, Steps
from ..core.errors import LimitError
from ..counting.logarithms import log_rising
from ..symbols.weights import Counts
from . import context_model
from .markov import context_code
from .sequential import Sequential

#: The most contexts that coding may need, at 48 bytes for each one that occurs.
MAX_NODES = 10**8


def ctw(n: int, depth: int, k: int = 2) -> Code[tuple[int, ...]]:
    """`n` symbols from ``range(k)``, by a mixture of all Markov trees of at most that `depth`.

    For bits, each context has the probability ``P = (P_kt + P_0 P_1) / 2``: half its own add-half
    estimate, and half that of its two longer contexts (Willems, Shtarkov and Tjalkens, 1995).
    With more symbols, each binary digit of a symbol has a tree of its own, whose contexts are
    whole symbols, and its estimates add ``max(1/k, 1/16)`` to each count in place of a half. The
    symbols before the first count as zeros.

    Examples
    --------
    >>> bits = [0, 0, 1] * 100
    >>> round(ctw(300, 0).codelength(bits)), round(ctw(300, 2).codelength(bits))
    (280, 28)
    >>> text = b"the cat sat on the mat; " * 40
    >>> round(ctw(len(text), 6, 256).codelength(text) / len(text), 1)
    0.2
    """
    code = context_code(n, k, whole(depth, "depth"), weighs=True)
    return _CTW(int(n), int(depth)) if k == 2 else code


@dataclass(frozen=True, repr=False)
class _CTW(Sequential):
    n: int
    depth: int
    k, _model = 2, "ctw"

    @property
    def _size(self) -> int:
        return self.n * (1 + self.depth // 8)

    def _cost(self, x: Any) -> float:
        """The weighting only needs each context's final counts, so it goes a level at a time."""
        bits = np.asarray(x, np.uint8)
        past = np.concatenate([np.zeros(self.depth, np.uint8), bits])
        node, count, levels = np.zeros(self.n, np.intp), 1, []
        for d in range(self.depth + 1):
            node *= 2
            counts = np.bincount(node + bits, minlength=2 * count).reshape(-1, 2)
            children = None
            if d < self.depth:
                node += past[self.depth - 1 - d :][: self.n]
                children = np.bincount(node, minlength=2 * count) > 0
                node, count = (np.cumsum(children) - 1)[node], int(children.sum())
            levels.append((_log_kt(counts), children))

        weighted = levels.pop()[0]
        for own, children in reversed(levels):
            split = np.zeros(2 * len(own))
            split[children] = weighted
            weighted = np.logaddexp2(own, split[::2] + split[1::2]) - 1
        return 0.0 - float(weighted[0])

    def _new_state(self) -> tuple[Array, ...]:
        if context_model.most_nodes(self.n, self.depth) > MAX_NODES:
            raise LimitError(
                f"coding {self} may need more than {MAX_NODES:,} contexts; lower the depth"
            )
        return context_model.new_model(self.n, self.depth)

    def _steps(self) -> Steps[tuple[int, ...]]:
        # Python indexes these several times as fast as arrays.
        nodes, path, mixed = (array.data for array in self._new_state())
        bits = [0] * self.n
        for i in range(self.n):
            split = context_model.next_split(nodes, path, mixed, bits, i)
            bits[i] = yield Counts((split, context_model.TOTAL - split)), i
        return tuple(bits)

    @property
    def _definition(self) -> Any:
        return "ctw", self.n, self.depth, self.k

    def __repr__(self) -> str:
        return f"ctw({show(self.n)}, {self.depth})"


def _log_kt(counts: Array) -> Array:
    """log2 of the add-half probability, for each row of two counts."""

    def rising(a: float, values: Array) -> Array:
        table = np.zeros(values.max(initial=0) + 1)
        table[values] = 1
        occurring = np.flatnonzero(table)
        table[occurring] = [log_rising(a, d) for d in occurring.tolist()]
        return table[values]

    return rising(0.5, counts).sum(axis=1) - rising(1, counts.sum(axis=1))  # type: ignore[no-any-return]
