"""Real values and model selection, beside BIC, ruptures, khisto, astropy and constriction.

python benchmarks/selection.py PART [DATA], where DATA is the folder that
docs/benchmarks/selection.md describes.
"""

import bz2
import json
import lzma
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from timing import best_time, duration, print_table, timed

import mdlkit as mk
from mdlkit.data.precision import recorded_precision

CUBICS = {"x³ − 2x² + 3": [1, -2, 0, 3], "2x³ − x": [2, 0, -1, 0], "3x³ + x² − 2x": [3, 1, -2, 0]}  # noqa: RUF001
COLUMNS = {
    "other/ames": ["Sale_Price", "Lot_Area", "Gr_Liv_Area", "Latitude"],
    "other/economics": ["unemploy", "psavert"],
    "other/galaxies": None,
    "raw/hawks": ["Wing", "Weight"],
    "raw/lending_club": ["annual_inc", "int_rate"],
    "raw/mlc_churn": ["total_day_minutes"],
    "raw/taxi": ["distance"],
}


def degree(runs=500):
    def row(name, coefficients, rng):
        right = np.zeros(2, int)
        for _ in range(runs):
            x = rng.uniform(-1, 1, 200)
            y = np.polyval(coefficients, x) + rng.normal(0, 0.3, 200)
            designs = [np.vander(x, d + 1) for d in range(1, 9)]
            bits = [mk.regression_code(X, precision=0.01).codelength(y) for X in designs]
            errors = [np.linalg.lstsq(X, y)[1][0] for X in designs]
            bic = 200 * np.log(errors) + np.arange(8) * np.log(200)
            right += [np.argmin(bits) == 2, np.argmin(bic) == 2]
        return name, *(f"{count / runs:.1%}" for count in right)

    rng = np.random.default_rng(100)
    print_table(["cubic", "mdlkit", "BIC"], (row(*cubic, rng) for cubic in CUBICS.items()))


def f1(annotations, points, margin=5):
    """The measure of van den Burg and Williams (2020), in which position 0 always counts."""

    def matched(marks):
        free, count = set(found), 0
        for mark in sorted(marks):
            if near := sorted((abs(mark - p), p) for p in free if abs(mark - p) <= margin):
                free.remove(near[0][1])
                count += 1
        return count

    found, marked = {0, *points}, [{0, *marks} for marks in annotations]
    precision = matched(set().union(*marked)) / len(found)
    recall = np.mean([matched(marks) / len(marks) for marks in marked])
    return 2 * precision * recall / (precision + recall)


def annotated(data):
    import ruptures

    scores = {}
    for name, series in json.loads((data / "series/change_points.json").read_text()).items():
        x = np.array(series["values"], float)
        binary = ruptures.Binseg("l2", jump=1).fit((x - x.mean()) / x.std())
        found = mk.change_points(x).points, binary.predict(pen=3 * np.log(len(x)))[:-1], ()
        scores[name] = [f1(series["change_points"], points) for points in found]
    scores["mean"] = np.mean(list(scores.values()), axis=0)
    rows = ((name, *(f"{score:.2f}" for score in row)) for name, row in scores.items())
    print_table(["series", "mdlkit", "ruptures", "no change points"], rows)


def unchanging(runs=200):
    rng = np.random.default_rng(100)
    noises = {
        "normal": lambda n: rng.normal(size=n),
        "Student, df 3": lambda n: rng.standard_t(3, n),
        "Cauchy": rng.standard_cauchy,
        "log-normal": lambda n: rng.lognormal(size=n),
        "Poisson, rate 3": lambda n: rng.poisson(3, n),
        "autocorrelation 0.6": lambda n: lfilter([1], [1, -0.6], rng.normal(size=n)),
    }

    def share(noise, n):
        return f"{np.mean([bool(mk.change_points(noise(n)).points) for _ in range(runs)]):.1%}"

    rows = ((name, *(share(noise, n) for n in (50, 200, 2000))) for name, noise in noises.items())
    print_table(["noise", "n = 50", "200", "2,000"], rows)


