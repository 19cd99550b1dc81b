"""Gao and Li's choice of a sampling interval for the pen, as a choice of representation (4.3).

A character is recognised by its nearest prototype, from points taken at even intervals along
its path. Fine intervals make dear prototypes, and coarse ones make errors.
"""

import argparse

import numpy as np
from problems import print_table
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid

from mdlkit import error_list, rank_representations, tasks

GRID = 16  # each coordinate is one of this many values
POINTS = (2, 3, 4, 6, 8, 12, 16, 32)


def sampled(character, points):
    path = np.vstack(character)
    path = (path - path.min(axis=0)) / (np.ptp(path, axis=0).max() or 1)
    distance = np.cumsum([0, *np.hypot(*np.diff(path, axis=0).T)])
    places = np.linspace(0, distance[-1], points)
    return np.rint((GRID - 1) * np.ravel([np.interp(places, distance, axis) for axis in path.T]))


def two_part_bits(X, y):
    """Gao and Li's sum: the prototypes, here each class's mean, and the labels they get wrong."""
    classes, y = np.unique(y, return_inverse=True)
    prototypes = np.rint([X[y == c].mean(axis=0) for c in range(len(classes))])
    guesses = KNeighborsClassifier(1).fit(prototypes, range(len(classes))).predict(X)
    errors = error_list(len(y), len(classes)).codelength((y - guesses) % len(classes))
    return prototypes.size * np.log2(GRID) + errors


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--digits", help="UCI's pendigits-orig.tra.Z (default: synthetic digits)")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()

ink = tasks.read_unipen(args.digits) if args.digits else tasks.synthetic_digits(600, 20)
train, test = train_test_split(np.arange(len(ink)), test_size=0.5, random_state=args.seed)
views = {n: np.array([sampled(character, n) for character in ink.characters]) for n in POINTS}
y = ink.labels

ranking = rank_representations(
    {n: X[train] for n, X in views.items()}, y[train], NearestCentroid(), rng=args.seed
)
rows = []
for n, X in views.items():
    accuracy = NearestCentroid().fit(X[train], y[train]).score(X[test], y[test])
    rows.append(
        {
            "points": n,
            "two-part bits": round(two_part_bits(X[train], y[train])),
            "prequential bits": round(ranking.bits[n]),
            "test accuracy": f"{accuracy:.3f}",
        }
    )

print(f"Handwriting: {args.digits or 'synthetic digits'}\n")
print_table(rows)
shortest, leader = min(rows, key=lambda row: row["two-part bits"]), ranking.order[0]
print(f"The two-part code chooses {shortest['points']} points.")
print(
    f"The ranking puts {leader} first, beating {[n for n in POINTS if ranking.beats(leader, n)]}."
)
