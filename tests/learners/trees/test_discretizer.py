import math

import numpy as np
import pandas as pd
import pytest

from mdlkit import Discretizer, elias_omega


def add_half_bits(labels, classes):
    counts, bits = [0.5] * classes, 0.0
    for label in labels:
        bits -= math.log2(counts[label] / sum(counts))
        counts[label] += 1
    return bits


@pytest.mark.parametrize("seed", range(8))
def test_the_number_of_bins_is_the_shortest(seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-3, 5, 200)
    y = (np.sin(x * seed / 2) + rng.normal(scale=0.3, size=200) > 0).astype(int)

    def cut(bins):
        return np.digitize(x, np.linspace(x.min(), x.max(), bins + 1)[1:-1])

    def bits(bins):
        labels = sum(add_half_bits(y[cut(bins) == b], 2) for b in range(bins))
        return elias_omega().codelength(bins + 1) + labels

    best = min(range(2, 11), key=bits)
    discretizer = Discretizer(max_bins=10).fit(x[:, None], y)
    assert discretizer.n_bins_.tolist() == [best]
    assert discretizer.transform(x[:, None])[:, 0].tolist() == cut(best).tolist()


def test_few_whole_numbers_and_text_are_categories():
    X = pd.DataFrame({"doors": [2, 4, 100, 4], "make": ["b", "a", None, "a"]})
    discretizer = Discretizer().fit(X, [0, 1, 0, 1])
    assert discretizer.bin_edges_ == [None, None]
    assert discretizer.transform(X).tolist() == [[0, 1], [1, 0], [2, 2], [1, 0]]
    assert discretizer.transform(pd.DataFrame({"doors": [3], "make": ["z"]})).tolist() == [[-1, -1]]
    assert discretizer.get_feature_names_out().tolist() == ["doors", "make"]


def test_a_constant_column_has_one_bin():
    assert Discretizer().fit([[0.5], [0.5]], [0, 1]).transform([[0.5], [9]]).tolist() == [[0], [0]]
