"""Printing a result, and saving its plot."""

import io
import json
import os
import sys
import uuid
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .._support.extras import require
from .process import writing

PLOT_FORMATS = (".png", ".svg", ".pdf", ".eps", ".jpg", ".jpeg", ".tif", ".tiff", ".webp")


def check_plot(arguments: Namespace) -> None:
    """Refuse a plot that could not be saved, before any work is done."""
    if arguments.plot is None:
        return
    path, problem = Path(arguments.plot).resolve(), None
    inputs = [*arguments.inputs, *map(vars(arguments).get, ("strokes", "labels"))]
    if path.exists() and any(p and os.path.exists(p) and path.samefile(p) for p in inputs):
        problem = "that would overwrite an input"
    elif path.is_dir():
        problem = "that is a folder"
    elif Path(arguments.plot).suffix.lower() not in PLOT_FORMATS:
        problem = f"the name must end in one of {' '.join(PLOT_FORMATS)}"
    elif not path.parent.is_dir():
        problem = "that folder does not exist"
    elif path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        problem = "that file cannot be written"
    elif not os.access(path.parent, os.W_OK):
        problem = "that folder cannot be written"
    if problem:
        raise ValueError(f"--plot {arguments.plot}: {problem}")
    require("matplotlib", "plot", "--plot").use("agg")


def publish(arguments: Namespace, *reports: Any, plot: Callable[[], Any] | None = None) -> None:
    """Print the reports, as text or as one JSON object, and save `plot` or the last one's."""
    try:
        if arguments.json:
            merged = {key: value for report in reports for key, value in report.to_dict().items()}
            print(json.dumps(merged, indent=2, allow_nan=False))
        else:
            print(*reports, sep="\n\n")
        sys.stdout.flush()
    finally:  # a closed pipe must not cost the plot, nor a failed plot the report
        if vars(arguments).get("plot") is not None:
            _save_plot((plot or reports[-1].plot)().figure, Path(arguments.plot))


def _save_plot(figure: Any, path: Path) -> None:
    from matplotlib import pyplot

    image = io.BytesIO()
    figure.savefig(image, format=path.suffix[1:].lower(), dpi=150)
    pyplot.close(figure)
    path = path.resolve()
    draft = path.with_name(f".mdlkit-{uuid.uuid4().hex}")
    with writing:
        try:
            draft.write_bytes(image.getvalue())
            draft.replace(path)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from error
        finally:
            draft.unlink(missing_ok=True)
