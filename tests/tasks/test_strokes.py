from fractions import Fraction
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdlkit.tasks import cross_features, fourier_features, pixel_features

FEATURES = [pixel_features, cross_features, fourier_features]
each_representation = pytest.mark.parametrize("features", FEATURES)
seeds = st.integers(0, 2**32 - 1)


def scribble(rng):
    """Strokes whose bounding square is the unit square."""
    strokes = [rng.random((rng.integers(1, 6), 2)) for _ in range(rng.integers(1, 3))]
    return [*strokes, np.array([[0.0, 1.0]]), np.array([[1.0, 0.0]])]


def meets(p, q, corner):
    """Whether the segment pq meets a pixel, by clipping it exactly."""
    enter, leave = 0, 1
    for a, b, low in zip(map(Fraction, p), map(Fraction, q), corner, strict=True):
        if a == b and not low <= a <= low + 1:
            return False
        if a != b:
            first, last = sorted([(low - a) / (b - a), (low + 1 - a) / (b - a)])
            enter, leave = max(enter, first), min(leave, last)
    return enter <= leave


@given(seeds)
def test_pixels_are_exactly_those_that_the_pen_meets(seed):
    rng = np.random.default_rng(seed)
    characters = [scribble(rng), scribble(rng)]
    for strokes, image in zip(characters, pixel_features(characters, 4).to_numpy(), strict=True):
        moves = [pair for s in strokes for pair in pairwise(4 * np.vstack([s[:1], s]))]
        expected = [
            any(meets(*move, (x, 3 - row)) for move in moves) for row, x in np.ndindex(4, 4)
        ]
        assert image.tolist() == expected


def test_a_diagonal_is_one_pixel_wide():
    assert (pixel_features([[(0, 0), (1, 1)]]).to_numpy().reshape(15, 15)[::-1] == np.eye(15)).all()


def test_the_special_codes_of_the_ledeen_recogniser():
    right, down = [(0, 0), (9, 1)], [(0, 9), (1, 0)]
    codes = cross_features([right, right[::-1], down, down[::-1], [(3, 3)]]).to_numpy().tolist()
    assert codes == [[9, 9, 0, 8], [1, 1, 0, 8], [0, 8, 9, 9], [0, 8, 1, 1], [0, 8, 0, 8]]


def test_crossings_join_the_strokes_and_stop_at_seven():
    plus, zigzag = [[(0, 5), (10, 5)], [(5, 10), (5, 0)]], [(9, 0), (0, 0)] * 9
    assert cross_features([plus, zigzag]).to_numpy().tolist() == [[9, 10, 2, 9], [7, 7, 0, 8]]


@given(seeds)
def test_fourier_coefficients_match_the_fft(seed):
    rng = np.random.default_rng(seed)
    characters = [scribble(rng), scribble(rng)]
    frame = fourier_features(characters)
    for row, strokes in enumerate(characters):
        for axis, values in zip("xy", np.vstack(strokes).T, strict=True):
            expected = np.resize(np.fft.fft(values, norm="forward"), 5)
            rest = [
                complex(*frame.loc[row, [f"{axis}{k}_re", f"{axis}{k}_im"]]) for k in range(1, 5)
            ]
            assert [frame.loc[row, f"{axis}0"], *rest] == pytest.approx(expected, abs=1e-11)


@each_representation
@pytest.mark.parametrize(("scale", "shift"), [(300, -70), (1e-200, 0), (1e308, 0)])
def test_place_and_size_do_not_matter(features, scale, shift):
    strokes = scribble(np.random.default_rng(0))
    moved = [stroke * scale + shift for stroke in strokes]
    pd.testing.assert_frame_equal(features([moved]), features([strokes]), atol=1e-9)


@each_representation
def test_every_form_of_a_character_reads_alike_and_is_left_unchanged(features):
    points = [(0, 9), (9, 9), (4, 0)]
    array = np.array(points, float)
    forms = [points, array, [array], array[None], [[], points], pd.DataFrame(points)]
    assert len(features(iter(forms)).drop_duplicates()) == 1
    assert (array == points).all()


@each_representation
@pytest.mark.parametrize(
    ("character", "message"),
    [
        ([], "character 1 has no points"),
        ([(0, 0), (1, np.nan)], "character 1 has a missing"),
        ([(0, 0, 0), (1, 1, 1)], "character 1 must have two coordinates"),
        ([(0, 0), (1,)], "character 1 must be a list"),
        ((3, 4), "character 1 must be a list"),
        (None, "character 1 must be a list"),
    ],
)
def test_bad_characters_are_named(features, character, message):
    with pytest.raises(ValueError, match=message):
        features([[(0, 0)], character])


def test_bad_arguments():
    with pytest.raises(ValueError, match="no characters"):
        cross_features([])
    with pytest.raises(ValueError, match="size must be at most"):
        pixel_features([[(0, 0)]], size=10**6)
    with pytest.raises(ValueError, match="coefficients must be at least 1"):
        fourier_features([[(0, 0)]], 0)
