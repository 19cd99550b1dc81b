"""Past a limit the refusal comes first: these runs have little memory and little CPU time."""

import gzip
import os
import subprocess
import sys
import threading

import pytest

from mdlkit.data.files import formats, sheet

#: One process tries every case, since starting it is most of the cost.
CAPPED = """
import resource, sys
from mdlkit.cli.main import main

resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (40, 40))
print(*(main(line.split()) for line in sys.stdin))
"""
CASES = {
    "rank rows.csv.gz": "the limit is 500,000,000",
    "complexity line.csv": "line 1 is longer than 10,000,000 characters",
    "rank line.csv --skip-rows 1-99999999999": "10 million rows",
    "study --concepts 1000000000": "at most 500,000,000 coordinates",
}


@pytest.mark.skipif(sys.platform != "linux", reason="needs resource limits and sparse files")
def test_refusals_under_a_cap(tmp_path):
    million_cells = gzip.compress(b"1,2,3,0\n4,5,6,1\n" * 125_000)
    (tmp_path / "rows.csv.gz").write_bytes(million_cells * 5000)
    with open(tmp_path / "line.csv", "wb") as file:
        file.truncate(2**33)
    done = subprocess.run(
        [sys.executable, "-c", CAPPED],
        input="\n".join(CASES),
        capture_output=True,
        text=True,
        cwd=tmp_path,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each thread reserves memory
    )
    assert done.stdout.split() == ["2"] * len(CASES), done.stderr
    for line, cause in zip(done.stderr.splitlines(), CASES.values(), strict=True):
        assert cause in line


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx", "t.parquet"])
def test_a_table_at_the_limit_is_read_and_one_past_it_is_not(mdlkit, frame, name, monkeypatch):
    write = {"t.csv": frame.to_csv, "t.xlsx": frame.to_excel, "t.parquet": frame.to_parquet}
    write[name](name, index=False)
    monkeypatch.setattr(sheet, "MAX_CELLS", 804)
    assert mdlkit.json("rank", name)["rows"] == 200
    monkeypatch.setattr(sheet, "MAX_CELLS", 799)
    assert "the limit is 799" in mdlkit.refusal("rank", name)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_what_is_read_whole_has_a_limit_in_bytes(mdlkit, tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "MAX_BYTES", 100)
    (tmp_path / "t.arff").write_text("%" * 101)
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=["1,2\n" * 26], daemon=True).start()
    for name in ("t.arff", "pipe"):
        assert "may hold 100 bytes" in mdlkit.refusal("rank", name)
