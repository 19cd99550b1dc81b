"""Accuracy against sample size for each problem (Figures 4.1, 4.2, 4.4, 4.5 and 4.8)."""

import math

import matplotlib.pyplot as plt
from problems import command_line, load, print_table, tally

from mdlkit import rank_by_accuracy

parser = command_line(__doc__)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--plot", default="learning_curves.png", help="where to save the figure")
args = parser.parse_args()

problems, rows = load(args.only, args.digits), []
across = min(len(problems), 3)
down = math.ceil(len(problems) / across)
figure = plt.figure(figsize=(4 * across, 2.6 * down + 0.4), layout="constrained")
for place, problem in enumerate(problems, 1):
    ranking = rank_by_accuracy(
        problem.representations,
        problem.y,
        problem.learner(),
        method="holdout",
        test_rows=problem.held_out(args.seed),
        rng=args.seed,
        **problem.sizes,
    )
    ax = figure.add_subplot(down, across, place, title=problem.name)
    for name, curve in ranking.curves.items():
        ax.plot(list(curve), [1 - error for error in curve.values()], label=name)
    ax.legend(frameon=False)
    peaks = ", ".join(f"{name} {ranking.accuracy[name]:.3f}" for name in ranking.curves)
    rows.append({"problem": problem.name, "best accuracy": peaks, "verdict": tally([ranking.best])})

figure.supxlabel("sample size")
figure.supylabel("accuracy on the held-out tenth")
figure.savefig(args.plot)
print_table(rows)
print(f"Saved {args.plot}")
