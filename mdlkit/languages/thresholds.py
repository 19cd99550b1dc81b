"""Binary trees that compare a numeric attribute with a threshold at each split."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from .._support.checks import show, whole
from ..codes.core.choices import flag, one_of
from ..codes.core.code import Code, Steps
from ..codes.core.combinators import repeat
from ..codes.core.language import itself, language, named
from .trees import Split, Tree, is_split

Test: TypeAlias = Code[Any] | Iterable[float] | int


@dataclass(frozen=True)
class Threshold(Tree):
    """A split: rows with ``row[attribute] <= threshold`` go to `low`, and the others to `high`.

    Missing values go low if `missing_low`.
    """

    attribute: Hashable
    threshold: float
    low: Any
    high: Any
    missing_low: bool = False

    @property
    def children(self) -> tuple[Any, ...]:  # type: ignore[override]
        return self.low, self.high

    def branch(self, cell: Any) -> Any:
        return cell > self.threshold if self.missing_low else (cell <= self.threshold) ^ True


leaf_class = named("class", itself)


def threshold_tree(
    attributes: Mapping[Any, Test] | Sequence[Test],
    n_classes: int = 2,
    *,
    missing: bool = False,
) -> Code[Any]:
    """A flag for each node; then a split's attribute and threshold, or a leaf's class.

    Parameters
    ----------
    attributes : mapping or sequence
        For each attribute, by name or position: its possible thresholds, or a code for them such
        as `real`. An integer is the arity of a categorical attribute, which a `Split` tests.
    n_classes : int
    missing : bool
        Whether each split spends a bit on `Threshold.missing_low`.

    Examples
    --------
    >>> code = threshold_tree({"age": range(128), "dose": [0.5, 1.5]})
    >>> tree = Threshold("age", 64, 0, Threshold("dose", 1.5, 0, 1))
    >>> code.codelength(tree), tree({"age": 70, "dose": 2.0})
    (18.0, 1)
    """
    if isinstance(attributes, str) or not isinstance(attributes, Iterable):
        raise TypeError(f"attributes must be a mapping or a sequence, not {show(attributes)}")
    tests = {
        name: test
        if isinstance(test, Code)
        else one_of(test)
        if isinstance(test, Iterable)
        else whole(test, f"the arity of {show(name)}", 1)
        for name, test in (
            attributes.items() if hasattr(attributes, "items") else enumerate(attributes)
        )
    }
    classes = one_of(range(whole(n_classes, "n_classes", 1)))
    return _threshold_tree(one_of(tests), tests, classes, missing) if tests else classes


@language
def _threshold_tree(
    names: Code[Any], tests: Mapping[Any, Code[Any] | int], classes: Code[int], missing: bool
) -> Steps[Any]:
    if not (yield flag(), is_split):
        return (yield classes, leaf_class)
    attribute = yield names, "attribute"
    subtree = _threshold_tree(names, tests, classes, missing)
    if isinstance(test := tests[attribute], int):
        return Split(attribute, tuple((yield repeat(subtree, test), "children")))
    threshold = yield test, "threshold"
    missing_low = missing and (yield flag(), "missing_low")
    low, high = (yield subtree, "low"), (yield subtree, "high")
    return Threshold(attribute, threshold, low, high, missing_low)
