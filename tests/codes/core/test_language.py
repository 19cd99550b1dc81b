"""One generator gives the length, the coder, the prior and the errors."""

import math
import pickle
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import chisquare

from mdlkit import (
    DecodeError,
    LimitError,
    elias_omega,
    flag,
    itself,
    language,
    named,
    one_of,
    real,
    reject,
    repeat,
)
from mdlkit.codes.core import walk
from mdlkit.testing import check_code


@dataclass(frozen=True)
class Split:
    attribute: str
    low: object
    high: object


@language
def tree(attributes):
    if attributes and (yield flag(), lambda t: isinstance(t, Split)):
        attribute = yield one_of(attributes), "attribute"
        child = tree(tuple(a for a in attributes if a != attribute))
        return Split(attribute, (yield child, "low"), (yield child, "high"))
    return (yield one_of((0, 1)), lambda leaf: leaf)


ABC, EXAMPLE = tree(("a", "b", "c")), Split("b", 0, Split("a", 1, 0))


def probabilities(attributes):
    """Every tree with its probability, by plain recursion."""
    found = dict.fromkeys((0, 1), Fraction(1, 4 if attributes else 2))
    for a in attributes:
        below = probabilities([b for b in attributes if b != a]).items()
        for low, p in below:
            found |= {Split(a, low, high): p * q / (2 * len(attributes)) for high, q in below}
    return found


def test_the_tree_language():
    assert ABC.codelength(EXAMPLE) == pytest.approx(9 + math.log2(3))
    report = ABC.kraft()
    assert (report.count, report.used, report.total) == (16_430, 1, 1)
    check_code(ABC, [EXAMPLE, 0])
    check_code(ABC)


def test_the_format_is_pinned():
    # Every total is a power of two, so the bits are those of the choices: split, b, leaf 0, ...
    assert tree(("a", "b")).encode(EXAMPLE).to01() == "1" + "1" + "00" + "1" + "1" + "0"
    # The split on b takes [2/3, 5/6), and the other choices spell 00 1 0 01 00 within that.
    start = Fraction(2, 3) + Fraction(0b00100100, 6 * 256)
    assert ABC.encode(EXAMPLE).to01() == f"{math.ceil(start * 2**12):b}"


def test_lengths_and_enumeration_match_plain_recursion():
    exact = probabilities("abc")
    listed = list(ABC.enumerate(13))
    assert Counter(listed) == Counter(t for t, p in exact.items() if p >= Fraction(1, 2**13))
    masses = [exact[t] for t in listed]
    assert masses == sorted(masses, reverse=True)
    assert [ABC.codelength(t) for t in listed] == pytest.approx([-math.log2(p) for p in masses])
    report = ABC.kraft(13)
    assert (report.used, report.unexplored) == (sum(masses), 1 - sum(masses))


def test_samples_follow_the_prior():
    code, exact, rng = tree(("a", "b")), probabilities("ab"), np.random.default_rng(0)
    counts = Counter(code.sample(rng) for _ in range(3000))
    assert (
        chisquare([counts[t] for t in exact], [float(3000 * p) for p in exact.values()])[1] > 0.01
    )
    assert ABC.sample(7) == ABC.sample(7)


def test_explain_adds_up_part_by_part():
    explanation = ABC.explain(EXAMPLE)
    top = {item.part: item.bits for item in explanation.parts if item.depth == 1}
    assert top == pytest.approx({"flag": 1, "attribute": math.log2(3), "low": 2, "high": 6})
    assert explanation.totals == pytest.approx({"flag": 5, "one_of": 3, "attribute": math.log2(6)})
    assert explanation.to_frame().bits[0] == pytest.approx(explanation.bits)
    assert "&lt;b&gt;" in one_of(["<b>", "i"]).explain("<b>")._repr_html_()


def test_a_long_explanation_prints_short():
    text = str(repeat(ABC, 500).explain([EXAMPLE] * 500))
    assert len(text.splitlines()) < 80
    assert "2,500.000" in text  # the flags


def test_a_language_is_a_value():
    copy = pickle.loads(pickle.dumps(ABC))
    assert copy == ABC != tree(("a", "b"))
    assert hash(copy) == hash(ABC)
    assert copy.decode(ABC.encode(EXAMPLE)) == EXAMPLE
    assert repr(ABC) == "tree(('a', 'b', 'c'))"


@dataclass(frozen=True)
class Link:
    digit: int
    rest: object


@language
def chain(previous=0):
    if (yield flag(), lambda link: link is None):
        return None
    digit = yield one_of([d for d in range(3) if d != previous]), "digit"
    return Link(digit, (yield chain(digit), "rest"))


def test_depth_100_000_with_choices_that_depend_on_context():
    value = None
    for i in range(100_000):
        value = Link(1 + i % 2, value)
    bits = chain().encode(value)
    assert chain().codelength(value) == len(bits) == 200_001
    link, digits = chain().decode(bits), []
    while link:
        digits.append(link.digit)
        link = link.rest
    assert digits == [2, 1] * 50_000


def test_the_path_to_a_deep_mistake_is_short():
    value = Link(7, None)
    for i in range(5000):
        value = Link(1 + i % 2, value)
    with pytest.raises(ValueError, match=r"^at chain\.rest.{,60}4,991 more.{,40}digit: 7 is not"):
        chain().codelength(value)


