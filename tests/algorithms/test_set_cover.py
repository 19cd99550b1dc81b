import itertools

import numpy as np
import pytest

from mdlkit._support.budget import Budget
from mdlkit.algorithms import set_cover as module
from mdlkit.algorithms.set_cover import set_cover

SUBSETS = np.array(list(itertools.product([0, 1], repeat=10)))


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("batch", [1, 10**6])
def test_against_brute_force(weighted, batch, monkeypatch):
    monkeypatch.setattr(module, "BATCH_ENTRIES", batch)
    rng = np.random.default_rng(0)
    for _ in range(15):
        holds = rng.random((16, 10)) < 0.3
        holds = holds[holds.any(axis=1)]
        costs = rng.uniform(1, 4, 10) if weighted else np.ones(10)
        least = (SUBSETS @ costs)[(SUBSETS @ holds.T).all(axis=1)].min()
        best, hurried = (set_cover(holds, costs, budget=b) for b in (Budget(), Budget(0)))
        assert best.optimal and best.cost == pytest.approx(least)
        assert hurried.lower_bound - 1e-9 <= least <= hurried.cost + 1e-9
        for found in best, hurried:
            assert holds[:, found.chosen].any(axis=1).all()
            assert found.cost == pytest.approx(costs[found.chosen].sum())


def test_a_hard_program_stops_with_bounds():
    # The lines of the affine space AG(4, 3): 61 points are needed to meet them all.
    points = np.array(list(itertools.product(range(3), repeat=4)))
    pairs = itertools.combinations(points, 2)
    lines = {tuple(sorted(np.array([a, b, -(a + b) % 3]) @ [27, 9, 3, 1])) for a, b in pairs}
    holds = np.array([np.isin(np.arange(81), line) for line in sorted(lines)])
    found = set_cover(holds, budget=(budget := Budget(1)))
    assert not budget.timed_out
    set_cover(holds, budget=(budget := Budget(time_limit=0.05)))
    assert budget.timed_out
    assert not found.optimal and 27 <= found.lower_bound < 61 <= found.cost


def test_nothing_to_cover_and_an_impossible_cover():
    assert set_cover(np.zeros((0, 3)), budget=Budget()).cost == 0
    with pytest.raises(ValueError, match="element 1"):
        set_cover([[1], [0]], budget=Budget())
