import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdlkit.tasks import read_unipen, unipen

DIGITS = """\
.INCLUDE header.doc
.HIERARCHY DIGIT

.SEGMENT DIGIT 0 ? "1"
.COMMENT 1 12 5
.PEN_DOWN
 5 9
 5 0
.PEN_UP
.DT 100

.SEGMENT DIGIT 1-2 ? "7"
.COMMENT 7 3 6
.PEN_DOWN
 0 9
 9 9
 4 0
.PEN_UP
.PEN_DOWN
 3 5
 8 5
.PEN_UP
"""
STROKES = [[[[5, 9], [5, 0]]], [[[0, 9], [9, 9], [4, 0]], [[3, 5], [8, 5]]]]

WORD = r"""
.COORD T Y X
.WRITER_ID Ann Lee
.START_SET first
.PEN_DOWN
0 1 10
1 2 20
2 3 30
.PEN_UP
3 4 40
.PEN_DOWN 4 5 50
5 6.5 -60
.SEGMENT WORD 0-2 OK "a \"b\""
.SEGMENT CHARACTER 0:0-0:1 OK "a"
.SEGMENT CHARACTER 0:2-2:0, 2:1 GOOD "\""
.START_SET second
.WRITER_ID Bo
.SEGMENT CHARACTER ? ? "c"
.PEN_DOWN
0 7 70
.SEGMENT CHARACTER "d"
.PEN_DOWN
0 8 80
.SEGMENT CHARACTER 0 "e"
"""


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("unipen") / "ink.dat"

    def read(content, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_unipen(path, **options)

    return read


def points(ink):
    return [[stroke.tolist() for stroke in character] for character in ink.characters]


def compress(data):
    """The .Z format, for input short enough that every code has nine bits."""
    table, word, codes = {bytes([i]): i for i in range(256)}, b"", []
    for byte in (data[i : i + 1] for i in range(len(data))):
        if word + byte not in table:
            codes.append(table[word])
            table[word + byte], word = len(table) + 1, b""
        word += byte
    number = sum(code << 9 * i for i, code in enumerate([*codes, table[word]]))
    return b"\x1f\x9d\x90" + number.to_bytes((9 * len(codes) + 16) // 8, "little")


@pytest.mark.parametrize(
    "content",
    [
        DIGITS,
        gzip.compress(DIGITS.encode()),
        compress(DIGITS.encode()),
        DIGITS.encode("utf-8-sig"),
        DIGITS.replace("\n", "\r\n"),
        DIGITS.replace("\n", "\r"),
        DIGITS.replace("\n", " \n\n  "),
        DIGITS.replace(" ", "\t").rstrip(),
        DIGITS.lower(),
        "A title\n" + DIGITS,
        ".COMMENT caf\xe9\n".encode("latin-1") + DIGITS.encode(),
    ],
    ids=range(11),
)
def test_the_pen_digits_however_they_are_saved(read, content):
    ink = read(content)
    assert points(ink) == STROKES
    assert (ink.labels.tolist(), ink.writers.tolist()) == (["1", "7"], ["12", "3"])


def test_levels_sets_ranges_and_coordinates(read):
    ink = read(WORD, level="CHARACTER")
    assert ink.labels.tolist() == ["a", '"', "c", "d", "e"]
    assert ink.writers.tolist() == ["Ann Lee", "Ann Lee", "Bo", "Bo", "Bo"]
    assert points(ink) == [
        [[[10, 1], [20, 2]]],
        [[[30, 3]], [[50, 5]], [[-60, 6.5]]],
        [[[70, 7]]],
        [[[80, 8]]],
        [[[70, 7]]],
    ]
    word = read(WORD, level="WORD")
    assert (word.labels.tolist(), len(word.characters[0])) == (['a "b"'], 2)


def test_other_comments_name_no_writer(read):
    assert read(DIGITS.replace("7 3 6", "1994 3 6")).writers is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no line starts with .SEGMENT"),
        (DIGITS.encode("utf-16"), "ASCII or UTF-8"),
        (WORD, "'WORD' and 'CHARACTER'; choose one with level="),
        (DIGITS.replace(" 9 9", " 9 nine"), "line 16: .* found '9 nine'"),
        (DIGITS.replace(" 9 9", " 9 nan"), "line 16"),
        (DIGITS.replace(" 9 9", " 9,5 9"), "line 16"),
        (DIGITS.replace(" 9\n 5 0", " 9 1\n 5 0 2"), r"line 7: .*\.COORD"),
        (".COORD X T\n" + DIGITS, "must name X and Y"),
        (DIGITS.replace('"7"', ""), "line 12: the segment has no label"),
        (DIGITS.replace('"7"', '"7'), "line 12: expected .SEGMENT"),
        (DIGITS.replace("1-2", "1-999999999"), "there are 3 components"),
        (DIGITS.replace("1-2", "2-1"), "ends before it starts"),
        (DIGITS.replace("1-2", "1:3-2"), "runs past the points"),
        (DIGITS.replace("1-2", "1..2"), "not like 3, 3-5"),
        (DIGITS.replace("1-2", ",".join(["0-2"] * 30)), "each point over 20 times"),
        ('.SEGMENT A 0 ? "a"\n.PEN_UP\n1 2', "no .PEN_DOWN points"),
        (DIGITS[: DIGITS.rindex(" 8 5")], "cut short"),
        (compress(DIGITS.encode())[:-8], "cut short|line"),
        (gzip.compress(DIGITS.encode())[:-9], "damaged or cut short"),
        (b"\x1f\x9d\x90" + b"\xff" * 20, "damaged or cut short"),
    ],
    ids=range(20),
)
def test_faults_are_named_with_the_file(read, content, message):
    with pytest.raises(ValueError, match=f"ink.dat: .*({message})"):
        read(content)


