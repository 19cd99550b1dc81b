import runpy
from pathlib import Path

import numpy as np
import pandas as pd


def test_words_beat_the_length_of_the_text(capsys, monkeypatch, tmp_path):
    rng = np.random.default_rng(0)
    labels = rng.choice(["fine", "poor"], 200)
    texts = [" ".join([label, *(f"w{i}" for i in rng.integers(60, size=5))]) for label in labels]
    pd.DataFrame({"text": texts, "label": labels}).to_csv(tmp_path / "texts.csv", index=False)
    monkeypatch.setattr("sys.argv", ["example", str(tmp_path / "texts.csv"), "--no-model"])
    script = Path(__file__).parents[2] / "examples" / "text_representations.py"
    runpy.run_path(str(script), run_name="__main__")
    lines = {line.split()[0]: line for line in capsys.readouterr().out.splitlines() if line}
    assert lines["length"].endswith("-")
    assert lines["words"].endswith(("length", "all below"))
