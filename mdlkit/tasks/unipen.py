"""Reading pen strokes from UNIPEN files.

A file is a series of statements, each a ``.KEYWORD`` at the start of a line and the text up to
the next. ``.PEN_DOWN`` and ``.PEN_UP`` hold points; those that are not empty are the components,
numbered from 0 in each set. A ``.SEGMENT`` gives a label to some components.
"""

import gzip
import math
import os
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import uncompresspy

from .._support.checks import Array, among, show
from .._support.report import listed
from .ink import Ink

MAX_CHARACTERS_OF_TEXT = 500_000_000
#: How many times over the segments of one level may use the points of a file.
MAX_OVERLAP = 20

_OPENERS = {b"\x1f\x8b": gzip.open, b"\x1f\x9d": uncompresspy.open}
_KEYWORD = re.compile(r"^([ \t]*)\.([A-Za-z]\w*)", re.MULTILINE)
#: The statements that hold free text, in which an indented keyword is only a word.
_FREE_TEXT = re.compile(r"COMMENT|\w+_(INFO|CONTACT|SOURCE)|SETUP|PAD|KEYWORD|RESERVE")
_SEGMENT = re.compile(r'([^"]*)(?:"((?:[^"\\]|\\.)*)"\s*)?', re.DOTALL)
_RANGE = re.compile(r"(\d{1,9})(?::(\d{1,9}))?(?:-(\d{1,9})(?::(\d{1,9}))?)?")
# UCI's pen digits follow each segment with a comment: the digit, the writer and a serial number.
_UCI_COMMENT = re.compile(r"\s*(\d)\s+(\d+)\s+\d+\s*")


def read_unipen(path: str | os.PathLike[str], level: str | None = None) -> Ink:
    """The labelled segments of a UNIPEN file, such as UCI's pen digits (Alpaydin and Alimoglu).

    Parameters
    ----------
    path : path
        A text file, which may be packed with gzip or compress (``.Z``). The files that it
        names in ``.INCLUDE`` are not read.
    level : str, optional
        The kind of segment to read, such as "CHARACTER", where the file has several.

    Returns
    -------
    Ink
        The pen-down strokes of each segment. Labels and writers are text. Writers come from
        ``.WRITER_ID``, or from the comments of the pen digits.
    """
    try:
        return _collect(_parse(_text(Path(path))), level)
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None


@dataclass
class _Segment:
    line: int
    level: str
    ranges: str
    label: str | None
    writer: str | None
    #: The components of its set, as (whether the pen is down, points).
    components: list[tuple[bool, Array]] = field(repr=False)
    #: The components between this statement and the next segment of its level.
    start: int
    stop: int | None = None


def _text(path: Path) -> str:
    with path.open("rb") as file:
        opener = _OPENERS.get(file.read(2), open)
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="backslashreplace") as file:
            text: str = file.read(MAX_CHARACTERS_OF_TEXT + 1)
    except (EOFError, ValueError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"the packed file is damaged or cut short ({error})") from None
    if len(text) > MAX_CHARACTERS_OF_TEXT:
        raise ValueError(f"it holds over {MAX_CHARACTERS_OF_TEXT:,} characters; split it")
    return text


def _statements(text: str) -> Iterator[tuple[int, str, str]]:
    """Each statement's line number, keyword and arguments."""
    preamble, *parts = _KEYWORD.split(text)
    line = 1 + preamble.count("\n")
    margin = math.inf
    for indent, keyword, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if len(indent) <= margin:
            yield line, keyword.upper(), body
            margin = len(indent) if _FREE_TEXT.fullmatch(keyword.upper()) else math.inf
        line += body.count("\n")


def _parse(text: str) -> list[_Segment]:
    segments: list[_Segment] = []
    components: list[tuple[bool, Array]] = []
    latest: dict[str, _Segment] = {}
    axes, writer, previous, uci = ["X", "Y"], None, "", False
    declared = included = False
    for line, keyword, body in _statements(text):
        if keyword in ("PEN_DOWN", "PEN_UP") and body.strip():
            components.append(
                (keyword == "PEN_DOWN", _points(body, axes, line, declared, included))
            )
        elif keyword == "SEGMENT":
            level, ranges, label = _segment_fields(body, line)
            if level in latest:
                latest[level].stop = len(components)
            latest[level] = _Segment(
                line, level, ranges, label, writer, components, len(components)
            )
            segments.append(latest[level])
        elif keyword == "COMMENT" and previous == "SEGMENT" and writer is None:
            if (match := _UCI_COMMENT.fullmatch(body)) and match[1] == segments[-1].label:
                segments[-1].writer, uci = match[2], True
        elif keyword == "WRITER_ID":
            writer = " ".join(body.split()) or None
        elif keyword == "START_SET":
            components, latest = [], {}
        elif keyword == "INCLUDE":
            included = True
        elif keyword == "COORD":
            axes, declared = body.upper().split(), True
            if not {"X", "Y"} <= set(axes):
                raise ValueError(f"line {line}: .COORD must name X and Y, not {show(axes)}")
        previous = keyword
    # A .Z file has no checksum, but the pen digits lift the pen after every stroke.
    if uci and previous == "PEN_DOWN":
        raise ValueError("it ends in the middle of a stroke; is the file cut short?")
    return segments