def test_a_long_label_takes_room_once_and_comes_back_whole(read):
    label = "a" * 10_000 + "\0"
    ink = read(DIGITS.replace('"7"', f'"{label}"') + DIGITS * 50)
    assert ink.labels[1] == label
    assert ink.labels.nbytes < len(label)


def test_a_run_on_statement_gives_a_short_message(read):
    with pytest.raises(ValueError, match="expected the numbers") as refusal:
        read(".COORD X Y" + " T" * 1000 + "\n" + DIGITS)
    assert len(str(refusal.value).partition("ink.dat")[2]) < 200


def test_an_unknown_level_lists_the_known(read):
    with pytest.raises(ValueError, match="one of 'DIGIT'"):
        read(DIGITS, level="WORD")


def test_unpacking_stops_at_the_limit(read, monkeypatch):
    monkeypatch.setattr(unipen, "MAX_CHARACTERS_OF_TEXT", 1000)
    with pytest.raises(ValueError, match="over 1,000 characters"):
        read(gzip.compress(b" " * 100_000))


@given(
    st.sampled_from([DIGITS.encode(), compress(DIGITS.encode()), gzip.compress(DIGITS.encode())]),
    st.integers(0, 250),
    st.integers(0, 8),
    st.binary(max_size=4) | st.text('0123456789-:,"\n .', max_size=4).map(str.encode),
)
def test_a_damaged_file_gives_strokes_or_a_value_error(read, content, start, cut, patch):
    try:
        ink = read(content[:start] + patch + content[start + cut :])
    except ValueError as error:
        assert "ink.dat: " in str(error)
    else:
        assert all(s.shape[1] == 2 and len(s) for strokes in ink.characters for s in strokes)


def strokes_of(text, tmp_path):
    (path := tmp_path / "ink.dat").write_text(text + '\n.SEGMENT DIGIT 0 ? "1"\n')
    return [stroke.tolist() for stroke in read_unipen(path).characters[0]]


@pytest.mark.parametrize(
    "text",
    [
        ".PEN_DOWN 1 2 3 4\n5 6",
        ".COORD T X Y\n.PEN_DOWN\n0 1 2 0 3\n4 0 5 6",
        ".COMMENT as in\n  .PEN_DOWN\n  9 9\n  .COORD Y X\n.PEN_DOWN\n1 2\n3 4\n5 6",
    ],
)
def test_points_flow_over_lines_and_comments_hold_no_keywords(text, tmp_path):
    assert strokes_of(text, tmp_path) == [[[1, 2], [3, 4], [5, 6]]]


def test_axes_that_an_included_file_may_name_are_not_guessed(tmp_path):
    with pytest.raises(ValueError, match=r"line 3.*\.COORD"):
        strokes_of(".INCLUDE header\n.PEN_DOWN\n1 2 0 0\n3 4 0 1", tmp_path)
