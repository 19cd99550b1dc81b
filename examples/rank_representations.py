"""Which representation suits a learner: by prequential codelength, by ACR and by accuracy."""

import argparse

import mdlkit

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", metavar="FILE", help="where to save the prequential curves")
    plot = parser.parse_args().plot

    task = mdlkit.tasks.clumps()
    print(task)
    for method in mdlkit.rank_representations, mdlkit.acr, mdlkit.rank_by_accuracy:
        ranking = method(task.representations, task.y, rng=0)
        print(f"\n== {method.__name__} ==\n\n{ranking}")
        if plot and method is mdlkit.rank_representations:
            ranking.plot().figure.savefig(plot)
