"""Esposito's Table 1 beside ours, and his example of the even integers.

python examples/complexity_study.py [--concepts 1000] [--seed 2004] [--jobs -1] [--plot FILE]
"""

import argparse

import numpy as np
import pandas as pd

from mdlkit import complexity_study, compressibility
from mdlkit.tasks import shape_concepts

#: Table 1 of "Empirical Evaluation of the Effects of Concept Complexity on Generalization Error".
PAPER = pd.DataFrame(
    {
        "gca": [0.75997, 0.55294, 0.75913, 0.56207, 0.72997],
        "gzip": [0.21943, 0.57153, 0.32898, 0.28868, 0.31174],
    },
    index=["adaboost-spheres", "adaboost-stumps", "gca", "cart", "knn"],
)


def print_table_1(study):
    ours = study.correlations
    columns = {
        (method, source): table[method]
        for method in PAPER
        for source, table in (("paper", PAPER), ("ours", ours))
    }
    table = pd.DataFrame(columns | {(name, "ours"): ours[name] for name in ("neighbors", "doubt")})
    table.loc["mean"] = table.mean()
    print(f"Correlation of complexity with error, over {len(study.errors):,} concepts\n")
    print(table.to_string(float_format="{:.3f}".format))
    print(f"\nLargest gap to the paper: {(ours[PAPER.columns] - PAPER).abs().max(axis=None):.3f}")


def print_even_integers():
    X = np.arange(1, 100)[:, None]
    even = X[:, 0] % 2 == 0
    print("\nThe even integers below 100 are simple, but not to a cover by spheres\n")
    for name, y in ("even", even), ("shuffled", np.random.default_rng(0).permutation(even)):
        print(
            f"{name:>8}: {compressibility(X, y, 'cover') * len(X):.0f} spheres, "
            f"gzip-labels {compressibility(X, y, 'gzip-labels'):.2f}, "
            f"neighbors {compressibility(X, y):.2f} bits per label"
        )


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--concepts", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=2004)
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--plot", help="a file for Figure 1, the error of k-NN against gca")
    options = parser.parse_args(arguments)
    concepts = shape_concepts(options.concepts, rng=options.seed)
    study = complexity_study(concepts, rng=options.seed, n_jobs=options.jobs)
    print_table_1(study)
    print_even_integers()
    if options.plot:
        study.plot(learner="knn", estimator="gca").figure.savefig(options.plot)


if __name__ == "__main__":
    main()
