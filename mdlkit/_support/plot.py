"""What every plot shares."""

from typing import TYPE_CHECKING

from .figures import new_figure
from .report import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LONGEST = 32


def axes(ax: "Axes | None", size: tuple[float, float] = (7.0, 4.4)) -> "Axes":
    """The user's axes, or those of a new figure."""
    if ax is not None:
        return ax
    new = new_figure(size).add_subplot()
    new.spines[["top", "right"]].set_visible(False)
    return new


def legend_beside(ax: "Axes") -> None:
    """Put the legend to the right of the axes, where it hides no data."""
    ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))


def literal(name: object) -> str:
    """A user's name as matplotlib must get it to draw it as text. A long one is cut."""
    text = printable(str(name))
    if len(text) > _LONGEST:  # or it would push the axes off the figure
        text = f"{text[: _LONGEST // 2]}…{text[1 - _LONGEST // 2 :]}"
    text = text.replace("$", r"\$")
    # A legend hides labels that start with an underscore.
    return "\u200b" + text if text.startswith("_") else text
