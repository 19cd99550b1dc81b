import pytest

from mdlkit import one_of
from mdlkit.languages.tables import LookupTable, lookup_table, lookup_table_bits
from mdlkit.languages.terms import Formula, Literal, dnf
from mdlkit.measures.randomness.formulas import formulas_by_class
from mdlkit.testing import check_code


@pytest.mark.parametrize(
    "code",
    [
        dnf([2, 3]),
        dnf({"a": 2, "age": one_of([0.5, 1.5, 2.5])}),
        formulas_by_class(dnf([2]), 3),
        lookup_table(4, 3),
        lookup_table(["x", "y"]),
        lookup_table(1, 1),
    ],
    ids=repr,
)
def test_the_laws(code):
    check_code(code)


def test_the_closed_form_is_the_length_of_every_table():
    code = lookup_table(3, 3)
    tables = list(code.enumerate(20))
    assert len(tables) == 3 * (1 + 3 * 2 + 6 * 4 + 6 * 8)
    for table in tables:
        assert code.codelength(table) == pytest.approx(lookup_table_bits(len(table.entries), 3, 3))


@pytest.mark.parametrize("entries", [[(0, 1), (0, 1)], [(0, 0)], [(4, 1)]])
def test_what_is_no_table(entries):
    with pytest.raises(ValueError):
        lookup_table(4).codelength(LookupTable(entries))


def test_a_missing_number_is_above_every_threshold():
    row = [float("nan")]
    assert (Literal(0, 9, ">")(row), Literal(0, 9, "<=")(row)) == (True, False)


def test_pinned_bits():
    # a term, a literal, attribute 1, value 0; the ends of the term and of the formula
    assert dnf([2, 2]).encode(Formula([[Literal(1, 0)]])).to01() == "111000"
    # default 0, omega(2), input 3
    assert lookup_table(4).encode(LookupTable([(3, 1)])).to01() == "010011"
