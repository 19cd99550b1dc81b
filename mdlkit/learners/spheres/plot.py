"""Drawing a sphere cover."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ..._support.plot import axes, legend_beside, literal
from ..._support.report import counted
from ...data.table import Table
from ...data.targets import as_labels

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_POINTS = 20_000
_MOST_NAMED = 12


def plot_cover(model: Any, table: Table | None, y: Any, ax: "Axes | None") -> "Axes":
    """The spheres of a fitted `SphereCover`, coloured by class, over rows and their labels."""
    names, space = model._header.names, model._space
    if len(space.caps) > 2 or np.isfinite(space.caps).any():
        raise ValueError(
            "only a Euclidean or Manhattan cover of one or two numeric columns, "
            "with no missing values, can be drawn"
        )
    ax = axes(ax, (6.6, 5.4))
    from matplotlib.collections import PolyCollection

    classes = model.classes_.tolist()
    covered = [label for label in classes if label != model.default_class_]
    palette = [f"C{i}" for i in range(10) if i != 7]  # C7 is grey, the uncovered class's colour
    colors = {label: palette[i % len(palette)] for i, label in enumerate(covered)}

    def plane(values: Any) -> Any:
        return np.pad(values, ((0, 0), (0, 2 - len(names))))

    angles = np.linspace(0, 2 * np.pi, 96 if space.squared else 4, endpoint=False)
    stretch = np.resize(np.ldexp(space.unit, space.shifts), 2)
    outline = np.column_stack([np.cos(angles), np.sin(angles)]) / stretch
    centers = plane(model.centers_)
    shapes = centers[:, None] + model.radii_[:, None, None] * outline
    fills = [colors[label] for label in model.sphere_classes_.tolist()]
    ax.add_collection(PolyCollection(list(shapes), facecolors=fills, alpha=0.13, linewidths=0))
    ax.add_collection(
        PolyCollection(list(shapes), facecolors="none", edgecolors=fills, linewidths=0.7)
    )
    if table is not None:
        shown = np.random.default_rng(0).permutation(len(table))[:_MOST_POINTS]
        points = plane(table.values[shown])
        if y is None:
            found, codes = classes, model._predict(table[shown])
        else:
            labels = as_labels(y, len(table))
            found, codes = labels.classes.tolist(), labels.codes[shown]
        size = float(np.clip(5000 / len(points), 1, 14))
        for code, label in enumerate(found):
            name = literal(label) if len(found) <= _MOST_NAMED else None
            across, up = points[codes == code].T
            ax.scatter(across, up, size, color=colors.get(label, "0.6"), lw=0, label=name)
    size = float(np.clip(1500 / max(len(centers), 1), 4, 36))
    ax.scatter(centers[:, 0], centers[:, 1], size, "black", marker="+", lw=0.8, label="centre")
    ax.autoscale_view()
    ax.set_aspect(stretch[1] / stretch[0])
    ax.set_xlabel(literal(names[0]))
    if len(names) == 2:
        ax.set_ylabel(literal(names[1]))
    else:
        ax.set_yticks([])
    proof = ", the fewest possible" if model.optimal_ else ""
    ax.set_title(f"A cover by {counted(model.n_spheres_, 'sphere')}{proof}")
    legend_beside(ax)
    return ax
