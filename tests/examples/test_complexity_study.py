import re
import runpy
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "examples" / "complexity_study.py"


def test_table_1_and_the_even_integers(tmp_path, capsys):
    plot = tmp_path / "figure.png"
    runpy.run_path(str(SCRIPT))["main"](["--concepts", "80", "--jobs", "1", "--plot", str(plot)])
    printed = capsys.readouterr().out
    _, gca, _, gzip, *ours = map(float, re.search(r"^mean(.*)", printed, re.M)[1].split())
    assert gzip < gca < min(ours)
    assert "even: 49 spheres" in printed and plot.stat().st_size
