import math
import pickle

import pytest

from mdlkit._support import budget as module
from mdlkit._support.budget import Budget


@pytest.fixture
def clock(monkeypatch):
    class Clock:
        now = 0.0

        def monotonic(self):
            return self.now

    monkeypatch.setattr(module, "time", clock := Clock())
    return clock


def test_steps_end_a_search_without_blaming_the_clock(clock):
    budget = Budget.lasting(2, steps_per_second=5)
    while budget.allows():
        budget.spend(3)
    clock.now = 99
    assert (budget.allows(), budget.spent, budget.left, budget.timed_out) == (False, 12, 0, False)


def test_the_clock_stops_a_part_and_the_whole_says_so(clock):
    budget = Budget(100, time_limit=2)
    part = budget.part(0.5).part(at_most=7)
    part.spend(3)
    assert (part.allows(), part.left, budget.left) == (True, 4, 97)
    clock.now = 2
    assert not budget.timed_out
    assert not part.allows()
    assert budget.timed_out


def test_no_time_and_no_limit():
    none, endless = Budget.lasting(0, 1e6), Budget.lasting(math.inf, 1e6)
    assert (none.allows(), none.timed_out) == (False, False)
    assert endless.part(0.1).allows()
    with pytest.raises(ValueError, match="time_limit must be 0 or more"):
        Budget.lasting(-1, 1)


def test_a_copy_carries_what_is_left_to_another_clock(clock):
    budget = Budget(10, time_limit=5)
    budget.spend(4)
    clock.now = 2
    sent = pickle.dumps(budget)
    clock.now = -1000
    copy = pickle.loads(sent)
    assert (copy.left, copy.seconds_left) == (6, 3)
