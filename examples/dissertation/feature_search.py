"""Generate and test features, with the ranking as the judge (6.4).

The search starts from the pixels of two-clumps. A step applies one operator to the present
representation, and is kept only if the ranking says that it beats the present one.
"""

import argparse

import numpy as np
from sklearn.model_selection import train_test_split

from mdlkit import ID3, rank_representations, tasks


def neighbours(X):
    return np.pad(X, ((0, 0), (0, 1)))[:, 1:]


OPERATORS = {
    "and with the next": lambda X: np.minimum(X, neighbours(X)),
    "or with the next": lambda X: np.maximum(X, neighbours(X)),
    "differs from the next": lambda X: neighbours(X) != X,
    "exceeds the next": lambda X: neighbours(X) < X,
    "sum of all": lambda X: X.sum(axis=1, keepdims=True),
    "reverse": lambda X: X[:, ::-1],
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--seed", type=int, default=0)
seed = parser.parse_args().seed

task = tasks.clumps()
X, y = task.representations["pixel"].to_numpy(), task.y
train, test = train_test_split(np.arange(len(y)), train_size=500, random_state=seed)

step = "start with the pixels"
while True:
    candidates = {"present": X} | {name: f(X).astype(int) for name, f in OPERATORS.items()}
    training = {name: X[train] for name, X in candidates.items()}
    ranking = rank_representations(training, y[train], ID3(), rng=seed)
    accuracy = ID3().fit(X[train], y[train]).score(X[test], y[test])
    print(f"{step}: {ranking.bits['present']:.0f} bits, accuracy on unseen rows {accuracy:.3f}")
    step = ranking.order[0]
    if not ranking.beats(step, "present"):
        break
    X = candidates[step]
print("No operator improves on that.")
