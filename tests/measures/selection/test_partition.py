"""The partition routine, against every partition."""

from itertools import combinations, pairwise

import numpy as np
import pytest

from mdlkit.measures.selection import partition


@pytest.mark.parametrize("span", [None, 1, 3])
def test_the_shortest_partition(span, monkeypatch):
    monkeypatch.setattr(partition, "_CELLS", 8)
    for seed in range(5):
        bits = np.random.default_rng(seed).exponential(size=(11, 11)) * np.arange(11)
        every = ([0, *cuts, 10] for k in range(10) for cuts in combinations(range(1, 10), k))
        allowed = (edges for edges in every if max(np.diff(edges)) <= (span or 10))
        least, edges = min((sum(bits[pair] for pair in pairwise(e)), e) for e in allowed)
        found = partition.shortest(lambda *at, b=bits: b[partition.ends(*at)], np.arange(11), span)
        assert (found.bits, found.edges.tolist()) == (pytest.approx(least), edges)
