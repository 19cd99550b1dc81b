import runpy
from pathlib import Path


def test_each_method_prefers_edge(capsys, monkeypatch, tmp_path):
    monkeypatch.setattr("sys.argv", ["example", "--plot", str(tmp_path / "curves.png")])
    script = Path(__file__).parents[2] / "examples" / "rank_representations.py"
    runpy.run_path(str(script), run_name="__main__")
    assert capsys.readouterr().out.count("edge is best") == 3
    assert (tmp_path / "curves.png").exists()
