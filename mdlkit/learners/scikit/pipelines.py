"""Pipelines: what their steps learned from the labels, and then the final model.

A step that never reads the labels is free: it is a function of X, the seed and the choice of
training rows, so a receiver can fit it too. A step says so with ``label_free = True``.
"""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.feature_selection import SelectorMixin, VarianceThreshold
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.utils import get_tags

from ..._support.targets import Target
from ...codes.code import Code
from ...codes.combinators import record, repeat
from ...codes.integers import elias_omega
from ..description import Description, some_of
from ..discretizer import Discretizer
from ..pricing import describe, no_code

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


def describe_pipeline(model: Pipeline, X: Any, target: Target) -> Description:
    """The final model is in the code that the receiver builds once it has read the steps."""
    codes, learned = {}, {}
    for name, step in model.steps[:-1]:
        if step is None or step == "passthrough":
            continue
        before, X = X, step.transform(deepcopy(X))  # a step may write to its input
        parts = list(_parts(step, fitted=True))
        if not all(map(_is_known, parts)):
            _check_label_free(step, before, X)
            continue
        for i, (code, value) in enumerate(filter(None, map(_learned, parts))):
            codes[f"{name}[{i}]"], learned[f"{name}[{i}]"] = code, value
    # This X is new at each call. A target of its own lets go of what is worked out from it.
    final = describe(model.steps[-1][1], X, replace(target))
    if not codes:
        return final
    steps = record(dict, **codes)
    return Description(
        record(dict, steps=steps, model=final.code),
        lambda: {"steps": learned, "model": final.hypothesis},
        lambda sent: final.apply(sent["model"]),
        (steps.codelength(learned) + final.bits, final.predictions),
    )


def check_step(step: Any) -> None:
    """Refuse a step that is known to read the labels and has no code."""
    for part in _parts(step, fitted=False):
        if not _is_known(part) and _needs_labels(part):
            raise no_code(f"a pipeline with {type(part).__name__}, which learns from the labels")


def _parts(step: Any, *, fitted: bool) -> Iterator[Any]:
    """The plain transformers in a step."""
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
            yield step
    for _, part, *_ in inner:
        yield from _parts(part, fitted=fitted)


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
