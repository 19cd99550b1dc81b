"""Pipelines: what their steps learned from the labels, and then the final model.

A step that never reads the labels is free: it is a function of X, the seed and the choice of
training rows, so a receiver can fit it too. A step says so with ``label_free = True``.
"""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.compose import ColumnTransformer
from sklearn.feature_selection import SelectorMixin, VarianceThreshold
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.utils import get_tags

from ....codes.core.code import Code, Steps
from ....codes.core.combinators import record, repeat
from ....codes.core.compare import difference
from ....codes.core.language import language, reject
from ....codes.integers.classic import elias_omega
from ....data.targets import Target
from ...trees.bins import MAX_BINS
from ...trees.discretizer import Discretizer
from ..description import Describer, Description, no_code, some_of

#: The packages whose transformers read the labels only if their tags say that they need them.
_UNSUPERVISED = (
    "sklearn.cluster.",
    "sklearn.decomposition.",
    "sklearn.feature_extraction.",
    "sklearn.impute.",
    "sklearn.kernel_approximation",
    "sklearn.manifold.",
    "sklearn.preprocessing.",
    "sklearn.random_projection",
)


def describe_pipeline(describe: Describer, model: Pipeline, X: Any, target: Target) -> Description:
    """What the first step took from the labels, and then the rest, on that step's output."""
    (name, step), *rest = model.steps
    if not rest:
        # This X is new at each call. A target of its own lets go of what is worked out from it.
        return describe(step, X, replace(target))
    parts = dict(_parts(name, step, fitted=True))
    # A step may write to its input.
    output = step.transform(deepcopy(X)) if hasattr(step, "transform") else X
    if not all(map(_is_known, parts.values())):
        _check_label_free(step, X, output)
        parts = {}
    own = describe_pipeline(describe, Pipeline(rest), output, target)
    lessons = {path: lesson for path, part in parts.items() if (lesson := _learned(part))}
    if not lessons:
        return own
    first = record(dict, **{path: code for path, (code, _) in lessons.items()})
    learned = {path: value for path, (_, value) in lessons.items()}

    def following(sent: dict[str, Any]) -> Description:
        """The rest, as a receiver who has read `sent` rebuilds it."""
        if not difference(learned, sent):
            return own
        told = clone(model).set_params(**{p: _Told(clone(parts[p]), sent[p]) for p in sent})
        told.fit(deepcopy(X), target.values())
        return describe_pipeline(describe, told[1:], told[0].transform(deepcopy(X)), target)

    @language
    def pipeline() -> Steps[dict[str, Any]]:
        sent = yield first, "step"
        return {"step": sent, "rest": (yield following(sent).code, "rest")}

    return Description(
        pipeline(),
        lambda: {"step": learned, "rest": own.hypothesis},
        lambda sent: following(sent["step"]).apply(sent["rest"]),
        (first.codelength(learned) + own.bits, own.predictions),
    )


def check_step(name: str, step: Any) -> None:
    """Refuse a step that is known to read the labels and has no code."""
    for _, part in _parts(name, step, fitted=False):
        if not _is_known(part) and _needs_labels(part):
            raise no_code(f"a pipeline with {type(part).__name__}, which learns from the labels")


class _Told(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A transformer in which what it would take from the labels is replaced by `learned`."""

    def __init__(self, part: Any, learned: Any) -> None:
        self.part, self.learned = part, learned

    def fit(self, X: Any, y: Any) -> Self:
        part = self.part_ = clone(self.part).fit(X, y)
        if not isinstance(part, Discretizer):
            kept = np.isin(np.arange(part.n_features_in_), self.learned)
            part.get_support = lambda: kept  # a selector transforms by what this returns
        elif max(self.learned, default=0) > MAX_BINS:
            reject("too many bins")
        else:
            part._binning.sizes[part._binning.binned] = self.learned
        return self

    def transform(self, X: Any) -> Any:
        return self.part_.transform(X)


def _parts(path: str, step: Any, *, fitted: bool) -> Iterator[tuple[str, Any]]:
    """The plain transformers in a step, each with its name for `set_params`."""
    if isinstance(step, Pipeline):
        inner = step.steps
    elif isinstance(step, FeatureUnion):
        inner = step.transformer_list
    elif isinstance(step, ColumnTransformer) and fitted:
        # One that got no columns stays unfitted.
        used = {name for name, out in step.output_indices_.items() if out.stop > out.start}
        inner = [entry for entry in step.transformers_ if entry[0] in used]
    elif isinstance(step, ColumnTransformer):
        inner = [*step.transformers, ("remainder", step.remainder)]
    else:
        inner = []
        if step is not None and not isinstance(step, str):
            yield path, step
    for name, part, *_ in inner:
        yield from _parts(f"{path}__{name}", part, fitted=fitted)


def _needs_labels(part: Any) -> bool:
    return hasattr(part, "__sklearn_tags__") and get_tags(part).target_tags.required


def _is_known(part: Any) -> bool:
    """Whether all that `part` takes from the labels is in `_learned`."""
    unsupervised = type(part).__module__.startswith(_UNSUPERVISED) and not _needs_labels(part)
    declared = getattr(part, "label_free", False) is True
    return unsupervised or declared or isinstance(part, Discretizer | SelectorMixin)


def _learned(part: Any) -> tuple[Code[Any], Any] | None:
    """What a fitted transformer took from the labels, with its code."""
    if isinstance(part, Discretizer):  # its ranges and categories come from X alone
        bins = [len(edges) - 1 for edges in part.bin_edges_ if edges is not None]
        return repeat(elias_omega(), len(bins)), bins
    if isinstance(part, SelectorMixin) and not isinstance(part, VarianceThreshold):
        return some_of(len(kept := part.get_support())), np.flatnonzero(kept)
    return None


def _check_label_free(step: Any, X: Any, output: Any) -> None:
    """Refuse an unknown step unless a receiver, fitting it on X alone, gets the same output."""
    refusal = no_code(
        f"a pipeline with {type(step).__name__}: fitted on X alone, that step does not give the "
        "same output, so it may have learned from the labels"
    )
    try:
        again = clone(step).fit(deepcopy(X), None).transform(deepcopy(X))
        np.testing.assert_equal(*(_comparable(Z) for Z in (again, output)))
    except Exception as error:  # whatever a stranger's transformer raises without its labels
        raise refusal from error


def _comparable(Z: Any) -> Any:
    return (Z.tocoo().coords, Z.tocoo().data) if sparse.issparse(Z) else np.asarray(Z)
