import runpy
from pathlib import Path

import pytest


def run(name):
    return runpy.run_path(str(Path(__file__).parents[2] / "examples" / name), run_name="__main__")


def test_shepards_types_are_all_proven_and_follow_human_error():
    found = run("shepard.py")
    assert all(result.optimal for result in found["results"])
    assert found["correlation"] > 0.9


def test_keplers_third_law():
    law = run("kepler.py")["result"].hypothesis
    assert [law(a=0.01), law(a=100)] == pytest.approx([0.36525, 365_250], rel=0.002)


def test_the_automaton_is_that_of_the_strings_and_its_message_is_real():
    found = run("automaton.py")
    result, code = found["result"], found["message"](30)
    assert len(result.hypothesis) == 4
    assert found["strings_bits"](result.hypothesis, ["bbaabababbba"]) < 10
    assert code.codelength(found["whole"]) == pytest.approx(result.bits)
    assert code.decode(code.encode(found["whole"])) == found["whole"]
