"""Esposito's covering algorithm as a classifier."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ..._support.budget import Budget
from ..._support.checks import Array, among
from ...data.table import Table
from ...data.targets import Labels
from ...languages.spheres import Cover, sphere_cover
from ..base import TableClassifier
from ..pricing.description import Description
from .covering import (
    as_cover,
    chosen_rows,
    classify,
    cover_classes,
    smallest_covers,
    uncovered_class,
)
from .plot import plot_cover
from .space import Space

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class SphereCover(TableClassifier):
    """Cover a class with open balls: the greedy covering algorithm (GCA), or the fewest balls.

    Each row of the class offers a ball that reaches to the nearest row of another class. GCA
    keeps taking the ball that holds most uncovered rows, the lowest row on a tie (Esposito,
    2.1). With more than two classes, every class but the largest is covered. A point takes the
    class of the smallest ball that holds it, and otherwise the class left uncovered.

    Parameters
    ----------
    metric : {"euclidean", "manhattan", "hamming"}
        Two different categories are 1 apart. A missing number stands at its column's median,
        and 1 further from any number that is present.
    method : {"greedy", "optimal"}
        "optimal" seeks the fewest of the same balls, by integer programming.
    positive : label, optional
        Which of two classes to cover; by default the last in sort order.
    scale : bool
        Whether to double each numeric column until it spans over half of the widest one.
        Categories are then that width apart.
    time_limit : float
        The seconds that "optimal" may spend on improving the greedy cover.

    Attributes
    ----------
    n_spheres_ : int
    center_indices_ : ndarray
        The training row at each centre; for "greedy", class by class in the order taken.
    centers_ : ndarray, (spheres, columns)
        Those rows, with categories as their indexes in sort order.
    radii_, sphere_classes_ : ndarray
    default_class_ : label
    lower_bound_ : int
        No cover by these balls has fewer.
    optimal_ : bool
        Whether the cover is proven to be the smallest.
    timed_out_ : bool
        Whether the clock ended the search, so that another run may give another cover.
    n_conflicts_ : int
        The distinct rows that no ball can hold, as they also occur with another label.
    hypothesis_ : Cover
        The model in the `sphere_cover` language.

    Examples
    --------
    >>> X = [[0], [1], [2], [3], [4], [5], [6]]
    >>> model = SphereCover().fit(X, [0, 1, 1, 1, 0, 0, 1])
    >>> model.center_indices_, model.radii_, model.predict([[0.5], [4.5]])
    (array([2, 6]), array([2., 1.]), array([1, 0]))
    >>> round(model.codelength(), 2)
    13.56
    """

    def __init__(
        self,
        metric: str = "euclidean",
        *,
        method: str = "greedy",
        positive: Any = None,
        scale: bool = False,
        time_limit: float = 10.0,
    ) -> None:
        self.metric = metric
        self.method = method
        self.positive = positive
        self.scale = scale
        self.time_limit = time_limit

    def _fit(self, table: Table, labels: Labels) -> None:
        among(self.method, "method", ("greedy", "optimal"))
        self._default = uncovered_class(labels, self.positive)
        self._space = space = Space.of(table, self.metric, self.scale)
        points = space.points(table)
        covers = cover_classes(space, points, labels.codes, self._default)
        budget = Budget.lasting(self.time_limit)
        if self.method == "optimal":
            covers = smallest_covers(space, covers, budget)

        self.center_indices_, self._boundaries = chosen_rows(covers)
        self._rows = len(table)
        self._labels = labels.codes[self.center_indices_]
        self._centers = points[self.center_indices_]
        self._reaches = space.reaches(self._centers, points[self._boundaries])
        self.n_spheres_ = len(self.center_indices_)
        self.centers_ = table.values[self.center_indices_]
        self.radii_ = space.distances(self._reaches)
        self.sphere_classes_ = self.classes_[self._labels]
        self.default_class_ = self.classes_[self._default]
        self.lower_bound_ = sum(balls.lower_bound for balls in covers)
        self.optimal_ = self.lower_bound_ == self.n_spheres_
        self.timed_out_ = budget.timed_out
        self.n_conflicts_ = sum(balls.conflicts for balls in covers)

    def _predict(self, table: Table) -> Array:
        points = self._space.points(table)
        return classify(
            self._space, points, self._centers, self._reaches, self._labels, self._default
        )

    @property
    def hypothesis_(self) -> Cover:
        self._check_fitted()
        return as_cover(self.center_indices_, self._boundaries, self._labels, self._default)

    def codelength(self) -> float:
        """The bits that send the spheres to a receiver who has the training rows."""
        hypothesis = self.hypothesis_
        return sphere_cover(self._rows, len(self.classes_)).codelength(hypothesis)

    def plot(self, X: Any = None, y: Any = None, ax: "Axes | None" = None) -> "Axes":
        """Draw the spheres of a model of one or two numeric columns, over the rows `X`, `y`."""
        self._check_fitted()
        return plot_cover(self, None if X is None else self._read_new(X), y, ax)

    def _describe(self, table: Table) -> Description:
        space = Space.of(table, self.metric, self.scale)
        points = space.points(table)

        def write() -> Cover:
            if len(table) == self._rows:
                centers = points[self.center_indices_]
                reaches = space.reaches(centers, points[self._boundaries])
                if np.array_equal(centers, self._centers) and (reaches == self._reaches).all():
                    return self.hypothesis_
            # The centres are not these rows: send spheres that predict the same for them.
            predictions = self._predict(table)
            default = self._default if self._default in predictions else int(predictions[0])
            rows, boundaries = chosen_rows(cover_classes(space, points, predictions, default))
            return as_cover(rows, boundaries, predictions[rows], default)

        def apply(cover: Cover) -> Array:
            fields = [(sphere.center, sphere.boundary, sphere.label) for sphere in cover.spheres]
            rows, boundaries, labels = np.array(fields, int).reshape(-1, 3).T
            reaches = space.reaches(points[rows], points[boundaries])
            return classify(space, points, points[rows], reaches, labels, cover.default)

        return Description(sphere_cover(len(table), len(self.classes_)), write, apply)
