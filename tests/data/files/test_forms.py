"""One table, saved in the ways that people save tables, reads the same."""

import bz2
import gzip
import lzma
import os
import sys
import threading
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from mdlkit import read_table

HEADER = ["size", "count", "colour", "class"]
ROWS = [
    [f"{1000 + 37.25 * i:.2f}", str(i % 7 - 3), ["red", "blue", "green"][i % 3], "ab"[i % 2]]
    for i in range(24)
]
ROWS[5][1] = "?"


def text(separator=",", rows=ROWS, header=HEADER, cell=str):
    return "".join(separator.join(map(cell, row)) + "\n" for row in [header, *rows] if row)


def with_sizes(spell):
    return [[spell(float(row[0])), *row[1:]] for row in ROWS]


def check(table, names=HEADER):
    assert list(table.X) == names[:-1]
    size, count, colour = (column for _, column in table.X.items())
    assert size.tolist() == [1000 + 37.25 * i for i in range(24)]
    np.testing.assert_array_equal(count, [np.nan if i == 5 else i % 7 - 3 for i in range(24)])
    assert colour.tolist() == [row[2] for row in ROWS]
    assert table.y.tolist() == [row[3] for row in ROWS]


FORMS = {
    "commas": text(),
    "tabs": text("\t"),
    "semicolons": text(";"),
    "bars": text("|"),
    "spaces": text(" "),
    "aligned": text("", cell=lambda cell: cell.rjust(9)),
    "spaces and tabs": text(" \t "),
    "spaces at line ends": text(" ").replace("\n", "  \n"),
    "stray spaces": text(" , ").replace("\n", " \n"),
    "quoted": text(", ", cell=lambda cell: f'"{cell}"'),
    "byte-order mark": "\ufeff" + text(),
    "crlf": text().replace("\n", "\r\n"),
    "cr": text().replace("\n", "\r"),
    "no last newline": text().rstrip(),
    "blank rows": "\n" + text().replace("b\n", "b\n\n  \n,,,\n"),
    "blank rows among spaces": "\n" + text(" ").replace("b\n", "b\n\n  \n"),
    "blank row under the header": text().replace("class\n", "class\n\n"),
    "title": "Survey of 2024\n\n" + text(),
    "title with a comma": "Survey, spring\n" + text(";"),
    "padded title": "Survey,,,\n,,,\n" + text(),
    "title among spaces": "Survey data\n" + text(" "),
    "group names": "Measures,,Kind,\n" + text(),
    "comments": "# exported today\n# by a, b, c, d\n" + text(),
    "excel's hint": "sep=;\n" + text(";"),
    "numpy's header": "# " + text(" "),
    "final separators": text().replace("\n", ",\n"),
    "final separators on rows": text(header=HEADER, rows=[[*row, ""] for row in ROWS]),
    "decimal commas": text(";").replace(".", ","),
    "decimal commas among spaces": text(" ").replace(".", ","),
    "quoted decimal commas": text(rows=with_sizes(lambda x: f'"{x:.2f}"'.replace(".", ","))),
    "thousands commas": text(rows=with_sizes(lambda x: f'"{x:,.2f}"')),
    "thousands points": text(";", with_sizes(lambda x: f"{x:_.2f}".replace(".", ","))).replace(
        "_", "."
    ),
    "exponents": text(rows=with_sizes(lambda x: f"{x:.6E}")),
    "units": text(rows=with_sizes(lambda x: f"{x} kg")),
    "currency": text(rows=with_sizes(lambda x: f"${x}")),
    "minus signs": text().replace("-", "\N{MINUS SIGN}"),
    "pandas' index": text(header=["", *HEADER], rows=[[str(i), *r] for i, r in enumerate(ROWS)]),
    "R's row names": text(" ", rows=[[f'"{i + 1}"', *r] for i, r in enumerate(ROWS)]),
    **{f"missing as {m!r}": text().replace("?", m) for m in ("", "NA", "n/a", "nan", "#DIV/0!")},
}


@pytest.mark.parametrize("form", FORMS)
def test_text(form, tmp_path):
    path = tmp_path / "table.txt"
    path.write_bytes(FORMS[form].encode())
    check(read_table(path))


