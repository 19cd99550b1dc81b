"""The changes that a local search tries. They know nothing of a language but its steps."""

from collections.abc import Hashable, Sequence
from random import Random
from typing import Any, TypeAlias, TypeVar

from ...codes.core.errors import DecodeError
from ...codes.core.walk import itself
from .derivation import Node, Path, is_leaf, leaf_of, option_at
from .growth import Grower, kind_of
from .lists import Items

T = TypeVar("T")

#: Where a change is, and the node to put there.
Edit: TypeAlias = tuple[Path, Node]
#: The indexes that lead from a node down to one of its parts.
Way: TypeAlias = tuple[int, ...]

#: The draws that show whether a kind of part can hold parts of its own kind, and how.
_SURVEY = 100
#: Each time that an edit gives nothing new, it becomes this much less likely in that place.
_FATIGUE = 0.3


class Editor:
    """Proposes edits at random. One that does not apply gives None, or raises `DecodeError`.

    Attributes
    ----------
    added : tuple of int
        After `enlarge`, the way from the root to the part that is new.
    """

    def __init__(self, random: Random, grower: Grower, donors: Sequence[Node]) -> None:
        self._random, self._grower, self._donors = random.random, grower, donors
        self.added: Way = ()
        self._shells: dict[Hashable, list[tuple[Node, list[Way]]]] = {}
        self._vigour: dict[Hashable, float] = {}
        self._last: Hashable = None
        # An edit is listed as often as it is to be tried.
        self._for_numbers = [self._raise, self._raise, self._lower, self._shift, self._vary]
        self._for_tuples = [self._exchange] * 4 + [self._vary]
        self._for_parts = [self._redraw, self._copy]
        self._for_nests = [self._redraw, self._wrap] * 4 + [self._hoist] * 3
        self._for_nests += [self._copy, self._join, self._move] * 2
        self._for_items = [self._insert, self._insert, self._delete, self._reorder]

    def change(self, root: Node, focus: Way = ()) -> Edit | None:
        """Any edit, at or below the node that `focus` leads to."""
        random = self._random
        edit: Any
        above, top = _follow(root, focus)
        for _ in range(6):
            place = int(random() * top.size)
            path, node = _descend(top, place)
            is_inside, path, items = bool(path), above + path, None
            if is_inside and random() < (0.5 if node.children else 0.1):
                items = Items.around(path)
            if items:
                edit = self._one(self._for_items)
            elif node.children:
                edit = self._one(self._for_nests if self._shells_for(node) else self._for_parts)
            elif isinstance(node.value, int | float) and not node.reals and _has_many(node.code):
                edit = self._one(self._for_numbers)
            else:
                edit = self._one(self._for_tuples) if type(node.value) is tuple else self._vary
            self._last = (root.key, top.key, place, edit)
            if random() < self._vigour.get(self._last, 1.0):
                break
        return edit(items) if items else edit(path, node)  # type: ignore[no-any-return]

    def note(self, is_new: bool) -> None:
        """Say whether the last `change` gave a hypothesis that had not been tried."""
        if is_new:
            self._vigour.pop(self._last, None)
        else:
            self._vigour[self._last] = self._vigour.get(self._last, 1.0) * _FATIGUE

    def enlarge(self, root: Node) -> Edit | None:
        """An edit that adds a part, more often near the root, and keeps all the others."""
        random = self._random
        for _ in range(8):
            path, node = self._pick(root)
            depth = int((len(path) + 1) * random() ** 0.5)
            path, node = _outermost(path[:depth], path[depth][0] if path[depth:] else node)
            if path and (items := Items.around(path)):
                return self._insert(items)
            if node.children and self._shells_for(node):
                return (self._join if random() < 0.3 else self._wrap)(path, node)
        self.added = ()
        return self.change(root)  # an empty list shows no items, but a count or a flag may change

    def add_constant(self, root: Node) -> Edit | None:
        """An edit that joins the whole hypothesis with a real constant."""
        parts = (self._grower.fresh(root.code) for _ in range(8))
        if not (self._shells_for(root) and (holders := [part for part in parts if part.reals])):
            return None
        return self._wrap([], root, min(holders, key=lambda part: part.size))

    def _one(self, options: Sequence[T]) -> T:
        return options[int(self._random() * len(options))]

    def _pick(self, node: Node) -> Edit:
        return _descend(node, int(self._random() * node.size))

    def _below(self, node: Node, kind: Hashable) -> Edit | None:
        """Some node of that kind below `node`, with the path to it."""
        for _ in range(3):
            path, found = self._pick(node)
            while path and (not found.children or kind_of(found.code) != kind):
                found = path.pop()[0]
            if path:
                return path, found
        return None

    def _donated(self, path: Path, node: Node) -> Node | None:
        """A part like `node`, from this hypothesis or from another good one."""
        root = path[0][0] if path else node
        donor = self._one(self._donors) if self._donors and self._random() < 0.5 else root
        found = self._below(donor, kind_of(node.code))
        return found and found[1]

    # Edits of one choice or number.

    def _raise(self, path: Path, leaf: Node, by: int = 1) -> Edit | None:
        if (code := leaf.code)._is_choice:
            start, stop = code.find(leaf.key)[1:]
            slot = stop - 1 + by if by > 0 else start + by
            return (path, option_at(code, slot)) if 0 <= slot < code.total else None
        try:
            return path, leaf_of(code, leaf.value + by)
        except ValueError:
            return None

    def _lower(self, path: Path, leaf: Node) -> Edit | None:
        return self._raise(path, leaf, -1)

    def _shift(self, path: Path, leaf: Node) -> Edit | None:
        return self._raise(path, leaf, self._one((-1, 1)) * int(2 / (1 - self._random())))

    def _exchange(self, path: Path, leaf: Node) -> Edit | None:
        """One member of a subset for another, or two items of an ordering for each other."""
        items, other = list(leaf.value), self._grower.fresh(leaf.code)
        if len(items) < 2 or type(other.value) is not tuple:
            return path, other
        if any(item not in items for item in other.value):
            return path, self._grower.resized(leaf.value, other, len(items) - 1)
        i, j = self._one(range(len(items))), self._one(range(len(items)))
        items[i], items[j] = items[j], items[i]
        try:
            return path, leaf_of(leaf.code, tuple(items))
        except ValueError:
            return path, other

    def _vary(self, path: Path, leaf: Node) -> Edit | None:
        for _ in range(3):
            if (other := self._grower.fresh(leaf.code)).key != leaf.key or other.reals:
                return path, other
        return None

    # Edits of any part.

    def _redraw(self, path: Path, node: Node) -> Edit:
        return path, self._grower.fresh(node.code)

    def _copy(self, path: Path, node: Node) -> Edit | None:
        donated = self._donated(path, node)
        return (path, self._grower.carry(donated, node.code)) if donated else None

    # Edits of parts that can hold parts of their own kind.

    def _shells_for(self, node: Node) -> list[tuple[Node, list[Way]]]:
        """Some nodes of this kind that hold others of it, each with the ways to those."""
        if (shells := self._shells.get(kind := kind_of(node.code))) is None:
            shells, room = self._shells.setdefault(kind, []), self._grower.room
            for tried in range(_SURVEY):
                self._grower.room = room
                try:
                    shell = self._grower.draw(node.code, node.code._shortest + 40)
                except DecodeError:
                    continue
                if holes := _holes(shell, kind):
                    shells.append((shell, holes))
                if tried > _SURVEY // 3 and not shells:
                    break
            if holes := _holes(node, kind):
                shells.append((node, holes))
        return shells

    def _hoist(self, path: Path, node: Node) -> Edit | None:
        """Replace the node by a part of it: mostly by a nearest one, which drops one operator."""
        kind = kind_of(node.code)
        if self._random() < 0.8 and (holes := _holes(node, kind)):
            found: Edit | None = _follow(node, self._one(holes))
        else:
            found = self._below(node, kind)
        return found and (path, self._grower.carry(found[1], node.code))

    def _wrap(self, path: Path, node: Node, beside: Node | None = None) -> Edit:
        """Put the node inside a new one, whose other parts are new or are `beside`."""
        grower = self._grower
        shell, holes = self._one(self._shells_for(node))
        shell, kept, added = grower.carry(shell, node.code), self._one(holes), Way()
        for way in holes:
            inner, hole = _follow(shell, way)
            part = node if way is kept else beside or grower.fresh(hole.code)
            shell = grower.put(inner, grower.carry(part, hole.code))
            added = added if way is kept else way
        self.added = (*(index for _, index in path), *added)
        return path, shell

    def _join(self, path: Path, node: Node) -> Edit | None:
        donated = self._donated(path, node)
        return self._wrap(path, node, donated) if donated else None

    def _move(self, path: Path, node: Node) -> Edit | None:
        """Take a part out of the node, and join it to another place there."""
        grower, kind = self._grower, kind_of(node.code)
        if not (found := self._below(node, kind)):
            return None
        inner, moved = found
        while kind_of((parent := inner.pop()[0]).code) != kind:
            pass
        siblings = (_follow(parent, way)[1] for way in _holes(parent, kind))
        if not (others := [sibling for sibling in siblings if sibling is not moved]):
            return None
        rest = grower.put(inner, grower.carry(self._one(others), parent.code))
        place = (self._random() < 0.7 and self._below(rest, kind)) or ([], rest)
        return path, grower.put(*self._wrap(*place, moved))

    # Edits of the items of a list.

    def _insert(self, items: Items) -> Edit | None:
        like, count = items.item, len(items.places)
        item = self._random() < 0.4 and self._donated(items.path, like)
        # Items may refer to each other by number, and then only the end is a safe place.
        place = count if self._random() < 0.25 else self._one(range(count + 1))
        self.added = (*(index for _, index in items.path[:-1]), items.index_for(place))
        return items.inserted(self._grower, item or self._grower.fresh(like.code), place)

    def _delete(self, items: Items) -> Edit | None:
        return items.without(self._grower)

    def _reorder(self, items: Items) -> Edit:
        return items.moved(self._grower, self._one(range(len(items.places))))


