"""Settings shared by the tests, the proof checks and the doctests."""

import os
import sys

import pytest
from hypothesis import HealthCheck, settings

os.environ["MPLBACKEND"] = "Agg"

_patient = settings(deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow])
settings.register_profile("quick", _patient, derandomize=True, max_examples=40)
settings.register_profile("thorough", _patient, derandomize=False, max_examples=2000)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
