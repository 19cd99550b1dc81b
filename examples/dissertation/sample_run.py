"""One run of ACR on two-clumps with seven free pixels, step by step (3.2 and Table 3.3)."""

import argparse

import numpy as np
from problems import print_table

from mdlkit import ID3, acr, error_list, model_codelength, tasks
from mdlkit.applications.ranking.statistics import autocorrelation, serial_test, trend_test

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--seed", type=int, default=0)
seed = parser.parse_args().seed

task = tasks.clumps(width=7)
n, rng = len(task.y), np.random.default_rng(seed)
codelengths, ended, rows = {name: [] for name in task.representations}, {}, []

for size in range(20, 501, 10):
    sample = rng.integers(n, size=size)
    for name, X in task.representations.items():
        if name in ended:
            continue
        tree = ID3().fit(X.iloc[sample], task.y[sample])
        errors = (tree.predict(X) != task.y).astype(int)
        bits = codelengths[name]
        bits.append(model_codelength(tree, X) + error_list(n).codelength(errors))

        if not errors.any():
            ended[name] = "no errors"
        elif trend_test(bits[np.argmin(bits) :]) < 0.01:
            ended[name] = "the codelength is rising"
        elif serial_test(errors):
            ended[name] = "the errors look independent"
        outside = np.abs(autocorrelation(errors)) > 1.96 / np.sqrt(n)
        rows.append(
            {
                "sample": f"{size} {name}",
                "errors (first 40)": "".join(map(str, errors[:40])),
                "lags out of band": f"{outside.sum()} of {len(outside)}",
                "bits": f"{bits[-1]:.2f}",
                "end": ended.get(name, ""),
            }
        )

print_table(rows)
for name, bits in codelengths.items():
    print(f"Least codelength with {name}: {min(bits):.2f} bits")

print("\nACR repeats such runs until a sign test decides:\n")
print(acr(task.representations, task.y, start=20, stop=500, step=10, as_published=True, rng=seed))
