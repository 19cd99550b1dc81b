import runpy
from pathlib import Path


def test_the_example_finds_the_rule_of_two_clumps(capsys):
    runpy.run_path(
        str(Path(__file__).parents[2] / "examples" / "new_language.py"), run_name="__main__"
    )
    printed = capsys.readouterr().out
    assert "edge is best" in printed
    assert "Count(first=0, last=10, least=2, most=2)" in printed
