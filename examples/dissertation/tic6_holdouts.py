"""Whether the verdict on tic6 depends on the choice among ten stratified hold-outs (4.1.4)."""

import argparse

from problems import load, print_table, tally
from sklearn.model_selection import StratifiedKFold

from mdlkit import acr, rank_by_accuracy

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--learner", choices=["ID3", "PT1"], default="ID3")
parser.add_argument("--sets", type=int, default=10, help="how many of the ten sets to try")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()

(problem,) = load(f"tic6 {args.learner}")
folds = StratifiedKFold(10, shuffle=True, random_state=args.seed).split(problem.y, problem.y)
rows = []
for number, (_, test) in enumerate(list(folds)[: args.sets], 1):
    options = {"learner": problem.learner(), "rng": 10 * args.seed + number, **problem.sizes}
    measured = rank_by_accuracy(
        problem.representations, problem.y, method="holdout", test_rows=test, **options
    )
    predicted = acr(*problem.without(test), as_published=True, **options)
    rows.append(
        {"set": number, "positives": problem.y[test].sum()}
        | {name: f"{measured.accuracy[name]:.3f}" for name in problem.representations}
        | {"hold-out": tally([measured.best]), "ACR": tally([predicted.best])}
    )

print_table(rows)
for method in ("hold-out", "ACR"):
    print(f"{method}: {tally(row[method] for row in rows)}")
