"""A hypothesis as the tree of the steps that spell it, so that one part can be changed.

A generator cannot be copied, but it can be run again. After a change, only the generators above
it are run, and every other part is kept as long as its code stays the same.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from ...codes.core.code import Code
from ...codes.core.walk import take_apart
from ...languages.grammars.expression import Expression
from ...languages.grammars.grammar import Nonterminal

#: The leaves of a derivation: the first slot of each option, and each number as it is. Unlike a
#: hypothesis, it can always go to another process.
Spelling: TypeAlias = tuple[Any, ...]


@dataclass(slots=True, eq=False)
class Node:
    """One step of a derivation, with the steps below it. A leaf is a choice or a whole number.

    Attributes
    ----------
    code, value, bits
    key : int
        A hash of the choices below, the same in every process. It ignores real constants.
    size : int
        The number of nodes, this one included.
    reals : int
        The number of real constants.
    children, parts : sequence
        The node of each step, and the part that the language named for it.
    """

    code: Any
    value: Any
    bits: float
    key: int
    size: int = 1
    reals: int = 0
    children: Sequence["Node"] = ()
    parts: Sequence[Any] = ()


#: The way down to a node: each ancestor, from the root on, with the index of the next.
Path: TypeAlias = list[tuple[Node, int]]


def is_leaf(code: Any) -> bool:
    """Whether a code's value is changed as a whole."""
    return code._is_choice or getattr(code, "_is_number", False)


def option_at(choice: Any, slot: int) -> Node:
    """The leaf for the option that owns a slot."""
    value, start, stop = choice.find(slot)
    return Node(choice, value, math.log2(choice.total) - math.log2(stop - start), start)


def leaf_of(code: Any, value: Any) -> Node:
    """The leaf for a value; ValueError if the code lacks it."""
    value = code._member(value)
    if code._is_choice:
        return Node(code, value, code._cost(value), code.span(value)[0])
    bits = code._cost(value) if code._has_cost else code.codelength(value)
    if isinstance(value, float):
        return Node(code, value, bits, 0, 1, 1)
    return Node(code, value, bits, 2 * abs(value) + (value < 0))


def run(code: Any, supply: Callable[[Any, Any], Node]) -> Node:
    """Run a language once. ``supply(code, part)`` gives the node of each of its steps."""
    send = code._steps().send
    children: list[Node] = []
    parts: list[Any] = []
    bits, key, size, reals, reply = 0.0, 0, 1, 0, None
    while True:
        try:
            inner, part = send(reply)
        except StopIteration as done:
            return Node(code, done.value, bits, key, size, reals, children, parts)
        children.append(child := supply(inner, part))
        parts.append(part)
        key ^= hash((len(parts), child.key))
        bits += child.bits
        size += child.size
        reals += child.reals
        reply = child.value


def replaced(parent: Node, index: int, new: Node) -> Node | None:
    """The parent with another child at `index`; None if that changes any later step.

    Every edit calls this for each of its ancestors, so it only adds up what has changed.
    """
    value: Any
    children = list(parent.children)
    old, children[index] = children[index], new
    if index and type(parent.code) is Nonterminal:  # context-free: no later step can change
        value = Expression(children[0].value, tuple([child.value for child in children[1:]]))
    elif index and old.value is parent.value and hasattr(parent.code, "_is_union"):
        value = new.value
    else:
        send, i = parent.code._steps().send, 0
        try:
            code = send(None)[0]
            for child in children:
                if i > index and code is not child.code and code != child.code:
                    return None
                i += 1
                code = send(child.value)[0]
            return None
        except StopIteration as done:
            if i < len(children):
                return None
            value = done.value
    return Node(
        parent.code,
        value,
        parent.bits + (new.bits - old.bits),
        parent.key ^ hash((index + 1, old.key)) ^ hash((index + 1, new.key)),
        parent.size + new.size - old.size,
        parent.reals + new.reals - old.reals,
        children,
        parent.parts,
    )


def leaves(node: Node) -> Iterator[Node]:
    """The leaves below a node, in the order of the message."""
    stack = [node]
    while stack:
        if is_leaf((node := stack.pop()).code):
            yield node
        stack += reversed(node.children)


def spelling(node: Node) -> Spelling:
    """What `restore` needs to make the node again."""
    return tuple(leaf.key if leaf.code._is_choice else leaf.value for leaf in leaves(node))


def spell(code: Code[Any], value: Any) -> Spelling:
    """The spelling of a value."""
    steps = take_apart(code, value, "_is_number", None)
    return tuple(leaf.span(x)[0] if leaf._is_choice else x for leaf, x, _, _ in steps)


def restore(code: Code[Any], spelled: Iterable[Any]) -> Node:
    """The derivation with that spelling."""
    ahead = iter(spelled)

    def supply(code: Any, _: Any) -> Node:
        if is_leaf(code):
            return (option_at if code._is_choice else leaf_of)(code, next(ahead))
        return run(code, supply)

    return supply(code, None)
