"""Recognising a list among the steps of a language, and editing its items.

A language marks the length of a list by a count before it, or by a flag before each item.
"""

from typing import Any, NamedTuple

from ...codes.core.code import Code
from ...codes.core.walk import itself
from .derivation import Node, Path, is_leaf, leaf_of
from .growth import Grower, kind_of


class Items(NamedTuple):
    """A list. `path` leads to one of its items, and `places` index them all in their parent.

    `counter` is where its count is, as a depth in `path` and an index; None if it has flags.
    """

    path: Path
    places: list[int]
    counter: tuple[int, int] | None

    @classmethod
    def around(cls, path: Path) -> "Items | None":
        """The list that the node at the end of `path` is an item of, if it is one."""
        parent, index = path[-1]
        children, part = parent.children, parent.parts[index]
        if type(part) is str or part is itself:
            return None
        kind, name = kind_of(children[index].code), getattr(part, "__name__", None)
        places = [
            i
            for i, other in enumerate(parent.parts)
            if type(other) is type(part)
            and getattr(other, "__name__", None) == name
            and kind_of(children[i].code) == kind
        ]
        if places[0] and all(children[i - 1].value is True for i in places):
            after = children[places[-1] + 1 : places[-1] + 2]
            if after and after[0].value is False:
                return cls(path, places, None)
        for depth in range(len(path) - 1, max(len(path) - 3, -1), -1):
            holder, before = path[depth]
            for i in range(places[0] if holder is parent else before):
                node = holder.children[i]
                is_count = type(node.value) is int and node.value == len(places)
                if is_count and is_leaf(node.code) and type(holder.parts[i]) is not int:
                    return cls(path, places, (depth, i))
        return None

    @property
    def item(self) -> Node:
        parent, index = self.path[-1]
        return parent.children[index]

    def moved(self, grower: Grower, place: int) -> tuple[Path, Node]:
        """The edit that takes the item to another place in the list."""
        parent, index = self.path[-1]
        order = [i for i in self.places if i != index]
        order.insert(place, index)
        children = list(parent.children)
        for to, source in zip(self.places, order, strict=True):
            children[to] = parent.children[source]
        return self.path[:-1], grower.rerun(parent.code, children, parent.parts)

    def without(self, grower: Grower) -> tuple[Path, Node] | None:
        """The edit that takes the item out."""
        index = self.path[-1][1]
        return self._spliced(grower, slice(index - (not self.counter), index + 1), [], [])

    def inserted(self, grower: Grower, item: Node, place: int) -> tuple[Path, Node] | None:
        """The edit that adds an item, before the one at `place` or after the last."""
        parent, index = self.path[-1]
        first, at = index - (not self.counter), self.index_for(place) - (not self.counter)
        added = [*parent.children[first:index], item]
        return self._spliced(grower, slice(at, at), added, parent.parts[first : index + 1])

    def index_for(self, place: int) -> int:
        """Where in the parent an item that is inserted at `place` will be."""
        last = self.places[-1]
        return self.places[place] if place < len(self.places) else last + 1 + (not self.counter)

    def _spliced(
        self, grower: Grower, span: slice, added: list[Node], their_parts: Any
    ) -> tuple[Path, Node] | None:
        parent = self.path[-1][0]
        children, parts = list(parent.children), list(parent.parts)
        children[span], parts[span] = added, their_parts
        if self.counter is None:
            return self.path[:-1], grower.rerun(parent.code, children, parts)
        depth, i = self.counter
        holder, index = self.path[depth]
        if holder is not parent:
            # The count changes the parent's code, so the parent is only a pattern to follow.
            pattern = Node(Code(), None, 0.0, 0, children=children, parts=parts)
            children, parts = list(holder.children), list(holder.parts)
            children[index] = pattern
        try:
            children[i] = leaf_of(children[i].code, len(self.places) + (1 if added else -1))
        except ValueError:
            return None
        return self.path[:depth], grower.rerun(holder.code, children, parts, i + 1)
