import math

import pytest

from mdlkit.languages import Sphere, sphere_cover
from mdlkit.languages.spheres import Cover
from mdlkit.testing import check_code


@pytest.mark.parametrize(("rows", "classes"), [(1, 1), (1, 2), (4, 1), (3, 2), (40, 3)])
def test_laws(rows, classes):
    check_code(sphere_cover(rows, classes))


def test_every_cover_is_in_the_language_once():
    # Each row is no centre, or has 2 boundaries and 2 labels; there are 3 defaults.
    assert len(set(sphere_cover(3, 3).enumerate(14))) == 3 * 5**3


def test_length_and_pinned_bits():
    code, cover = sphere_cover(10, 3), Cover((Sphere(2, 7, 0), Sphere(5, 1, 2)), default=1)
    assert code.codelength(cover) == pytest.approx(3 + math.log2(3 * math.comb(10, 2) * 18**2))
    assert code.encode(cover).to01() == "10011001111111110101"


@pytest.mark.parametrize(
    "spheres",
    [
        [Sphere(2, 2)],
        [Sphere(2, 3, label=0)],
        [Sphere(2, 10)],
        [Sphere(5, 1), Sphere(2, 1)],
        [Sphere(2, 1), Sphere(2, 3)],
    ],
)
def test_covers_outside_the_language(spheres):
    with pytest.raises(ValueError):
        sphere_cover(10).codelength(Cover(spheres))
