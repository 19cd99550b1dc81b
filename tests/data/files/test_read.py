"""What cells mean, and what is refused rather than guessed."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdlkit import read_table
from mdlkit.data.files.numbers import number

BODY = "".join(f"{i + 0.5},{i % 3},{'ab'[i % 2]}\n" for i in range(20))
#: Longer than the sample from which the layout is judged.
LONG = "x,z,y\n" + BODY * 60


@pytest.fixture
def read(tmp_path):
    def read(content, *arguments, **options):
        (path := tmp_path / "t.csv").write_text(content, encoding="utf-8")
        return read_table(path, *arguments, **options)

    return read


@pytest.mark.parametrize("label", ["NA", "None", "null", "nan", "N/A", "-"])
@pytest.mark.parametrize("other", ["yes", "1"])
def test_a_label_named_like_a_missing_value_stays_a_label(read, label, other):
    table = read("x,y\n" + f"1,{label}\n2,{other}\n" * 3)
    assert table.y.tolist() == [label, other] * 3


def test_a_category_named_like_a_missing_value_stays_a_category(read):
    assert read("x,y\nNA,a\nEU,b\n?,a\nNA,b\n").X["x"].tolist() == ["NA", "EU", np.nan, "NA"]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["1", "1.0", "10", "2"], [1, 1, 10, 2]),
        (["1", "01", "001", "1"], ["1", "01", "001", "1"]),
        (["TRUE", "true", "False", "FALSE"], ["True", "True", "False", "False"]),
        (["caf\xe9", "cafe\u0301", " a ", "a"], ["caf\xe9", "caf\xe9", "a", "a"]),
        ([str(2**60), str(2**60 + 1)], [str(2**60), str(2**60 + 1)]),
        (["0.5", "2"], [0.5, 2.0]),
    ],
)
def test_labels(read, labels, expected):
    assert read("x,y\n" + "".join(f"7,{label}\n" for label in labels)).y.tolist() == expected


def test_long_identifiers_stay_distinct(read):
    assert read(f"x,y\n{10**17},a\n\n{10**17 + 1},b\n").X["x"].nunique() == 2


@pytest.mark.parametrize("target", ["Z", "z", 2, "2", -2, "-2"])
def test_target_by_name_or_position(read, target):
    table = read("x,z,y\n" + BODY, target)
    assert (table.target, list(table.X), table.classes) == ("z", ["x", "y"], [0, 1, 2])


def test_drop_and_categorical(read):
    table = read('a,"b,c",d,e,f,y\n' + "1,2,3,4,5,a\n" * 3, drop=["b,c", "4-5"], categorical="A")
    assert table.X.dtypes.astype(str).to_dict() == {"a": "category", "d": "int64"}
    assert list(table.left_out) == ["b,c", "e", "f"]


def test_repeated_names_stay_apart(read):
    assert list(read("x,x,y\n" + BODY).X) == ["x", "x (column 2)"]


def test_a_column_that_numbers_the_rows_is_left_out_only_if_so_named(read):
    rows = "".join(f"{i},{i % 3},{'ab'[i > 9]}\n" for i in range(20))
    assert list(read("ID,z,y\n" + rows).X) == ["z"]
    assert list(read("age,z,y\n" + rows).X) == ["age", "z"]


@pytest.mark.parametrize(
    "cell", [lambda i: i * 7 % 30, lambda i: f"p{i % 29}"], ids=["all", "most"]
)
def test_a_likely_identifier_stays_and_is_pointed_out(read, cell):
    table = read("who,z,y\n" + "".join(f"{cell(i)},{i % 3},a\n" for i in range(30)))
    (note,) = table.notes
    assert list(table.X) == ["who", "z"] and "'who'" in note and "drop=" in note


def test_text_that_never_recurs_is_left_out_unless_asked_for(read):
    text = "who,z,y\n" + "".join(f"p{i},{i % 3},a\n" for i in range(30))
    table = read(text)
    (note,) = table.notes
    assert list(table.X) == ["z"] and "Left out 'who'" in note
    assert list(read(text, categorical="who").X) == ["who", "z"]


@pytest.mark.parametrize(
    "form",
    [
        "%m/%d/%y %I:%M %p",
        '"%b %d, %Y"',
        "%d-%b-%y",
        "%Y/%m/%d",
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d %b %Y",
        "%d.%m.%Y %H:%M",
    ],
)
def test_dates(read, form):
    dates = pd.date_range("2024-01-09", periods=9)
    table = read("x,y\n" + "".join(f"{date:{form}},a\n" for date in dates) + "?,b\n")
    assert table.X["x"].tolist() == [*dates, pd.NaT]


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("0,1,2\n" + BODY.replace("a", "0").replace("b", "1"), 20),
        ("2020,2021,class\n" + BODY, 20),
        ("400,410.5,433,y\n" + "0.5,0.2,0.1,1\n0.3,0.2,0.6,0\n" * 4, 8),
        ("1,2,3,a\n" + "5,2,1,b\n7,0,1,a\n" * 4, 9),
        ("0,1,0\n1,0,1\n1,1,0\n0,0,1\n", 4),
        ("sky,wind,play\n" + "sun,weak,yes\nrain,strong,no\n" * 3, 6),
        ("a,b,class\n" + "a,b,yes\nb,a,no\n" * 3, 6),
        ("a,b,play\n" + "a,b,yes\nb,a,no\n" * 3, None),
        ("sun,weak,yes\nrain,strong,no\n" * 3, 6),
        ("fog,weak,yes\n" + "sun,weak,yes\nrain,strong,no\n" * 3, 7),
        ("9.5,1,rare\n" + BODY, 21),
        ("?,?,a\n" + BODY, 21),
    ],
)
def test_header_or_data(read, content, rows):
    if rows is None:
        with pytest.raises(ValueError, match="header=True or header=False"):
            read(content)
        assert len(read(content, "play").y) + 1 == len(read(content, header=False).y)
    else:
        assert len(read(content).y) == rows


@pytest.mark.parametrize(
    ("content", "message", "options"),
    [
        ("x,z,y\n" + BODY + "1,2,\n1,2,?\n", "missing in rows 22 and 23", {"skip_rows": [22, 23]}),
        ("x,z,y\n" + BODY + "1,a\n", "row 22 has 2 cells", {"skip_rows": [22]}),
        ("x,z,y\n1,2,a,9\n" + BODY, "row 2 has 4 cells", {"skip_rows": [2]}),
        ("1.5,2\n" + BODY, "row 1 has 2 cells", {"skip_rows": [1]}),
        (LONG + "1,a\n" + BODY, "row 1202 has 2 cells", {"skip_rows": [1202]}),
        (LONG + "1,2,a,9\n" + BODY, "row 1202 has 4 cells", {"skip_rows": [1202]}),
        (LONG + "1,2,a,,9,9\n" + BODY, "row 1202 has 6 cells", {"skip_rows": [1202]}),
        (LONG + "about 5,2,a\n", "'about 5' in row 1202", {"missing": "about 5"}),
        ("x,z,y\n" + BODY + "<0.1,2,a\n", "'<0.1' in row 22", {"categorical": "x"}),
        ("x,z,y\n" + BODY + "Total,19,\n", "row 22 starts with 'Total'", {"skip_rows": [22]}),
        ("x,z,y\nkg,-,-\n" + BODY, r"units with skip_rows=\[2]", {"skip_rows": [2]}),
        ("Survey, May, all\nx,z,y\n" + BODY, r"title with skip_rows=\[1]", {"skip_rows": [1]}),
        ("x,z,y\n" + BODY + "x,z,y\n" + BODY, "row 22 repeats the header", {"skip_rows": [22]}),
        ("x;y\n1,234;a\n5,678;b\n", "decimal=','", {"decimal": ","}),
        ("x,y\n01/02/2024,a\n03/04/2024,b\n", "date_format=", {"date_format": "%d/%m/%Y"}),
        ("x:y\n1:a\n2:b\n", "separator=", {"separator": ":"}),
        ("oops,1,a\n" + BODY, "header or data", {"header": False, "missing": "oops"}),
        ('x,z,y\n1,"2,a\n' + BODY, "row 2", None),
        ("x,y\n" + BODY.replace(".5", "").replace("1", "0"), "header has 2 names", None),
        ("", "empty", None),
        ("x,z,y\n", "no rows", None),
    ],
    ids=lambda value: value[-20:] if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause_and_an_option_that_settles_it(read, content, message, options):
    with pytest.raises(ValueError, match=message):
        read(content)
    if options:
        assert len(read(content, **options).y) > 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "w"}, "no column is named 'w', for target=; the columns are 'x', 'z' and 'y'"),
        ({"target": 0}, "from 1 to 3"),
        ({"drop": "y"}, "names the target"),
        ({"drop": "x,z"}, "no column is left"),
        ({"encoding": "nonsense"}, "unknown encoding"),
    ],
)
def test_wrong_options(read, options, message):
    with pytest.raises(ValueError, match=message):
        read("x,z,y\n" + BODY, **options)


def test_skipped_rows_keep_the_numbers_of_the_others(read):
    table = read("x,z,y\n\n" + BODY, skip_rows=[3, 5, 99])
    assert table.row_numbers[:3].tolist() == [4, 6, 7]
    assert table.X["x"].tolist()[:3] == [1.5, 3.5, 4.5]


def test_nothing_is_skipped_or_retyped_in_silence(read):
    table = read("Cars\ndoors,cost,y\n2,$5,Yes\n\n5more,$7,yes\n2,?,no\n")
    report = " ".join(str(table).split())
    for fact in ("3 rows, 3 columns", "3 classes", "1 missing cell", "row 1, a title", "1 blank"):
        assert fact in report
    for fact in ("'5more' in row 5", "numbers of '$'", "'Yes' and 'yes'"):
        assert fact in report


def test_a_likelier_target_is_pointed_out(read):
    assert "give target='Class'" in " ".join(read("x,Class,z\n" + BODY).notes)
    assert not read("x,Class,z\n" + BODY, "z").notes


def test_a_comma_and_a_line_break_inside_quotes(read):
    table = read('x,y\n"1 Main St, Apt 2\nLeeds",a\nYork,b\nYork,a\n')
    assert table.X["x"].tolist() == ["1 Main St, Apt 2 Leeds", "York", "York"]


def test_documents_of_many_lines(read):
    table = read(
        "text,y\n" + "".join(f'"Dear {i},\nhello, you\n\nand so\non",a\n' for i in range(300))
    )
    assert table.X["text"].tolist() == [f"Dear {i}, hello, you and so on" for i in range(300)]


def test_sentences_between_tabs_may_start_with_a_quotation_mark(read):
    sentences = ['"Fine" he said', "so so", '"Never closed', "not bad"]
    table = read("text\ty\n" + "".join(f"{s}\t{i % 2}\n" for i, s in enumerate(sentences)))
    assert table.X["text"].tolist() == sentences


def test_rows_between_two_stray_quotes_are_pointed_out(read):
    table = read('x,z,y\n1,"u,a\n3,v,b\n4,w",a\n' + "5,u,b\n" * 9)
    assert "quotation mark in row 2 is closed 2 lines further" in " ".join(table.notes)


def test_numbers_are_exact(read):
    numbers = [0.000000000000000012, np.inf, *np.random.default_rng(0).random(200).tolist()]
    rows = "".join(f"{np.format_float_positional(x)},a\n" for x in numbers)
    assert read("x,y\n" + rows).X["x"].tolist() == numbers


@pytest.mark.parametrize("rows", [30, 6000])
def test_prose_and_times_are_kept_and_keys_are_not(read, rows):
    times = pd.date_range("2024-01-01", periods=rows, freq="min")
    lines = (f'k{i}," Seen {i} times, and liked",{time},a\n' for i, time in enumerate(times))
    table = read("key,text,when,y\n" + "".join(lines))
    assert (list(table.left_out), table.to_dict()["prose"]) == (["key"], ["text"])
    assert table.X["text"][7] == "Seen 7 times, and liked"
    assert table.X["when"].tolist() == times.tolist()


def test_a_counter_is_left_out_without_a_header(read):
    table = read("".join(f"{i + 1},{i % 7 / 2},{i // 20}\n" for i in range(60)))
    assert list(table.X) == ["column2"]


def test_a_late_change_of_spelling_in_a_long_file(read):
    table = read("x;y\n" + "2,125;1\n0,5;0\n" * 300_000 + "1.234,5;NA\n")
    assert table.X["x"].iloc[[0, -1]].tolist() == [2.125, 1234.5]
    assert table.classes == ["0", "1", "NA"]


def test_negative_amounts_of_money(read):
    assert read("x,y\n$-1.5,a\n-$2,b\n$3,a\n").X["x"].tolist() == [-1.5, -2, 3]


@given(st.floats(-1e12, 1e12).map(lambda x: round(x, 2)), st.sampled_from([",", "'", "\xa0", ""]))
def test_numbers_with_either_mark_and_any_grouping(x, grouping):
    written = f"{x:_.2f}"
    assert number(written.replace("_", grouping), ".") == x
    assert number(written.replace(".", ",").replace("_", grouping.replace(",", ".")), ",") == x


@given(st.text(alphabet='01a.,;\t "\n?-', max_size=60))
def test_any_text_is_read_or_refused_by_name(tmp_path_factory, content):
    (path := tmp_path_factory.getbasetemp() / "any.csv").write_text(content)
    try:
        table = read_table(path)
    except ValueError as error:
        assert type(error.__cause__) is ValueError
    else:
        assert len(table.X) == len(table.y) > 0
