"""The shortest formula in disjunctive normal form that fits: a set cover by prime implicants."""

import math
from dataclasses import dataclass
from functools import cache
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..._support.budget import Budget
from ..._support.checks import Array
from ...algorithms.set_cover import set_cover
from ...codes.core.choices import one_of
from ...codes.core.code import Code, Steps
from ...codes.core.language import language
from ...languages.terms import Formula, Literal, dnf
from .examples import Examples
from .greedy_trees import BRANCH, COLUMN, CUT, LABEL, PARENT, START, STOP
from .hypothesis_class import Fit, Goal
from .primes import Condition, Conditions, Implicants, TooManyPrimes, as_indexes, literal_sets
from .trees import Trees, greedy_tree, tree_prices

#: The most terms that the set cover chooses from, and the most (term, input) pairs.
MAX_TERMS = 100_000
MAX_INCIDENCE = 10_000_000
#: The most classes times inputs. Each class keeps a few bytes for every input.
MAX_CLASS_CELLS = 200_000_000
_GREEDY_TREES = 16
#: The operations on sets that widening a term takes, for each of its literals.
_WIDENING_OPERATIONS = 10
#: Whatever the budget, terms are widened until they times the inputs come to this.
_UNHURRIED_PAIRS = 20_000_000


@dataclass(frozen=True)
class Formulas:
    """A formula for each class. That of the `default` class is empty.

    A row gets the first class whose formula is true of it, or else the default.
    """

    formulas: tuple[Formula, ...]
    default: int

    def __call__(self, row: Any) -> int:
        return next((c for c, formula in enumerate(self.formulas) if formula(row)), self.default)


class _Term(NamedTuple):
    label: int
    literals: Conditions
    inputs: Array


class NormalForms(Trees):
    """DNF for the positive class or, with more than two, for every class but the largest."""

    noun = "formula"
    unit = ("term", "terms")

    def search(self, examples: Examples, goal: Goal) -> Fit:
        if (k := examples.labels.n_classes) * examples.n_inputs > MAX_CLASS_CELLS:
            raise ValueError(
                f"y has {k:,} classes on {examples.n_inputs:,} inputs, and formulas support a "
                f'product of at most {MAX_CLASS_CELLS:,}; use hypotheses="tree"'
            )
        search = _Search(examples, goal)
        # The rest of the budget is for improving the cover or, if it is huge, for writing it out.
        cover, bound = search.from_tree(0, goal.budget.part(0.6)), 0.0
        if cover:
            cover, bound = search.improve(cover, goal.budget)
        return search.result(cover, bound)


