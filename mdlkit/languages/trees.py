"""Decision trees over attributes with finitely many values.

A tree is a `Tree`, such as a `Split`, or else a leaf: a class from ``range(n_classes)``.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from operator import mul
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .._support.checks import show, whole
from ..codes.core.choices import flag, one_of
from ..codes.core.code import Code, Part, Steps
from ..codes.core.language import itself, language, named, reject
from ..codes.counting.enumerative import subset
from ..codes.counting.logarithms import log_binomial
from ..codes.integers.classic import elias_omega
from ..codes.integers.numbers import from_zero

#: How many values each attribute has: by name, or in a sequence for attributes 0, 1, ...
Arities: TypeAlias = Mapping[Any, int] | Sequence[int]


class Tree:
    """A test of `attribute`, with a subtree or a leaf in `children` for each outcome.

    Calling it on a row gives the leaf that the row reaches or, if that leaf can be called too,
    what it gives for the row.
    """

    attribute: Hashable
    children: tuple[Any, ...]

    def branch(self, cell: Any) -> Any:
        """The index of the child that a cell goes to, or that each of an array does."""
        return cell

    def __call__(self, row: Any) -> Any:
        leaf = find_leaf(self, row)
        return leaf(row) if callable(leaf) else leaf


@dataclass(frozen=True)
class Split(Tree):
    """A branch for each value of `attribute`. A row gives its value as an index."""

    attribute: Hashable
    children: tuple[Any, ...]


is_split = named("split?", lambda node: isinstance(node, Tree))
_LEAF = named("leaf", itself)


@language
def decision_tree(arities: Arities, n_classes: int = 2) -> Steps[Any]:
    """Saxena's code for decision trees (4.1.2).

    It sends the number of nodes, the number of splits, and which nodes in preorder are the
    splits. Then each split names one of the attributes not yet tested on its path, and each
    leaf names a class.

    Examples
    --------
    >>> code = decision_tree({"a": 2, "b": 3})
    >>> tree = Split("b", (0, 1, Split("a", (1, 0))))
    >>> round(code.codelength(tree), 3), code.decode(code.encode(tree)) == tree
    (17.907, True)
    """
    classes = one_of(range(whole(n_classes, "n_classes", 1)))
    return (yield from enumerated_tree(arities, lambda untested: classes))


@language
def additive_tree(arities: Arities, n_classes: int = 2) -> Steps[Any]:
    """A code for decision trees in which every split, and every leaf, has one price.

    Each node takes a flag; a split then names any attribute, and a leaf a class. The cost of a
    subtree does not depend on where it hangs, which lets a search reuse it.

    Examples
    --------
    >>> additive_tree({"a": 2, "b": 3}).codelength(Split("b", (0, 1, Split("a", (1, 0)))))
    12.0
    """
    classes = one_of(range(whole(n_classes, "n_classes", 1)))
    return (yield from flagged_tree(arities, lambda untested: classes))


def decision_tree_bits(depths: ArrayLike, leaves: int, attributes: int, kinds: int) -> float:
    """The length under `decision_tree`, from the depth of each split and the kinds of leaf."""
    names = np.log2(attributes - np.asarray(depths))
    nodes, omega = len(names) + leaves, elias_omega()
    shape = omega.codelength(nodes) + omega.codelength(len(names) + 1)
    return shape + log_binomial(nodes, len(names)) + float(names.sum()) + leaves * math.log2(kinds)


def additive_tree_bits(splits: int, leaves: int, attributes: int, kinds: int) -> float:
    """The length under `additive_tree`."""
    if not attributes:
        return math.log2(kinds)
    return splits * (1 + math.log2(attributes)) + leaves * (1 + math.log2(kinds))


def enumerated_tree(arities: Arities, leaf: Callable[[tuple[Any, ...]], Code[Any]]) -> Steps[Any]:
    """The steps of `decision_tree`; `leaf` gives a leaf's code from the untested attributes."""
    arities = by_attribute(arities)
    count = yield elias_omega(), named("nodes", lambda tree: sum(1 for _ in preorder(tree)))
    if not _can_reach(count, arities.values()):
        reject("no tree has so many nodes")
    inner = yield from_zero(elias_omega()), named("splits", lambda t: len(_split_positions(t)))
    least, most = min(arities.values(), default=1), max(arities.values(), default=0)
    if not inner * least < count <= 1 + inner * most:
        reject("no tree has these numbers of nodes and splits")
    splits = set((yield subset(count, inner), named("shape", _split_positions)))
    shape = (position in splits for position in range(count))

    @language
    def node(untested: tuple[Any, ...]) -> Steps[Any]:
        splitting = next(shape, None)
        if splitting is None or (splitting and not untested):
            reject("the shape does not fit the attributes")
        if not splitting:
            return (yield leaf(untested), _LEAF)
        attribute = yield one_of(untested), "attribute"
        return (yield from _split(attribute, arities[attribute], untested, node))

    tree = yield node(tuple(arities)), named("root", itself)
    if next(shape, None) is not None:
        reject("the tree ends before its shape does")
    return tree


def flagged_tree(arities: Arities, leaf: Callable[[tuple[Any, ...]], Code[Any]]) -> Steps[Any]:
    """The steps of `additive_tree`, with `leaf` as for `enumerated_tree`."""
    arities = by_attribute(arities)
    names = one_of(arities) if arities else None

    def steps(untested: tuple[Any, ...]) -> Steps[Any]:
        if names is None or not (yield flag(), is_split):
            return (yield leaf(untested), _LEAF)
        attribute = yield names, "attribute"
        return (yield from _split(attribute, arities[attribute], untested, node))

    node = language(steps)
    return steps(tuple(arities))


def _split(
    attribute: Any, arity: int, untested: tuple[Any, ...], node: Callable[[Any], Code[Any]]
) -> Steps[Split]:
    subtree, children = node(tuple(a for a in untested if a != attribute)), []
    for i in range(arity):
        children.append((yield subtree, _child(i)))
    return Split(attribute, tuple(children))


@lru_cache(maxsize=1024)
def _child(i: int) -> Part:
    return named(f"children[{i}]", lambda split: split.children[i])


def preorder(tree: Any) -> Iterator[Any]:
    """The nodes of a tree, each before its children."""
    stack = [tree]
    while stack:
        yield (node := stack.pop())
        if isinstance(node, Tree):
            stack.extend(reversed(node.children))


def find_leaf(tree: Any, row: Any) -> Any:
    """The leaf that `row` reaches."""
    while isinstance(tree, Tree):
        tree = tree.children[int(tree.branch(row[tree.attribute]))]
    return tree


def by_attribute(arities: Arities) -> Mapping[Any, int]:
    """Arities as a mapping."""
    if not isinstance(arities, Iterable):
        raise TypeError(f"arities must give each attribute's number of values, not {show(arities)}")
    pairs = arities.items() if hasattr(arities, "items") else enumerate(arities)
    return {name: whole(arity, "each arity", 1) for name, arity in pairs}


def _can_reach(count: int, arities: Iterable[int]) -> bool:
    """Whether the largest tree, which tests the widest attributes first, has `count` nodes."""
    levels = accumulate(sorted(arities, reverse=True), mul, initial=1)
    return any(nodes >= count for nodes in accumulate(levels))


def _split_positions(tree: Any) -> list[int]:
    return [i for i, node in enumerate(preorder(tree)) if isinstance(node, Split)]
