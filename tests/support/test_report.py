import base64
import io
import re
import sys
from dataclasses import dataclass

import pytest
from matplotlib import image, pyplot

import mdlkit
from mdlkit._support.plot import axes, literal
from mdlkit._support.report import Report


@dataclass(frozen=True)
class Bars(Report):
    name: str = "bits"
    lengths: tuple = (1, 2)

    def _sections(self):
        yield self.name

    def plot(self, ax=None):
        ax = axes(ax, (3, 2))
        ax.barh(range(len(self.lengths)), self.lengths)
        ax.set_title(literal(self.name))
        return ax


def pictures(result):
    found = re.findall(r'<img src="data:image/png;base64,([^"]*)"', result._repr_html_())
    return [image.imread(io.BytesIO(base64.b64decode(text))) for text in found]


def test_the_plot_follows_the_text_at_its_own_size():
    (picture,) = pictures(Bars())
    assert picture.shape[:2] == (200, 300) and picture.std() > 0.1
    assert "<p>bits</p><img" in Bars()._repr_html_()


def test_a_real_result_shows_its_plot():
    assert len(pictures(mdlkit.randomness([[0], [1]], [0, 1], "table"))) == 1


def test_pyplot_is_left_as_it_was():
    mine = pyplot.figure()
    assert pictures(Bars())
    assert pyplot.get_fignums() == [mine.number] and not mine.axes
    assert Bars().plot().figure is pyplot.gcf() is not mine


def test_a_plot_that_fails_leaves_later_ones_on_screen():
    with pytest.raises(TypeError):
        Bars(lengths=None)._repr_html_()
    assert Bars().plot().figure is pyplot.gcf()


@pytest.mark.parametrize("lengths", [(), (0, 0)])
def test_nothing_to_draw_gives_the_text_alone(lengths):
    assert Bars(lengths=lengths)._repr_html_().endswith("<p>bits</p></div>")


def test_without_matplotlib_there_is_the_text_alone(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert Bars()._repr_html_().endswith("<p>bits</p></div>")
    with pytest.raises(ImportError, match="'plot' extra"):
        Bars().plot()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ['"><b>', r"$\nonsense{$", "日本語 हिन्दी"])
def test_a_name_stays_text(name):
    assert len(pictures(Bars(name))) == 1
    assert "<b>" not in Bars(name)._repr_html_()
