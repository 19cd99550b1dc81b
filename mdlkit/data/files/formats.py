"""From a path to the cells of a table, through the reader for its format."""

import bz2
import gzip
import io
import lzma
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import IO, Any, AnyStr, BinaryIO

import numpy as np
import pandas as pd

from ..._support.checks import show
from ..._support.extras import require
from ..._support.report import listed
from .arff import START, read_arff
from .arrays import ARRAYS, load_array
from .delimited import read_delimited
from .options import Options, option
from .sheet import Sheet, check_size, numbers_first
from .workbook import read_workbook

#: The most bytes of what cannot be read in pieces: a pipe, or an ARFF file.
MAX_BYTES = 2**30
COMPRESSED: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_UNREAD = ".xls .ods .numbers .json .jsonl .mat .pkl .pickle .feather .h5 .zst .z .tar"
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)


@contextmanager
def opened(path: str | os.PathLike[str], options: Options) -> Iterator[Sheet]:
    """The cells of the table at `path`. An error, also in the caller's block, names the file."""
    with naming_errors(path, options.encoding):
        sheet = _read_sheet(Path(path), options)
        if sheet.cells.empty:
            raise ValueError("the table has no rows")
        if options.skip_rows:
            sheet.notes.append(f"Skipped, as asked: row {listed(sorted(options.skip_rows))}.")
        if sheet.header is None:
            sheet.notes.append("There is no header.")
        else:
            _check_rows_are_data(sheet.cells, sheet.header)
        yield sheet


@contextmanager
def naming_errors(path: str | os.PathLike[str], encoding: str = "") -> Iterator[None]:
    """Turn whatever a library raises for a damaged file into a ValueError that names the file."""
    try:
        yield
    except UnicodeError as error:
        raise ValueError(
            f"{path} is not text in the encoding {encoding}; "
            f"give its {option('encoding')}, such as cp1252 or utf-16"
        ) from error
    except (FileNotFoundError, IsADirectoryError, PermissionError, ImportError, MemoryError):
        raise
    except Exception as error:
        damaged = "" if type(error) is ValueError else "cannot be read: "
        raise ValueError(f"{path}: {damaged}{error}") from error


def _read_sheet(path: Path, options: Options) -> Sheet:
    """The suffix names the compression and the format."""
    if path.suffix.lower() in ARRAYS:
        return _read_array(path, options)
    with ExitStack() as stack:
        file: Any = stack.enter_context(path.open("rb"))
        if not file.seekable():  # a pipe can be read only once
            file = io.BytesIO(_whole(file))
        size, stream = file.seek(0, io.SEEK_END), file
        file.seek(0)
        if path.suffix.lower() in COMPRESSED:
            stream = stack.enter_context(COMPRESSED[path.suffix.lower()](stream))
            path = path.with_suffix("")
        elif path.suffix.lower() == ".zip":
            archive = stack.enter_context(zipfile.ZipFile(stream))
            member = _only_member(archive)
            stream, path = stack.enter_context(archive.open(member)), Path(member.filename)
        suffix = path.suffix.lower()
        if suffix in _UNREAD.split():
            raise ValueError(f"{suffix} files are not read; save it as CSV, xlsx or Parquet")
        if suffix in (".xlsx", ".xlsm"):
            return read_workbook(stream, options)
        if suffix in (".parquet", ".pq"):
            return _read_parquet(stream, options)
        text = stack.enter_context(io.TextIOWrapper(stream, options.encoding))
        is_arff = suffix == ".arff" or START.match(text.read(2**16))
        text.seek(0)
        if is_arff:
            return read_arff(_whole(text), options)

        def count_lines() -> float:
            """An estimate from the file's first megabyte, however well that is compressed."""
            text.seek(0)
            lines = 0
            while (piece := text.read(2**20)) and lines < 2**24:
                lines += piece.count("\n")
                if file.tell() >= 2**20:
                    break
            return float(lines * size / max(file.tell(), 1))

        plain = stream is file and not isinstance(file, io.BytesIO)
        return read_delimited(text, options, count_lines, path.absolute() if plain else None)


def _whole(stream: IO[AnyStr]) -> AnyStr:
    nothing, step = stream.read(0), min(MAX_BYTES, 2**20)
    pieces = list(islice(iter(lambda: stream.read(step), nothing), MAX_BYTES // step))
    if stream.read(1):
        raise ValueError(f"a pipe or ARFF file may hold {MAX_BYTES:,} bytes; use a CSV file")
    return nothing.join(pieces)


def _only_member(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    files = [m for m in archive.infolist() if not m.is_dir() and "__MACOSX" not in m.filename]
    if len(files) != 1:
        names = listed(show(member.filename) for member in files) or "nothing"
        raise ValueError(f"the archive must hold one file, but holds {names}; unpack it")
    return files[0]


def _read_parquet(stream: BinaryIO, options: Options) -> Sheet:
    file = require("pyarrow.parquet", "parquet", "reading Parquet").ParquetFile(stream)
    check_size(file.metadata.num_rows, file.metadata.num_columns)
    frame = file.read().flatten().to_pandas(integer_object_nulls=True)
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    sheet = Sheet.typed(frame, options)
    # Arrow gives categories back only if they are text.
    written = (file.schema_arrow.pandas_metadata or {}).get("columns", ())
    categories = {column["name"] for column in written if column["pandas_type"] == "categorical"}
    sheet.nominal |= {j for j, name in enumerate(frame.columns) if name in categories}
    for j, column in sheet.cells.items():
        if pd.api.types.infer_dtype(column) == "integer" and column.dtype != "category":
            if column.dropna().abs().max() >= 2**53:  # a float would merge them
                sheet.text.add(j)
                sheet.cells[j] = column.astype(object)
            elif column.hasnans:
                sheet.cells[j] = column.astype(float)
    return sheet


def _read_array(path: Path, options: Options) -> Sheet:
    array = load_array(path)
    if not isinstance(array, np.ndarray):
        raise ValueError("a sparse matrix can hold only features")
    sheet = Sheet.typed(pd.DataFrame(array), options)
    return sheet if array.dtype.names else replace(sheet, header=[""] * array.shape[1])


def _check_rows_are_data(cells: pd.DataFrame, header: list[str]) -> None:
    """Refuse a second header and a row of totals, which would pass for rows of categories."""
    again = cells if cells.shape[1] > 1 else cells[:0]
    for j in numbers_first(cells):
        again = again[again[j].isin([header[j]])] if again[j].dtype.kind == "O" else again[:0]
        if again.empty:
            break
    last = cells.index[-1]
    first = str(cells.at[last, 0]).strip()
    if len(again):
        at, what = again.index[0], "repeats the header"
    elif _SUMMARY.fullmatch(first) and (cells[0] == cells.at[last, 0]).sum() == 1:
        at, what = last, f"starts with {first!r}, like a summary"
    else:
        return
    raise ValueError(f"row {at} {what}; leave it out with {option('skip_rows', [at])}")
