"""Where a new figure goes: to pyplot, or off screen when a notebook only needs its picture."""

import io
import warnings
from collections.abc import Callable
from contextvars import ContextVar
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# A plot chooses its own size, so it must make its own figure; this tells it which kind.
_off_screen = ContextVar("off_screen", default=False)


def new_figure(size: tuple[float, float]) -> "Figure":
    """A figure of `size` inches. pyplot shows it and keeps it, except within `picture`."""
    if find_spec("matplotlib") is None:
        raise ImportError("plots need matplotlib: install mdlkit's 'plot' extra")
    if _off_screen.get():
        from matplotlib.figure import Figure

        return Figure(figsize=size, layout="constrained")
    from matplotlib import pyplot

    return pyplot.figure(figsize=size, layout="constrained")


def picture(plot: Callable[[], "Axes"]) -> bytes | None:
    """What `plot` draws, as a PNG file.

    It is None without matplotlib, and if the data span no area, as a single point or bars of
    length 0 do.
    """
    if find_spec("matplotlib") is None:
        return None
    token = _off_screen.set(True)
    try:
        ax = plot()
    finally:
        _off_screen.reset(token)
    if not (ax.dataLim.width > 0 and ax.dataLim.height > 0):
        return None
    file = io.BytesIO()
    with warnings.catch_warnings():
        # The text above the picture spells out a name that the font cannot draw.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
        ax.figure.figure.savefig(file, format="png", dpi=100)
    return file.getvalue()