def steps(n, changes, rng):
    """Noise of sd 1 about a level that moves up or down by 1 to 4 at random places."""
    lengths = np.diff([0, *np.sort(rng.choice(n, changes, replace=False)), n])
    jumps = rng.uniform(1, 4, changes + 1) * rng.choice([-1, 1], changes + 1)
    return np.repeat(jumps.cumsum(), lengths) + rng.normal(size=n)


def segment_time():
    import ruptures

    def beside_pelt(changes, jump):
        x = steps(5000, changes, rng)
        pelt = ruptures.Pelt("l2", jump=jump)
        ours = best_time(lambda: mk.change_points(x))
        theirs = timed(lambda: pelt.fit(x).predict(pen=3 * np.log(len(x))))[0]
        return changes, jump, duration(ours), duration(theirs), f"{theirs / ours:.0f}x"

    rng = np.random.default_rng(100)
    cases = [(0, 5), (5, 5), (50, 5), (50, 1)]
    print_table(["changes", "jump", "mdlkit", "PELT", "ratio"], (beside_pelt(*c) for c in cases))
    series = {f"{count:,} changes": steps(10**6, count, rng) for count in (0, 100, 10_000)}
    series |= {"Cauchy noise": rng.standard_cauchy(10**6), "counts": rng.poisson(3, 10**6)}
    mk.change_points(series["counts"][:2000])
    rows = (
        (name, duration(timed(lambda x=x: mk.change_points(x))[0])) for name, x in series.items()
    )
    print_table(["a million values", "mdlkit"], rows)


def densities(rng):
    def mixed(n, share, first, second):
        return np.where(rng.random(n) < share, first, second)

    return {
        "normal": lambda n: rng.normal(size=n),
        "uniform": rng.random,
        "gamma": lambda n: rng.gamma(2, size=n),
        "Laplace": lambda n: rng.laplace(size=n),
        "log-normal": lambda n: rng.lognormal(size=n),
        "Student, df 2": lambda n: rng.standard_t(2, n),
        "Pareto": lambda n: rng.pareto(1.5, n),
        "two modes": lambda n: mixed(n, 0.5, rng.normal(-2, 1, n), rng.normal(2, 0.5, n)),
        "a spike": lambda n: mixed(n, 0.2, rng.normal(1, 0.02, n), rng.normal(size=n)),
    }


def held_out_bits(edges, train, test, step, side="right"):
    """Bits for the mass that rounds to each test value, with half a count added to each bin."""
    bins = (np.searchsorted(edges, train, side) - 1).clip(0, len(edges) - 2)
    below = np.r_[0, np.cumsum(np.bincount(bins, minlength=len(edges) - 1) + 0.5)]
    test = test[(test >= train.min()) & (test <= train.max())]
    mass = np.interp(test + step / 2, edges, below) - np.interp(test - step / 2, edges, below)
    return -np.log2(mass / below[-1]).mean()


def histogram_loss(data):
    import khisto
    from astropy.stats import bayesian_blocks

    def excess(train, test):
        step = recorded_precision(np.r_[train, test])
        ours = held_out_bits(mk.histogram(train).edges, train, test, step)
        return [
            held_out_bits(khisto.histogram(train)[1], train, test, step, "left") - ours,
            held_out_bits(np.histogram_bin_edges(train, "auto"), train, test, step) - ours,
            held_out_bits(bayesian_blocks(train), train, test, step) - ours,
        ]

    rng, made, real = np.random.default_rng(100), {}, {}
    for n in (100, 1000, 10_000):
        trials = [excess(f(n), f(20_000)) for f in densities(rng).values() for _ in range(6)]
        made[f"nine densities, n = {n:,}"] = np.mean(trials, axis=0)
    for table, names in COLUMNS.items():
        frame = pd.read_csv(data / f"{table}.csv.gz")
        for name in names or frame.columns[-1:]:
            halves = (rng.permutation(frame[name].dropna().to_numpy(float)) for _ in range(4))
            trials = [excess(x[::2], x[1::2]) for x in halves]
            real[f"{Path(table).name}, {name}"] = np.mean(trials, axis=0)
    columns = list(real.values())
    real |= {"their mean": np.mean(columns, axis=0), "their median": np.median(columns, axis=0)}
    rows = ((name, *(f"{bits:+.3f}" for bits in row)) for name, row in (made | real).items())
    print_table(["data", "khisto", "NumPy's auto", "Bayesian blocks"], rows)