def _points(body: str, axes: list[str], line: int, declared: bool, included: bool) -> Array:
    """The X and Y of each point.

    Line breaks mean nothing in the format, but without .COORD they are the only check on the axes.
    If an included file may name others, four numbers on a line are not taken for two points.
    """
    rows, width = [row.split() for row in body.split("\n")], len(axes)
    odd = [len(row) % width or (included and not declared and len(row) > width) for row in rows]
    numbers = _numbers(body.split())
    if numbers is None or len(numbers) % width or (any(odd) and not declared):
        bad = next(i for i, row in enumerate(rows) if odd[i] or _numbers(row) is None)
        raise ValueError(
            f"line {line + bad}: expected the numbers {show(' '.join(axes))} (.COORD says which), "
            f"but found {show(' '.join(rows[bad]))}"
        )
    return numbers.reshape(-1, width)[:, [axes.index("X"), axes.index("Y")]]


def _numbers(words: list[str]) -> Array | None:
    try:
        numbers = np.array(words, float)
    except ValueError:
        return None
    return numbers if np.isfinite(numbers).all() else None


def _segment_fields(body: str, line: int) -> tuple[str, str, str | None]:
    match = _SEGMENT.fullmatch(body)
    if not match or not (words := match[1].split()):
        raise ValueError(
            f'line {line}: expected .SEGMENT LEVEL COMPONENTS QUALITY "LABEL", '
            f"but found {show(body.strip())}"
        )
    level, *rest = words
    ranges = "".join(word for word in rest if not word.isalpha() and word != "?")
    escapes = {"n": "\n", "t": "\t", '"': '"', "\\": "\\"}
    label = match[2] and re.sub(r"\\(.)", lambda found: escapes.get(found[1], found[0]), match[2])
    return level, ranges, label


def _collect(segments: list[_Segment], level: str | None) -> Ink:
    levels = list(dict.fromkeys(segment.level for segment in segments))
    if not levels:
        raise ValueError("no line starts with .SEGMENT; is it a UNIPEN file, in ASCII or UTF-8?")
    if level is None and len(levels) > 1:
        raise ValueError(f"it has segments of {listed(map(show, levels))}; choose one with level=")
    level = levels[0] if level is None else among(level, "level", levels)
    segments = [segment for segment in segments if segment.level == level]

    sets = {id(segment.components): segment.components for segment in segments}
    allowance = MAX_OVERLAP * sum(len(points) for each in sets.values() for _, points in each)
    characters = []
    for segment in segments:
        if not segment.label:
            raise ValueError(f"line {segment.line}: the segment has no label in double quotes")
        strokes = []
        for down, points in _pieces(segment):
            if (allowance := allowance - len(points)) < 0:
                raise ValueError(f"its segments use each point over {MAX_OVERLAP} times")
            if down:
                strokes.append(points)
        if not strokes:
            raise ValueError(f"line {segment.line}: the segment has no .PEN_DOWN points")
        characters.append(strokes)
    # As objects: in an array of text, every entry would take the room of the longest.
    labels, writers = np.array([(s.label, s.writer) for s in segments], object).T
    return Ink(characters, labels, None if None in writers else writers)


def _pieces(segment: _Segment) -> Iterator[tuple[bool, Array]]:
    """The parts of components that a segment names, as in ``3``, ``3-5,8`` or ``3:10-4:2``."""
    components = segment.components
    if not segment.ranges:
        yield from components[segment.start : segment.stop]
        return
    for text in segment.ranges.split(","):
        where = f"line {segment.line}: the segment names {show(text)}"
        if not (match := _RANGE.fullmatch(text)):
            raise ValueError(f"{where}, which is not like 3, 3-5 or 3:10-4:2")
        first, start = int(match[1]), int(match[2] or 0)
        last, end = (int(match[3]), match[4]) if match[3] else (first, match[2])
        if max(first, last) >= len(components):
            raise ValueError(
                f"{where}, but there are {len(components):,} components, numbered from 0. "
                "Is the file cut short, or are its points in an .INCLUDE file, which is not read?"
            )
        stop = int(end) + 1 if end else len(components[last][1])
        if (first, start) >= (last, stop):
            raise ValueError(f"{where}, which ends before it starts")
        if start >= len(components[first][1]) or stop > len(components[last][1]):
            raise ValueError(f"{where}, which runs past the points of a component")
        for i in range(first, last + 1):
            down, points = components[i]
            yield down, points[start if i == first else 0 : stop if i == last else None]
