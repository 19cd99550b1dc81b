"""Rank the representations of the dissertation's eighteen problems, and compare with its tables."""

import time
from collections import Counter, defaultdict

import numpy as np
from problems import command_line, load, print_table, tally
from sklearn.model_selection import KFold, cross_val_predict

from mdlkit import acr, rank_by_accuracy, rank_representations


def accuracies(problem, repeats=5):
    """Accuracies in repeated 10-fold cross-validation, and the clearly better one, if any.

    A clear difference is at least 2 points, and 3 standard errors of the per-row difference.
    """
    folds = [KFold(10, shuffle=True, random_state=seed) for seed in range(repeats)]
    right = {}
    for name, X in problem.representations.items():
        guesses = [cross_val_predict(problem.learner(), X, problem.y, cv=cv) for cv in folds]
        right[name] = np.mean(np.equal(guesses, problem.y), axis=0)
    worse, better = sorted(right, key=lambda name: right[name].mean())
    gain = right[better] - right[worse]
    clear = gain.mean() >= max(0.02, 3 * gain.std(ddof=1) / np.sqrt(len(gain)))
    return {name: rows.mean() for name, rows in right.items()}, better if clear else None


def solve(problem, seed, savings):
    """Each method's ranking and CPU time. Those by codelength see the training rows only."""
    test, options = problem.held_out(seed), {"learner": problem.learner(), "rng": seed}
    train, everything = problem.without(test), (problem.representations, problem.y)
    methods = {
        "ACR as published": lambda: acr(*train, as_published=True, **problem.sizes, **options),
        "ACR by default": lambda: acr(*train, **problem.sizes, **options),
        "prequential": lambda: rank_representations(*train, **options),
    }
    if savings:
        methods["hold-out"] = lambda: rank_by_accuracy(
            *everything, method="holdout", test_rows=test, **problem.sizes, **options
        )
    acr(*train, max_runs=1, stop=20, **options)  # so that loading compiled code is not timed
    for method, rank in methods.items():
        start = time.process_time()
        yield method, rank(), time.process_time() - start


parser = command_line(__doc__)
parser.add_argument("--seeds", type=int, default=1, help="how many seeds to try, from 0")
parser.add_argument("--savings", action="store_true", help="also time the hold-out procedure")
args = parser.parse_args()

rows, scores, total_seconds = [], defaultdict(Counter), Counter()
for problem in load(args.only, args.digits):
    accuracy, clear = accuracies(problem)
    verdicts, seconds, shares = defaultdict(list), Counter(), []
    for seed in range(args.seeds):
        for method, ranking, spent in solve(problem, seed, args.savings):
            verdicts[method].append(verdict := ranking.best)
            seconds[method] += spent
            scores[method]["as printed", seed] += verdict == problem.printed
            if clear and verdict:
                outcome = "clear, called" if verdict == clear else "clear, reversed"
                scores[method][outcome, seed] += 1
            if method == "ACR by default":
                shares.append(min(ranking.bits.values()) / ranking.baseline_bits)
    total_seconds.update(seconds)

    row = {"problem": problem.name, "printed": tally([problem.printed])}
    row |= {method: tally(found) for method, found in verdicts.items()}
    row["accuracy"] = ", ".join(f"{name} {value:.3f}" for name, value in accuracy.items())
    row["clear"] = clear or "-"
    row["bits / baseline"] = f"{np.mean(shares):.2f}"
    if args.savings:
        row["saving"] = f"{seconds['hold-out'] / seconds['ACR as published']:.0f}x"
        row["printed saving"] = f"{problem.printed_saving}x"
    rows.append(row)

print(f"Handwriting: {args.digits or 'synthetic digits'}\n")
print_table(rows)
print(f"Of {len(rows)} problems, {sum(row['clear'] != '-' for row in rows)} are clear. By seed:\n")
summary = []
for method, score in scores.items():
    row = {"method": method}
    for outcome in ("as printed", "clear, called", "clear, reversed"):
        row[outcome] = " ".join(str(score[outcome, seed]) for seed in range(args.seeds))
    summary.append(row | {"CPU seconds a seed": f"{total_seconds[method] / args.seeds:.1f}"})
print_table(summary)
