"""Perceptron trees: decision trees whose leaves may be linear threshold units."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from .._support.checks import Array, whole
from ..codes.core.choices import flag, one_of
from ..codes.core.code import Steps
from ..codes.core.combinators import repeat
from ..codes.core.language import language, named, reject
from ..codes.counting.enumerative import subset
from ..codes.integers.classic import elias_omega
from ..codes.integers.numbers import from_zero
from .trees import Arities, by_attribute, enumerated_tree, flagged_tree


@dataclass(frozen=True)
class Perceptron:
    """A leaf that chooses between two classes by the sign of a weighted sum.

    Each value of an attribute is an input: +1 if the row has that value, and -1 if not. An
    attribute with two values has one input, for its second value, and a constant one has none.

    Attributes
    ----------
    bias : int
    weights : mapping
        For each attribute not tested above the leaf, a tuple with an integer for each input.
    classes : (int, int)
        In rising order. A sum above 0 gives the second.

    Examples
    --------
    >>> both = Perceptron(-1, {"a": (1,), "b": (1,)})
    >>> both.predict({"a": 1, "b": 1}), both.predict({"a": 1, "b": 0})
    (1, 0)
    """

    bias: int
    weights: Mapping[Any, tuple[int, ...]]
    classes: tuple[int, ...] = (0, 1)

    def predict(self, row: Any) -> int:
        """The class of a row, where ``row[attribute]`` is the index of a value."""
        total = self.bias
        for attribute, weights in self.weights.items():
            by_value = weights if len(weights) > 1 else (0, *weights)
            total += 2 * by_value[row[attribute]] - sum(weights)
        return self.classes[int(total > 0)]

    __call__ = predict


@language
def perceptron_tree(arities: Arities, n_classes: int = 2, additive: bool = False) -> Steps[Any]:
    """Saxena's code for perceptron trees (4.1.2).

    It is `decision_tree` with one more kind of leaf, a `Perceptron`. That names its two
    classes, which is free when there are only two. Then each weight, the bias first, takes a
    bit for its sign and Elias omega for its magnitude plus one. With `additive`, the splits
    are sent as by `additive_tree`.

    Examples
    --------
    >>> from mdlkit.languages import Split
    >>> code = perceptron_tree({"a": 2, "b": 2, "c": 2})
    >>> tree = Split("c", (0, Perceptron(-1, {"a": (1,), "b": (1,)})))
    >>> round(code.codelength(tree), 3), code.decode(code.encode(tree)) == tree
    (24.34, True)
    """
    arities, n_classes = by_attribute(arities), whole(n_classes, "n_classes", 1)
    tree = flagged_tree if additive else enumerated_tree
    return (yield from tree(arities, lambda left: _leaf(arities, left, n_classes)))


def count_inputs(arity: Any) -> Any:
    """The inputs of an attribute with that many values, or of each in an array."""
    return arity - ((arity == 1) | (arity == 2))


def weights_bits(weights: Array, count: int) -> float:
    """The length of `count` weights: these, and zeros for the rest."""
    digits = np.bincount(np.frexp(np.abs(weights.ravel()) + 1)[1], minlength=2)
    digits[1] += count - weights.size
    return float(sum(n * _weight_bits(d) for d, n in enumerate(digits.tolist()) if n))


@cache
def _weight_bits(digits: int) -> float:
    # Omega's length depends only on the number of binary digits.
    return _weight().codelength(2 ** (digits - 1) - 1)


@language
def _leaf(arities: Mapping[Any, int], untested: tuple[Any, ...], n_classes: int) -> Steps[Any]:
    kinds = one_of([*range(n_classes), "perceptron"])
    kind = yield kinds, named("kind", lambda x: "perceptron" if isinstance(x, Perceptron) else x)
    if kind != "perceptron":
        return kind
    if n_classes < 2:
        reject("a perceptron needs two classes")
    classes = yield subset(n_classes, 2), "classes"
    bias = yield _weight(), "bias"
    weights = yield _weights({a: count_inputs(arities[a]) for a in untested}), "weights"
    return Perceptron(bias, weights, tuple(map(int, classes)))


@language
def _weights(inputs: Mapping[Any, int]) -> Steps[dict[Any, tuple[int, ...]]]:
    weights = {}
    for attribute, count in inputs.items():
        part = named(f"[{attribute!r}]", lambda given: given[attribute])  # noqa: B023
        weights[attribute] = tuple((yield repeat(_weight(), count), part))
    return weights


@language
def _weight() -> Steps[int]:
    """A sign and a magnitude. Zero pays for a sign too, and so has a second spelling."""
    negative = yield flag(), named("sign", lambda weight: weight < 0)
    magnitude = yield from_zero(elias_omega()), named("magnitude", abs)
    return int(-magnitude if negative else magnitude)