@pytest.mark.parametrize("separator", [",", ";", "\t", " ", ", "])
@pytest.mark.parametrize("title", ["", "Survey\n"])
def test_no_header(separator, title, tmp_path):
    path = tmp_path / "table.data"
    path.write_text(title + text(separator, header=None))
    table = read_table(path)
    check(table, ["column1", "column2", "column3", "column4"])
    assert "There is no header." in table.notes


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("BZ2", bz2), ("xz", lzma)])
def test_compressed(suffix, module, tmp_path):
    path = tmp_path / f"table.tsv.{suffix}"
    path.write_bytes(module.compress(text("\t").encode()))
    check(read_table(path))


def test_zip(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "table.zip", "w") as archive:
        archive.writestr("folder/table.csv", text())
        archive.writestr("__MACOSX/._table.csv", "")
    check(read_table(path))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_pipe(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    threading.Thread(target=path.write_text, args=[text()], daemon=True).start()
    check(read_table(path))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_encoding_is_asked_for_and_never_guessed(encoding, tmp_path):
    path = tmp_path / "table.csv"
    path.write_text(text().replace("size", "größe"), encoding=encoding)
    with pytest.raises(ValueError, match="encoding="):
        read_table(path)
    check(read_table(path, encoding=encoding), ["größe", *HEADER[1:]])


def test_arff(tmp_path):
    path = tmp_path / "table.ARFF"
    path.write_text(
        "% a comment\n@relation t\n@attribute size integer\n@ATTRIBUTE\t'count'\treal\n"
        "@attribute colour string\n@attribute class {a, 'b'}\n@data\n" + text(header=None)
    )
    check(read_table(path))


def test_arff_with_sparse_rows_dates_and_numbers_as_categories(tmp_path):
    path = tmp_path / "table.arff"
    path.write_text(
        "@relation t\n@attribute x numeric\n@attribute día date 'yyyy-MM-dd'\n"
        "@attribute k {0,1}\n@attribute c {no,sí}\n@data\n"
        "{1 2024-01-31, 3 sí}\n{0 2.5, 1 2024-02-01, 2 1}\n",
        encoding="utf-8",
    )
    table = read_table(path)
    assert table.X["x"].tolist() == [0, 2.5]
    assert table.X["día"].dt.day.tolist() == [31, 1]
    assert table.X["k"].dtype == "category"
    assert table.y.tolist() == ["sí", "no"]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_workbook_with_notes_a_title_and_a_margin(tmp_path):
    rows = [[None, float(row[0]), *row[1:]] for row in ROWS]
    data = [[None, "Survey"], [], [None, *HEADER], *rows]
    table = read_table(workbook(tmp_path / "table.xlsx", notes=[["a"], ["b"]], data=data))
    check(table)
    assert table.row_numbers[0] == 4


def test_two_sheets_with_tables_need_a_choice(tmp_path):
    path = workbook(tmp_path / "table.xlsx", old=[HEADER, *ROWS[:5]], new=[HEADER, *ROWS])
    with pytest.raises(ValueError, match=r"'old' and 'new'.*sheet="):
        read_table(path)
    check(read_table(path, sheet="NEW"))


def test_parquet_with_a_shuffled_index(tmp_path):
    frame = pd.DataFrame(ROWS, columns=HEADER, index=range(24, 0, -1))
    frame["size"] = frame["size"].astype(float)
    frame["count"] = pd.to_numeric(frame["count"], errors="coerce").astype("Int64")
    frame.to_parquet(path := tmp_path / "table.parquet")
    check(read_table(path))


@pytest.mark.parametrize(
    ("suffix", "module", "extra"),
    [("xlsx", "openpyxl", "excel"), ("arff", "arff", "arff"), ("pq", "pyarrow.parquet", "parquet")],
)
def test_a_missing_reader_names_its_extra(suffix, module, extra, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    (path := tmp_path / f"table.{suffix}").touch()
    with pytest.raises(ImportError, match=rf"mdlkit\[{extra}\]"):
        read_table(path)


@pytest.mark.parametrize("suffix", ["xlsx", "arff", "parquet", "csv.gz", "zip", "xls"])
def test_a_damaged_file_is_named(suffix, tmp_path):
    (path := tmp_path / f"table.{suffix}").write_text("not what the suffix says")
    with pytest.raises(ValueError, match=f"table.{suffix}"):
        read_table(path)


def test_a_compressed_file_cut_short_is_refused(tmp_path):
    (path := tmp_path / "table.csv.gz").write_bytes(gzip.compress(text().encode())[:-12])
    with pytest.raises(ValueError, match="ended before"):
        read_table(path)
