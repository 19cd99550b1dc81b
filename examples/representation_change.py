"""Why is one representation better? Chapter 5 of Saxena's dissertation.

Section 5.1: a rote learner gains from a change only if the change merges rows.
Section 5.3: what a change is worth depends on the hypotheses that describe the labels.

    python examples/representation_change.py [--plot FILE]
"""

import argparse

import numpy as np
import pandas as pd

from mdlkit import ID3, Rote, classify_change, concept_variation, tasks

TASKS = {"two-clumps": tasks.clumps(), "tic4": tasks.tic_tac_toe(4)}
SHARES = (0.05, 0.1, 0.2, 0.4, 0.6, 0.9)


def learning_curves(task, repeats=10):
    """Accuracy on the rows held out. As in Figure 5.1, "unknown" is a wrong answer."""
    random, scores = np.random.default_rng(0), []
    for share in SHARES * repeats:
        train, test = np.split(random.permutation(len(task.y)), [int(share * len(task.y))])
        for name, X in task.representations.items():
            for learner in (Rote(), ID3()):
                model = learner.fit(X.iloc[train], task.y[train])
                right = model.predict(X.iloc[test]) == task.y[test]
                if isinstance(model, Rote):
                    right &= model.knows(X.iloc[test])
                scores.append((len(train), type(model).__name__, name, 100 * right.mean()))
    frame = pd.DataFrame(scores, columns=["training rows", "learner", "representation", "accuracy"])
    return frame.pivot_table("accuracy", "training rows", ["learner", "representation"], sort=False)


def under_each_class(task):
    rows = {}
    for hypotheses in ("table", "tree", "dnf"):
        change = classify_change(*task.representations.values(), task.y, hypotheses, exact=True)
        before, after = change.randomness
        rows[hypotheses] = (before, after, before / after, change.kind, change.proven)
    columns = ["bits before", "bits after", "ratio", "kind", "proven"]
    return pd.DataFrame.from_dict(rows, "index", columns=columns)


def plot(curves, path):
    from matplotlib import pyplot

    figure, panels = pyplot.subplots(1, 2, figsize=(10, 4.2), sharey=True, layout="constrained")
    for ax, (title, curve) in zip(panels, curves.items(), strict=True):
        names = list(TASKS[title].representations)
        for learner, name in sorted(curve):
            # Rote scores 0 with both views of tic4, so one marker must show through the other.
            style = ("oC0", "xC1")[names.index(name)] + ("-" if learner == "Rote" else ":")
            ax.plot(curve[learner, name], style, fillstyle="none", label=f"{learner}, {name}")
        ax.set(title=title, xlabel="training rows")
        ax.legend(frameon=False, loc=(0.6, 0.2))
    panels[0].set_ylabel("accuracy on held-out rows (%)")
    figure.savefig(path, dpi=150)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--plot", metavar="FILE", help="draw Figure 5.1, with ID3 beside it")
    arguments, curves = parser.parse_args(), {}
    for title, task in TASKS.items():
        views = task.representations
        curves[title] = learning_curves(task)
        print(f"== {title}: {' to '.join(views)} ==\n\nAccuracy (%) on held-out rows")
        print(curves[title].sort_index(axis=1).round(1), end="\n\n")
        print(classify_change(*views.values(), task.y, exact=True), end="\n\n")
        print(under_each_class(task).round(1), end="\n\n")
        for name, X in views.items():
            share = concept_variation(X, task.y, normalize=True)
            print(f"Concept variation of {name}: {share:.0%} of neighbouring rows disagree")
        print()
    if arguments.plot:
        plot(curves, arguments.plot)


if __name__ == "__main__":
    main()