class _Search:
    def __init__(self, examples: Examples, goal: Goal) -> None:
        self._examples, self._goal = examples, goal
        self._default = examples.default_class(goal.positive)
        self._wanted = ~examples.allows(self._default)
        self._labels = np.where(self._wanted, examples.majority, self._default)
        self._implicants = {}
        holders = literal_sets(examples)
        for label in range(examples.labels.n_classes):
            allowed = examples.allows(label)
            if (wanted := allowed & self._wanted).any():
                self._implicants[label] = Implicants(examples, holders, wanted, ~allowed)
        options = np.where(examples.ordered, 2 * (examples.arities - 1), examples.arities)
        self._literal_bits = (1 + np.log2(len(options) * options)).tolist()

    def from_tree(self, seed: int, budget: Budget) -> list[_Term]:
        """A cover from the leaves of a greedy tree, widened for as long as the budget lasts."""
        examples = self._examples
        grown = greedy_tree(examples, self._labels, tree_prices(examples), budget, seed)
        nodes, ordered = grown.nodes, examples.ordered.tolist()
        paths: list[Conditions] = [()]
        parents, branches = nodes[1:, [PARENT, BRANCH]].T.tolist()
        tests = nodes[parents][:, [COLUMN, CUT]].T.tolist()
        for parent, branch, j, cut in zip(parents, branches, *tests, strict=True):
            last = (j, ("<=", ">")[branch], cut) if ordered[j] else (j, "==", branch)
            paths.append((*paths[parent], last))
        leaves = np.flatnonzero((nodes[:, COLUMN] < 0) & (nodes[:, LABEL] != self._default))
        starts, stops = nodes[leaves, START], nodes[leaves, STOP]
        leaves = leaves[np.lexsort((grown.rows[starts], starts - stops))]
        fields = nodes[leaves][:, [LABEL, START, STOP]].T.tolist()
        cover, covered = list[_Term](), np.zeros(examples.n_inputs, bool)
        patience = _UNHURRIED_PAIRS // examples.n_inputs
        for leaf, label, start, stop in zip(leaves.tolist(), *fields, strict=True):
            literals, inputs = paths[leaf], grown.rows[start:stop]
            if covered[inputs[0]] and covered[inputs].all():
                continue
            if len(cover) < patience or budget.allows():
                implicants = self._implicants[label]
                budget.spend(implicants.steps * _WIDENING_OPERATIONS * len(literals))
                literals, held = implicants.widen(literals)
                covered[inputs := as_indexes(held)] = True
            cover.append(_Term(label, literals, inputs))
        return cover

    def improve(self, cover: list[_Term], budget: Budget) -> tuple[list[_Term], float]:
        """A cover that costs no more, and a lower bound on the cost of any."""
        bound = 0.0
        try:
            pool, complete = cover + self._primes(budget.part(0.4)), True
        except TooManyPrimes:
            pool, complete = list(cover), False
            bound, restarts = self._bound(budget.part(0.2)), budget.part(0.4)
            for seed in range(1, _GREEDY_TREES):
                if bound < sum(map(self._cost, cover)) - 1e-6 and restarts.allows():
                    pool += self.from_tree(seed, restarts)
        sizes = [len(term.inputs) for term in pool]
        if not (len(pool) > len(cover) or budget.allows()) or sum(sizes) > 2 * MAX_INCIDENCE:
            return cover, bound
        held = np.concatenate([term.inputs for term in pool])
        entries = (np.ones(len(held), bool), held, np.cumsum([0, *sizes]))
        incidence = sparse.csc_array(entries, shape=(len(self._wanted), len(pool))).tocsr()
        costs = np.array([self._cost(term) for term in pool])
        found = set_cover(
            incidence[self._wanted], costs, budget=budget, start=np.arange(len(cover))
        )
        return [pool[i] for i in found.chosen], found.lower_bound if complete else bound

    def result(self, cover: list[_Term], bound: float) -> Fit:
        examples, k = self._examples, self._examples.labels.n_classes

        @cache
        def literal(condition: Condition) -> Literal:
            j, relation, index = condition
            column = examples.columns[j]
            value = index if relation == "==" else float(column.values[index])
            return Literal(column.attribute, value, relation)

        terms: list[list[tuple[Literal, ...]]] = [[] for _ in range(k)]
        predictions = np.full(examples.n_inputs, self._default)
        for term in sorted(cover, key=lambda term: (-term.label, -len(term.inputs))):
            terms[term.label].append(tuple(map(literal, sorted(term.literals, key=itemgetter(0)))))
            predictions[term.inputs] = term.label
        formulas = tuple(Formula(tuple(found)) for found in terms)
        code: Code[Any] = dnf(examples.tests())
        hypothesis: Any = formulas[(self._default + 1) % k]
        fixed = 1.0  # the flag that ends the formula
        if k > 2:
            code, hypothesis = formulas_by_class(code, k), Formulas(formulas, self._default)
            fixed = math.log2(k) + k - 1
        conditions = chain.from_iterable(term.literals for term in cover)
        uses = np.bincount(np.fromiter(map(itemgetter(0), conditions), np.intp))
        bits = fixed + 2 * len(cover) + math.fsum(uses * self._literal_bits[: len(uses)])
        bound += 0 if self._goal.by_size else fixed
        by_row, tested = predictions[examples.inputs], np.flatnonzero(uses).tolist()
        return Fit(code, hypothesis, bits, len(cover), bound, by_row, tested)

    def _primes(self, budget: Budget) -> list[_Term]:
        terms, pairs = [], 0
        for label, implicants in self._implicants.items():
            for literals, held in implicants.primes(budget):
                terms.append(_Term(label, literals, as_indexes(held)))
                pairs += len(terms[-1].inputs)
                if len(terms) > MAX_TERMS or pairs > MAX_INCIDENCE:
                    raise TooManyPrimes
        return terms

    def _bound(self, budget: Budget) -> float:
        """A bound from inputs that each need a term of their own."""
        examples, count = self._examples, 0
        votes = examples.votes
        settled = np.bincount(votes.inputs[votes.winning]) == 1
        for label, implicants in self._implicants.items():
            if not budget.allows():
                break
            count += implicants.apart(settled & (self._labels == label), budget)
        cheapest = min(np.compress(examples.arities > 1, self._literal_bits))
        return count * (1.0 if self._goal.by_size else 2 + cheapest * (count > 1))

    def _cost(self, term: _Term) -> float:
        if self._goal.by_size:
            return 1.0
        return 2 + float(sum([self._literal_bits[literal[0]] for literal in term.literals]))


@language
def formulas_by_class(formula: Code[Formula], n_classes: int) -> Steps[Formulas]:
    """The default class, and then the formula of each other class."""
    default = yield one_of(range(n_classes)), "default"
    formulas = [Formula(())] * n_classes
    for c in range(n_classes):
        if c != default:
            formulas[c] = yield formula, lambda whole: whole.formulas[c]  # noqa: B023
    return Formulas(tuple(formulas), default)