def histogram_time():
    import khisto

    def row(name, n):
        x = densities(np.random.default_rng(100))[name](n)
        ours, theirs = best_time(lambda: mk.histogram(x)), best_time(lambda: khisto.histogram(x))
        return name, f"{n:,}", duration(ours), duration(theirs), f"{theirs / ours:.1f}x"

    rows = (row(name, n) for name in ("normal", "Pareto") for n in (10**4, 10**6))
    print_table(["density", "values", "mdlkit", "khisto", "ratio"], rows)


def coding():
    from constriction import stream

    def row(n):
        mean, sd = rng.normal(0, 20, n), rng.uniform(1, 30, n)
        x = np.rint(rng.normal(mean, sd))
        integers, family = x.astype(np.int32), stream.model.QuantizedGaussian(-300, 300)

        def write():
            coder = stream.stack.AnsCoder()
            coder.encode_reverse(integers, family, mean, sd)
            return coder.get_compressed()

        words, bits = write(), mk.normal(mean, sd, 1).encode(x)
        pairs = [
            (lambda: mk.normal(mean, sd, 1).encode(x), write),
            (
                lambda: mk.normal(mean, sd, 1).decode(bits),
                lambda: stream.stack.AnsCoder(words).decode(family, mean, sd),
            ),
        ]
        times = [(best_time(ours), best_time(theirs)) for ours, theirs in pairs]
        return f"{n:,}", *(f"{duration(a)} ({b / a:.1f}x)" for a, b in times)

    def per_symbol(code):
        bits = code.encode(x := rng.integers(0, code.k, code.n))
        times = best_time(lambda: code.encode(x)), best_time(lambda: code.decode(bits))
        return f"`{code}`", *(f"{seconds / code.n * 1e9:.0f} ns" for seconds in times)

    rng = np.random.default_rng(100)
    print_table(["values", "encode", "decode"], map(row, (10**3, 10**4, 10**5, 10**6)))
    codes = [code for n in (10**3, 10**5) for code in (mk.kt(n, 4), mk.ctw(n, 8))]
    print_table(["code", "encode", "decode"], map(per_symbol, codes))


def text(data):
    def row(name, compress):
        sizes = [compress(raw) / len(raw) for raw in files]
        return (
            name,
            *(f"{size:.3f}" for size in sizes),
            duration(best_time(lambda: compress(files[0]))),
        )

    files = [(data / "corpus" / name).read_bytes() for name in ("alice29.txt", "geo")]
    coders = {
        f"`ctw`, depth {depth}": lambda raw, d=depth: len(mk.ctw(len(raw), d, 256).encode(raw))
        for depth in (3, 6)
    }
    coders["`markov`, order 2"] = lambda raw: len(mk.markov(len(raw), 256, 2).encode(raw))
    coders["bzip2"] = lambda raw: 8 * len(bz2.compress(raw))
    coders["xz"] = lambda raw: 8 * len(lzma.compress(raw))
    print_table(["coder", "alice29.txt", "geo", "time"], (row(*item) for item in coders.items()))


if __name__ == "__main__":
    parts = (
        degree,
        annotated,
        unchanging,
        segment_time,
        histogram_loss,
        histogram_time,
        coding,
        text,
    )
    {part.__name__: part for part in parts}[sys.argv[1]](*map(Path, sys.argv[2:]))
