"""Making derivations: drawing new ones, and carrying old ones over to a changed context."""

import math
from bisect import insort
from collections.abc import Hashable, Sequence
from operator import attrgetter
from random import Random
from typing import Any

from ...codes.core.errors import DecodeError, LimitError
from .derivation import Node, Path, is_leaf, leaf_of, option_at, replaced, run

#: A new part is at most this many bits longer than the shortest of its kind. Most of a prior's
#: mass can lie on parts too long to be of use, such as a rule that tests half of the columns.
SLACK = 20
#: A part is new this often. Otherwise it is one of the shortest few drawn so far, all equally
#: likely: under the prior, the very shortest would be tried again and again.
_RENEWAL, _FEW = 0.25, (16, 32, 32, 64, 256)
_ATTEMPTS = 60


def kind_of(code: Any) -> Any:
    """What codes share if one can stand in for the other: the language without its arguments."""
    return getattr(code, "_name", None) or type(code)


class Grower:
    """Makes nodes at random. An attempt that comes to nothing raises `DecodeError`.

    Attributes
    ----------
    room : int
        How many more nodes may be made. The caller sets it before each piece of work.
    """

    def __init__(self, random: Random) -> None:
        self._random = random.random
        self._below = random.randrange
        self.room = 0
        self._bits_left = math.inf
        self._shortest: dict[Hashable, float] = {}
        self._stocked: set[tuple[Hashable, int]] = set()
        self._stock: dict[Hashable, list[Node]] = {}

    def draw(self, code: Any, most_bits: float = math.inf) -> Node:
        """One draw from the prior."""
        self._bits_left = most_bits
        return self._grow(code, None)

    def fresh(self, code: Any) -> Node:
        """A short part, which may have been drawn before."""
        if is_leaf(code):
            return self.draw(code) if code._is_choice else self.short_draw(code)
        stock = self._stock.get(kind := kind_of(code))
        if stock is None or self._random() < _RENEWAL:
            node = self.short_draw(code)
            stock = self._stock.setdefault(kind, [])
            if (kind, node.key) not in self._stocked:
                self._stocked.add((kind, node.key))
                insort(stock, node, key=attrgetter("bits"))
            return node
        among = min(len(stock), _FEW[int(self._random() * len(_FEW))])
        return self.carry(stock[int(self._random() * among)], code)

    def short_draw(self, code: Any) -> Node:
        """A draw that is short for its kind."""
        shortest = self._shortest.get(kind := kind_of(code), math.inf)
        most = min(shortest, code._shortest + SLACK) + SLACK * self._random() ** 0.5
        for _ in range(_ATTEMPTS):
            try:
                node = self.draw(code, most)
            except DecodeError:
                most *= 1.02 if most >= shortest else 1.2
            else:
                self._shortest[kind] = min(shortest, node.bits)
                return node
        raise LimitError("no short draw")

    def carry(self, node: Node, code: Any) -> Node:
        """A node of `code` that keeps as many as it can of the choices of `node`."""
        if node.code is code or node.code == code:
            return node
        if not is_leaf(code):
            return (
                self.rerun(code, node.children, node.parts) if node.children else self.fresh(code)
            )
        if type(node.value) is tuple and code._is_choice:
            other = self.fresh(code)
            if type(other.value) is tuple and len(other.value) != len(node.value):
                return self.resized(node.value, other, len(node.value))
        try:
            return leaf_of(code, node.value)
        except (TypeError, ValueError):
            return self.fresh(code)

    def resized(self, items: tuple[Any, ...], other: Node, keep: int) -> Node:
        """`keep` of the items of a subset, or as many as fit, filled up from another draw."""
        kept = list(items)
        while len(kept) > min(keep, len(other.value)):
            del kept[self._below(len(kept))]
        spare = [item for item in other.value if item not in kept]
        while spare and len(kept) < len(other.value):
            kept.append(spare.pop(self._below(len(spare))))
        try:
            return leaf_of(other.code, tuple(sorted(kept)))
        except (TypeError, ValueError):  # these tuples are not subsets
            return other

    def rerun(self, code: Any, old: Sequence[Node], parts: Sequence[Any], sure: int = 0) -> Node:
        """Run a language again, and give each step the old node that suits it best.

        The first `sure` nodes are known to suit their steps.
        """
        self._spend()
        position = 0

        def supply(inner: Any, part: Any) -> Node:
            nonlocal position
            position += 1
            if position <= sure:
                return old[position - 1]
            name = getattr(part, "__name__", None)
            for i in range(position - 1, len(old)):
                if parts[i] is part or getattr(parts[i], "__name__", None) == name:
                    node = old[i]
                    if node.code is inner:
                        position = i + 1
                        return node
                    if node.code._is_choice == inner._is_choice:
                        position = i + 1
                        return self.carry(node, inner)
            position -= 1
            self._spend()
            return self.fresh(inner)

        return run(code, supply)

    def put(self, path: Path, node: Node) -> Node:
        """The root that has `node` at the end of `path`."""
        for parent, index in reversed(path):
            if (above := replaced(parent, index, node)) is None:
                children = [*parent.children[:index], node, *parent.children[index + 1 :]]
                above = self.rerun(parent.code, children, parent.parts, index + 1)
            node = above
        return node

    def _grow(self, code: Any, _: Any) -> Node:
        self._spend()
        if code._is_choice:
            if code.least_bits > self._bits_left:
                raise LimitError("too long")
            total = code.total
            slot = int(self._random() * total) if total < 2**32 else self._below(total)
            node = option_at(code, slot)
            self._bits_left -= node.bits
            if self._bits_left < 0:
                raise LimitError("too long")
            return node
        node = run(code, self._grow)
        return leaf_of(code, node.value) if is_leaf(code) else node

    def _spend(self) -> None:
        self.room -= 1
        if self.room < 0:
            raise LimitError("too many steps")
