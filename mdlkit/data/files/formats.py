"""From a path to the cells of a table, through the reader for its format."""

import bz2
import gzip
import io
import lzma
import re
import warnings
import zipfile
from collections.abc import Callable
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import IO, Any, AnyStr, BinaryIO

import pandas as pd

from ..._support.checks import show
from ..._support.extras import require
from ..._support.report import listed
from .delimited import read_delimited
from .layout import SAMPLE_ROWS, find_layout
from .numbers import faithful
from .options import Options, option
from .sheet import Sheet, check_size, is_blank

#: The most bytes of what cannot be read in pieces: a pipe, or an ARFF file.
MAX_BYTES = 2**30
COMPRESSED: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_UNREAD = ".xls .ods .numbers .json .jsonl .npy .npz .mat .pkl .pickle .feather .h5 .zst .z .tar"


def read_sheet(path: Path, options: Options) -> Sheet:
    """The cells of the table at `path`. Its suffix names the compression and the format."""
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
            return _read_workbook(stream, options)
        if suffix in (".parquet", ".pq"):
            return _read_parquet(stream, options)
        text = stack.enter_context(io.TextIOWrapper(stream, options.encoding))
        if suffix == ".arff":
            return _read_arff(_whole(text), options)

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


def _read_workbook(stream: BinaryIO, options: Options) -> Sheet:
    openpyxl = require("openpyxl", "excel", "reading xlsx")
    with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        sheet = _choose_sheet(book.worksheets, options.sheet)
        frame = pd.DataFrame(sheet.values, dtype=object)
    frame = frame.set_axis(frame.index + 1).drop(index=list(options.skip_rows), errors="ignore")
    used = [j for j in frame if not is_blank(frame[j]).all()]
    frame = frame.loc[:, min(used, default=0) : max(used, default=0)]
    frame.columns = range(frame.shape[1])
    check_size(*frame.shape)
    # A sheet has titles, blank rows and numbers typed as text, just as a CSV file has.
    top = frame.head(SAMPLE_ROWS).map(lambda cell: "" if pd.isna(cell) else str(cell).strip())
    layout = find_layout(dict(zip(top.index, top.to_numpy().tolist(), strict=True)), options)
    result = Sheet.laid_out(frame.loc[min(layout.rows) :], layout, options.decimal or ".")
    result.cells = result.cells.infer_objects()
    result.text = {j for j in _text_columns(result.cells) if not faithful(_texts(result.cells[j]))}
    if len(book.worksheets) > 1:
        result.notes.insert(0, f"The table is on sheet {sheet.title!r}.")
    return result


def _text_columns(cells: pd.DataFrame) -> set[int]:
    return {j for j in cells if pd.api.types.infer_dtype(cells[j]) == "string"}


def _texts(column: pd.Series) -> set[str]:
    return {cell.strip() for cell in column.dropna().unique()}


def _choose_sheet(sheets: list[Any], name: str | None) -> Any:
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs record a wrong size, which would cut rows off
    if name is not None:
        for sheet in sheets:
            if sheet.title.casefold() == name.casefold():
                return sheet
        titles = listed(repr(sheet.title) for sheet in sheets)
        raise ValueError(f"no sheet is named {name!r}; the workbook has {titles}")
    tables = [sheet for sheet in sheets if _holds_table(sheet)]
    if len(tables) > 1:
        titles = listed(repr(sheet.title) for sheet in tables)
        raise ValueError(f"sheets {titles} each hold a table; choose one with {option('sheet')}")
    return (tables or sheets)[0]


def _holds_table(sheet: Any) -> bool:
    top = sheet.iter_rows(max_row=100, values_only=True)
    return sum(sum(cell is not None for cell in row) > 1 for row in top) > 2


def _read_parquet(stream: BinaryIO, options: Options) -> Sheet:
    parquet = require("pyarrow.parquet", "parquet", "reading Parquet")
    file = parquet.ParquetFile(stream)
    check_size(file.metadata.num_rows, file.metadata.num_columns)
    for column in file.schema_arrow:
        if column.type.num_fields:
            raise ValueError(f"column {column.name!r} holds {column.type}, not single values")
    frame = file.read().to_pandas()
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    nominal = {j for j, dtype in enumerate(frame.dtypes) if dtype == "category"}
    return _typed_sheet(frame, nominal, options)


def _read_arff(text: str, options: Options) -> Sheet:
    arff = require("arff", "arff", "reading ARFF")
    # liac-arff knows no dates, cuts the fraction off an "integer", and takes no tab for a space.
    declaration = r"""(?im)^(\s*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+)"""
    text = re.sub(declaration + r"date\b.*", r"\1string", text)
    text = re.sub(declaration + r"integer\b.*", r"\1numeric", text)
    text = re.sub(r"(?im)^\s*?(@attribute|@relation)\t", r"\1 ", text)
    content = arff.loads(text)
    names = [name for name, _ in content["attributes"]]
    nominal = {j for j, (_, kind) in enumerate(content["attributes"]) if isinstance(kind, list)}
    return _typed_sheet(pd.DataFrame(content["data"], columns=names), nominal, options)


def _typed_sheet(frame: pd.DataFrame, nominal: set[int], options: Options) -> Sheet:
    cells = frame.set_axis(range(frame.shape[1]), axis=1).set_axis(range(1, len(frame) + 1))
    cells = cells.drop(index=list(options.skip_rows), errors="ignore")
    names = [str(name).strip() for name in frame.columns]
    return Sheet(cells, names, nominal=nominal, text=_text_columns(cells))
