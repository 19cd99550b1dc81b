"""How far `find_shortest` gets: planted hypotheses, formulas, rule lists, proofs, and its speed.

Usage: python benchmarks/search.py planted BITS SECONDS RUNS [FAMILY...]
       python benchmarks/search.py formulas (mdlkit | gplearn) [NUMBER...]
       python benchmarks/search.py tables FOLDER [NAME...]
       python benchmarks/search.py (shepard | edits | cores)

Each search has one core, and its time is processor time, except in `cores`.
"""

import runpy
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import sympy
from search_problems import FAMILIES, FORMULAS, planted, rule_predictor
from timing import print_table, timed

import mdlkit
from mdlkit import find_shortest, languages, prediction_cost


def within(seconds, code, predict, y, precision=None, rng=0, planted=None):
    """Search with the defaults until the time is up, or the planted total is within 10 bits."""
    start, calls, reached = time.process_time(), 0, False

    def watching(hypothesis):
        nonlocal calls
        calls += 1
        if reached or (not calls % 64 and time.process_time() - start > seconds):
            raise KeyboardInterrupt
        return predict(hypothesis)

    def stopping(hypothesis):
        nonlocal reached
        if (bits := cost(hypothesis)) <= planted[1] + 10:
            reached = bits + code.codelength(hypothesis) <= sum(planted) + 10
        return bits

    cost = prediction_cost(watching, y, precision=precision)
    data_bits = stopping if planted else cost
    result = find_shortest(code, data_bits, time_limit=None, rng=rng, predict=predict)
    return result, time.process_time() - start


def planted_runs(bits, seconds, runs, *families):
    def row(family):
        lengths, outcomes = [], []
        for seed in range(int(runs)):
            code, hypothesis, predict, y = planted(family, int(bits), seed)
            lengths.append(code.codelength(hypothesis))
            parts = lengths[-1], prediction_cost(predict, y)(hypothesis)
            result, taken = within(float(seconds), code, predict, y, rng=seed, planted=parts)
            behind = result.bits - sum(parts)
            outcomes.append(f"{taken:.1f}" if behind <= 10 else f"+{behind:.0f}")
        solved = sum(not outcome.startswith("+") for outcome in outcomes)
        span = f"{min(lengths):.0f} to {max(lengths):.0f}"
        return family, span, f"{solved} of {runs}", " ".join(outcomes)

    header = ["language", "bits", "solved", "seconds, or + bits behind"]
    print_table(header, map(row, families or FAMILIES))


def by_mdlkit(names, X, y, seed):
    precision = 10.0 ** np.floor(np.log10(y.std() / 10**4))
    result, _ = within(
        30, languages.arithmetic(names), lambda h: h(X), y, precision=precision, rng=seed
    )
    return result.hypothesis, result.hypothesis


def by_gplearn(names, X, y, seed):
    from gplearn.functions import make_function
    from gplearn.genetic import SymbolicRegressor

    exp = make_function(
        function=lambda x: np.exp(np.minimum(x, 50)), name="exp", arity=1, wrap=False
    )
    functions = ("add", "sub", "mul", "div", "sqrt", "log", "sin", "cos", exp)
    model = SymbolicRegressor(
        function_set=functions,
        generations=0,
        warm_start=True,
        feature_names=names,
        random_state=seed,
    )
    start = time.process_time()
    while time.process_time() - start < 30:
        model.set_params(generations=model.generations + 1).fit(X, y)
    return model.predict, model


def formulas(method, *numbers):
    def row(number):
        name, text = list(FORMULAS.items())[number]
        names = sorted(map(str, sympy.sympify(text).free_symbols))
        truth, random = sympy.lambdify(names, text), np.random.default_rng([7, number])
        X, wider = (random.uniform(*ends, (200, len(names))) for ends in [(1, 5), (0.5, 8)])
        y = truth(*X.T) + random.normal(0, 0.01 * truth(*X.T).std(), len(X))
        predict, found = {"mdlkit": by_mdlkit, "gplearn": by_gplearn}[method](names, X, y, number)
        error = np.sqrt(np.mean((predict(wider) - truth(*wider.T)) ** 2)) / truth(*wider.T).std()
        return name, text, "yes" if error < 0.01 else "no", f"{error:.2%}", str(found)[:70]

    rows = map(row, map(int, numbers or range(len(FORMULAS))))
    print_table(["law", "formula", "recovered", "error", "found"], rows)


def tables(folder, *names):
    def row(name):
        frame = pd.read_csv(Path(folder) / f"{name}.csv.gz", dtype=str, keep_default_na=False)
        *columns, y = (pd.factorize(frame[column], sort=True)[0] for column in frame)
        code = languages.rule_list([int(c.max()) + 1 for c in columns], int(y.max()) + 1)
        result, _ = within(30, code, rule_predictor(np.column_stack(columns)), y)
        figures = (result.baseline_bits, result.bits, len(result.hypothesis.rules), result.steps)
        return name, *(f"{figure:,.0f}" for figure in figures)

    rows = map(row, names or ("mushroom", "tic_tac_toe", "car"))
    print_table(["table", "labels alone", "bits", "rules", "steps"], rows)


def shepard():
    example = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "shepard.py"))
    X, code = example["OBJECTS"], languages.boolean_formula("abc")

    def row(name):
        y, start = np.isin(np.arange(8), example["TYPES"][name]), time.process_time()
        result = find_shortest(code, lambda h: 0 if (h(X) == y).all() else np.inf, rng=0)
        seconds = f"{time.process_time() - start:.2f}"
        return name, f"{result.bits:.1f}", result.optimal, seconds

    print_table(["type", "bits", "proven", "seconds"], map(row, example["TYPES"]))


def edits():
    def row(family):
        code, _, predict, y = planted(family, 80, 0)
        cost, scoring = prediction_cost(predict, y), 0.0

        def data_bits(hypothesis):
            nonlocal scoring
            seconds, bits = timed(lambda: cost(hypothesis))
            scoring += seconds
            return bits

        search = lambda: find_shortest(code, data_bits, steps=60_000, time_limit=None, rng=0)  # noqa: E731
        seconds, result = timed(search)
        return family, *(f"{1e6 * t / result.steps:.0f}" for t in (seconds - scoring, scoring))

    print_table(["language", "the search, µs a step", "data_bits, µs a step"], map(row, FAMILIES))


def cores():
    code, _, predict, y = planted("rule lists", 120, 0)

    def row(n_jobs):
        settings = {"steps": 200_000, "time_limit": None, "rng": 0, "n_jobs": n_jobs}
        seconds, result = timed(
            lambda: find_shortest(code, prediction_cost(predict, y), **settings)
        )
        return n_jobs, f"{seconds:.1f}", f"{result.bits:.3f}"

    print_table(["n_jobs", "seconds", "bits"], map(row, (1, 2)))


if __name__ == "__main__":
    mdlkit.find_shortest(mdlkit.flag(), float)  # imports are no part of any search
    jobs = {"planted": planted_runs, "formulas": formulas, "tables": tables}
    (jobs | {"shepard": shepard, "edits": edits, "cores": cores})[sys.argv[1]](*sys.argv[2:])