@pytest.mark.parametrize("method", ["codelength", "encode", "explain"])
def test_a_value_outside_the_language(method):
    with pytest.raises(ValueError, match=r"tree\.high\.attribute: 'b' is not one of \('a', 'c'\)"):
        getattr(ABC, method)(Split("b", 0, Split("b", 1, 0)))


def one_step(step, result=itself):
    @language
    def mine():
        return result((yield step()))

    return mine()


@pytest.mark.parametrize(
    ("step", "error", "message"),
    [
        (lambda: (one_of("aba"), 0), ValueError, "'a' is repeated"),
        (lambda: (one_of([]), 0), ValueError, "must not be empty"),
        (lambda: (one_of({1, 2}), 0), TypeError, "fixed order"),
        (lambda: (one_of([[1], [2]]), 0), TypeError, "hashable"),
        (lambda: (one_of("ab", [1, -1]), 0), ValueError, "negative"),
        (lambda: (one_of("ab", [1, math.nan]), 0), ValueError, "finite"),
        (lambda: (one_of("ab", [0, 0]), 0), ValueError, "all zero"),
        (lambda: (one_of("ab", [1]), 0), ValueError, "2 options, but 1 weights"),
        (lambda: (one_of("ab", "12"), 0), TypeError, "numeric"),
        (lambda: (one_of("ab", [0, 1]), 0), ValueError, "probability 0"),
        (lambda: (flag(1.5), 0), ValueError, "between 0 and 1"),
        (lambda: (flag(), "colour"), ValueError, "colour: cannot get this part"),
        (lambda: (flag(), named("size", len)), ValueError, "size: 3 is not one of"),
        (flag, TypeError, "must be `yield code, part`"),
        (lambda: (tree, 0), TypeError, "call the language"),
    ],
)
def test_mistakes_in_a_step_come_with_their_path(step, error, message):
    @language
    def outer():
        yield one_step(step), "inner"

    with pytest.raises(error, match=rf"^at outer\.inner\b.*{message}"):
        outer().codelength({"inner": "abc"})


def test_a_forgotten_field():
    code = one_step(lambda: (one_of("ab"), "attribute"), lambda a: Split(a, 0, Link(1, None)))
    assert code.codelength(Split("a", 0, Link(1, None))) == 1
    with pytest.raises(ValueError, match=r"value\.high\.digit is 2, but the receiver would get 1"):
        code.codelength(Split("a", 0, Link(2, None)))


def test_a_language_that_makes_no_choice_has_one_value():
    @language
    def digits(n):
        return [(yield flag(), 0)] if n else []

    assert digits(0).codelength([]) == len(digits(0).encode(())) == 0
    with pytest.raises(ValueError, match="outside the language"):
        digits(0).codelength([True])


def test_a_function_without_yield():
    with pytest.raises(TypeError, match="no yield"):
        language(flag)


def test_lists_tuples_and_arrays_are_alike():
    code = repeat(repeat(one_of((0, 1, 2)), 2), 2)
    forms = [[[0, 1], [2, 0]], ((0, 1), (2, 0)), np.array([[0, 1], [2, 0]], np.uint8)]
    assert len(set(map(code.encode, forms))) == 1


def test_only_what_a_code_rounds_may_differ():
    code = one_step(lambda: (repeat(real(0.5), 2), 0), lambda pair: (pair, 0.0))
    assert code.decode(code.encode(([0.6, -1.1], 0.0)))[0].tolist() == [0.5, -1.0]
    with pytest.raises(ValueError, match=r"value\[1\] is 0\.1"):
        code.encode(([0.6, -1.1], 0.1))


def test_what_a_language_rejects_neither_encodes_nor_decodes():
    code = one_step(lambda: (elias_omega(), itself), lambda n: reject("even") if n % 2 == 0 else n)
    with pytest.raises(ValueError, match="2 is rejected: even"):
        code.encode(2)
    with pytest.raises(DecodeError, match="even"):
        code.decode("100")
    assert all(code.sample(seed) % 2 for seed in range(20))


def test_a_limit_inside_a_language_is_no_rejection():
    code = one_step(lambda: (flag(), itself), lambda _: endless().codelength(0, limit=5))
    with pytest.raises(LimitError):
        code.encode(True)


@language
def endless():
    return (yield endless(), named("again", itself))


@language
def stuck():
    while True:
        yield one_of([0]), itself


@pytest.mark.parametrize("code", [endless(), stuck()], ids=repr)
def test_a_language_that_never_ends(code):
    for call in (code.codelength, code.encode, code.sample):
        with pytest.raises(LimitError, match="never ends"):
            call(0, limit=1000)
    with pytest.raises(LimitError, match=f"at {code._name}.*never ends"):
        code.decode("", limit=1000)


def test_the_default_limit_stops_a_language_that_never_ends():
    with pytest.raises(LimitError, match=r"at endless\.again.*never ends"):
        endless().codelength(0)


def test_nesting_is_earned_by_choices(monkeypatch):
    @language
    def chain():
        return 1 + (yield chain(), lambda n: n - 1) if (yield flag(), bool) else 0

    monkeypatch.setattr(walk, "_LEAST_DEPTH", 100)
    assert chain().decode("1" * 1000 + "0", limit=10**6) == 1000
    with pytest.raises(LimitError, match=r"\(\d\d more\).*never ends"):
        endless().decode("", limit=10**6)


def test_a_part_keeps_its_name_in_another_process():
    from joblib.externals.loky.backend.reduction import dumps, loads

    assert loads(dumps(named("size", len))).__name__ == "size"
