"""The start of a report: what was read or made."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from .._support.report import Grid, Report, counted, listed
from ..data.files.read import TableFile


@dataclass(frozen=True)
class Account(Report):
    """Words to print, and `facts` for JSON. It does not keep the data alive."""

    parts: Sequence[str | Grid]
    facts: dict[str, Any]

    @classmethod
    def of(cls, tables: Mapping[Any, TableFile], note: str = "") -> Self:
        """A paragraph on one file, or a table of several."""
        files = list(tables.values())
        facts = [table.to_dict() for table in files]
        parts = (
            _side_by_side(files, facts) if files[1:] else [p for t in files for p in t._sections()]
        )
        return cls([*parts, *filter(None, [note])], {"read": facts})

    def with_files(self, labels: TableFile | None, arrays: Mapping[str, Any]) -> Self:
        """The account after that of a file of labels and of arrays, which are keyed by path."""
        parts, facts = [], list(self.facts["read"])
        for path, X in arrays.items():
            rows, width = X.shape[0], len(X.dtype.names) if X.ndim == 1 else X.shape[1]
            stored = f", sparse with {counted(X.nnz, 'value')}" if hasattr(X, "nnz") else ""
            parts.append(
                f"Read {path}: {counted(rows, 'row')}, {counted(width, 'column')}{stored}."
            )
            facts.append({"path": path, "rows": rows, "columns": width, "sparse": bool(stored)})
        if labels is not None:
            notes = " ".join([f"the target {labels.about_target()}.", *labels.notes])
            parts.append(f"Read {counted(len(labels.y), 'label')} from {labels.path}: {notes}")
            facts.append(labels.to_dict())
        return replace(
            self, parts=[*filter(None, [" ".join(parts)]), *self.parts], facts={"read": facts}
        )

    def to_dict(self) -> dict[str, Any]:
        return self.facts

    def _sections(self) -> Sequence[str | Grid]:
        return self.parts


def _side_by_side(files: list[TableFile], facts: list[dict[str, Any]]) -> Iterator[str | Grid]:
    first, *others = {table.about_target() for table in files}
    yield f"Read {len(files):,} files." + ("" if others else f" In each, the target {first}.")
    names = {"file": [table.path for table in files]}
    counts = {key: [about[key] for about in facts] for key in ("rows", "columns")}
    if others:
        names["target"] = [table.target for table in files]
        counts["classes"] = [about["classes"] for about in facts]
    counts["categorical"] = [len(about["categorical"]) for about in facts]
    counts["dates"] = [len(about["dates"]) for about in facts]
    counts["missing cells"] = [about["missing"] for about in facts]
    figures = {
        key: ["-" if count is None else f"{count:,}" for count in column]
        for key, column in counts.items()
        if any(column)
    }
    cells = names | figures
    yield Grid(list(cells), list(zip(*cells.values(), strict=True)), left=len(names))
    places: dict[tuple[str, ...], list[str]] = {}
    for table in (table for table in files if table.notes):
        places.setdefault(table.notes, []).append(table.path)
    for notes, paths in places.items():
        yield f"{'Each file' if len(paths) == len(files) else listed(paths)}: {' '.join(notes)}"