def _has_many(code: Any) -> bool:
    """Whether a code has so many numbers that their order is worth following."""
    return bool(code._shortest > 2 if code._is_choice else is_leaf(code))


def _descend(node: Node, place: int) -> Edit:
    """The node at a place in preorder, and the path to it."""
    path = []
    while place:
        place -= 1
        for index, child in enumerate(node.children):
            if place < child.size:
                path.append((node, index))
                node = child
                break
            place -= child.size
    return _outermost(path, node)


def _outermost(path: Path, node: Node) -> Edit:
    """A part that is the whole value of its parent stands for that parent."""
    if path and node.children and path[-1][0].parts[path[-1][1]] is itself:
        node = path.pop()[0]
    return path, node


def _follow(node: Node, way: Way) -> Edit:
    """The path along a way, as far as it still leads, and the node at its end."""
    path = []
    for index in way:
        if index >= len(node.children):
            break
        path.append((node, index))
        node = node.children[index]
    return path, node


def _holes(node: Node, kind: Hashable) -> list[Way]:
    """The ways to the nearest nodes of that kind below `node`."""
    found: list[Way] = []
    for i, child in enumerate(node.children):
        if child.children and kind_of(child.code) == kind:
            found.append((i,))
        else:
            found += [(i, *way) for way in _holes(child, kind)]
    return found
