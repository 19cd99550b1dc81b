"""Kraft sums of formulas, against sums that are known by other means."""

import math
import random
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Abs, Min, Piecewise, Rational, ceiling, floor, log, oo, pi

import mdlkit as mk
from mdlkit.codes.analysis.series.intervals import ONE, ZERO, Interval, evaluate
from mdlkit.codes.analysis.series.notation import parse

m, n, c = sympy.symbols("m n c")


def lg(x):
    return log(x, 2)


def bertrand(power, depth, first):
    """The sum of 1 / (n lg n ... (lg ... lg n)^power), by Euler and Maclaurin's formula."""

    def logs(x):
        return [x := mpmath.log(x, 2) for _ in range(depth)]

    def term(x):
        return 1 / (x * mpmath.fprod(logs(x)) * logs(x)[-1] ** (power - 1))

    area = mpmath.ln(2) ** depth * logs(500)[-1] ** (1 - power) / (power - 1)
    return (
        mpmath.fsum(map(term, range(first, 500)))
        + area
        + term(500) / 2
        - mpmath.diff(term, 500) / 12
    )


def direct(length, count=4000):
    return math.fsum(2.0 ** -length(i) for i in range(1, count))


@pytest.mark.parametrize(
    ("length", "radix", "total"),
    [
        (n, 2, Fraction(1)),
        (n, 3, Fraction(1, 2)),
        (2 * n + 1, 2, Fraction(1, 6)),
        (2 * ceiling(lg(n + 1)), 2, Fraction(1, 2)),
        ("floor(lg n) + 2 floor(lg(floor(lg n) + 1)) + 1", 2, Fraction(1)),
        (lg(n * (n + 1)), 2, Fraction(1)),
        (lg(sympy.factorial(n)), 2, sympy.E - 1),
        (m + 2 * lg(n), 2, pi**2 / 6),
        (floor(lg(n)) + 1, 2, oo),
        (lg(n + 1) + lg(lg(n + 1)), 2, oo),
        ("lg(n+3) + lg lg(n+3) + lg lg lg(n+3) + 50", 2, oo),
        ("0.999 lg n + 9 lg lg(n + 1) + 100", 2, oo),
        ("lg(m + n) + 2 lg m", 2, oo),
        (lg(n) * (2 + sympy.sin(n)), 2, "unknown"),
        (sympy.Function("f")(n), 2, "unknown"),
    ],
)
def test_exact_sums(length, radix, total):
    assert mk.kraft_sum(length, radix) == total


@pytest.mark.parametrize(
    ("length", "total"),
    [
        (lg(n + 1) + 1.01 * lg(lg(n + 1)) + 6, bertrand(mpmath.mpf("1.01"), 1, 2) / 64),
        (lg(n + 1) + 1.1 * lg(lg(n + 1)) + 2, bertrand(mpmath.mpf("1.1"), 1, 2) / 4),
        ("lg(n+3) + lg lg(n+3) + 2 lg lg lg(n+3)", bertrand(2, 2, 4)),
        (Min(n + 1, Abs(n - 5000)), 3.5),
        ("min(n + 1, abs(n - 10^12))", 3.5),
        (n**2, direct(lambda i: i * i)),
        ("ceil(sqrt n) + 3", 0.375),
        ("ceil(n/3) + mod(n, 2)", direct(lambda i: -(-i // 3) + i % 2)),
        (n + (-1) ** n + 1, 0.75),
        ("lg binomial(2n, n)", 1 / 3 + 2 * math.pi / 9 / math.sqrt(3)),
        ("lg(2^n + n)", direct(lambda i: math.log2(2**i + i))),
        (Piecewise((n, n < 3), (2 * lg(n), True)), math.pi**2 / 6 - 0.5),
        # Exactly 2^(k/2) - 2^((k-1)/2), rounded down at each end, have the length k + 1.
        (
            "ceil(2 lg n) + 1",
            sum((math.isqrt(2**k) - math.isqrt(2**k // 2)) / 2 ** (k + 1) for k in range(200)),
        ),
        ("3 lg(m + n)", mpmath.zeta(2) - mpmath.zeta(3)),
        ("m n", math.fsum(1 / (2**i - 1) for i in range(1, 99))),
        ("2 lg m + 2 lg n + lg(m + n)", 2 * mpmath.zeta(2) * mpmath.zeta(3) - 3 * mpmath.zeta(5)),
    ],
    ids=str,
)
def test_bounds_hold_the_sum_and_every_printed_digit_is_right(length, total):
    check = mk.kraft_check(length)
    assert check.lower - 1e-12 <= total <= check.upper + 1e-12
    assert check.satisfied == (total <= 1)
    printed = str(check).replace("\n", " ").split(": ")[1].split(". ")[0].split("= ")[-1]
    assert abs(float(printed) - total) <= 10.0 ** -len(printed.partition(".")[2]) / 2
    assert float(printed) == pytest.approx(float(total), rel=1e-5)


def test_what_kraft_sum_gives_for_bounds():
    assert str(mk.kraft_sum(n**2)).startswith("0.5644684136")
    wide = mk.kraft_sum("ceil(lg(n+1) + 2 lg lg(n+1))")
    smooth = bertrand(2, 1, 2)
    assert smooth / 2 < wide.start < wide.end < smooth


def test_a_sum_just_over_one_fails():
    check = mk.kraft_check(n - Rational(1, 10**10))
    assert (check.satisfied, check.complete) == (False, False)
    assert check.exact == "2**(1/10000000000)"
    assert "just over 1" in str(check)


def test_bounds_on_both_sides_of_one_are_undecided():
    check = mk.kraft_check("ceil(n/2) + 1")
    assert check.lower < 1 < check.upper
    assert (check.satisfied, check.complete) == (None, None)


@pytest.mark.parametrize(
    ("length", "over", "total", "partial"),
    [
        ("n + 1", 0, 1, False),
        ("lg x + 2 lg lg x", {"x": 2}, bertrand(2, 1, 2), False),
        (n, {n: range(1, 11)}, 1 - 2**-10, True),
        ("lg n + 5", (1, 10**9), mpmath.harmonic(10**9) / 32, True),
        ("n + lg(n + 1)", {"n": 1, "k": (0, "n")}, 1, False),
        ("n + k", {"n": 1, "k": (1, "2n")}, 6 / 7, False),
    ],
)
def test_ranges(length, over, total, partial):
    check = mk.kraft_check(length, over=over)
    assert check.kraft_sum == pytest.approx(float(total), rel=1e-8)
    assert check.partial == ("covers only" in str(check)) == partial


@pytest.mark.parametrize(
    ("length", "least"),
    [
        (2 * lg(n) + c, math.log2(math.pi**2 / 6)),
        (m + n + 2 * c + 1, -0.5),
        (c * lg(n + 1), mpmath.findroot(lambda s: mpmath.zeta(s) - 2, 1.7)),
        (c * lg(n) + 1, mpmath.findroot(lambda s: mpmath.zeta(s) - 2, 1.7)),
        (c * n, 1),
        (
            "lg(n+1) + c lg lg(n+1) + 2",
            mpmath.findroot(lambda s: bertrand(s, 1, 2) - 4, (1.18, 1.19)),
        ),
    ],
    ids=str,
)
def test_the_least_value_of_a_parameter(length, least):
    found = mk.kraft_check(length).parameter
    assert found.lower <= least <= found.upper < found.lower + 3e-6


def test_parameters_without_a_least_value():
    assert "fails for every c" in str(mk.kraft_check(lg(n) + c))
    assert "was not found" in str(mk.kraft_check(n / c + lg(c)))
    assert "was not found" in str(mk.kraft_check("n + c (n - 5)"))


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("lg n + 1.01 lg lg(n+1)", lg(n) + Rational(101, 100) * lg(lg(n + 1))),
        ("2*log(n, 2) - -1e-2", 2 * lg(n) + Rational(1, 100)),
        ("1/2 lg n^2 + lg(n)^2", lg(n**2) / 2 + lg(n) ** 2),
        ("-n**2^-1 + 2n(n+1) + n!", -sympy.sqrt(n) + n * 2 * (n + 1) + sympy.factorial(n)),
    ],
)
def test_notation(text, formula):
    assert sympy.expand(parse(text) - formula) == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("__import__('os')", "expected a number"),
        ("n.real", "expected an operator"),
        ("log(n)", "needs a base"),
        ("lg 2n", "in brackets"),
        ("lg(n", "closing bracket"),
        ("lgn", "one letter"),
        ("max(n)", "at least 2"),
        ("n/0", "not a real number"),
        ("lg n + 2 lg lg n", "no length at n = 1"),
        ("n + sqrt(50 - n)", "no length at n = 51"),
        ("i + j + k", "one or two indices"),
        ("n + a + b", "one parameter"),
        ("(" * 99 + "n" + ")" * 99, "nested at most"),
        ("n+" * 999 + "n", "at most 500"),
        ("n + 9^9^9", "at most 1,000 bits"),
        ("n + floor(pi^pi^pi^pi^pi)", "at most 1,000 bits"),
        ("n + (10^9)!", "at most 1,000 bits"),
        ("exp(10^9 ln 2 + n)", "at most 1,000 bits"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals(text, cause):
    with pytest.raises(ValueError, match=cause):
        mk.kraft_check(text)


TOKENS = [
    *"n()+-*/^!,.c029 é",
    "lg ",
    "floor(",
    "max(",
    "mod(",
    "exp",
    "sqrt",
    "1e999",
    "pi",
    "log(",
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(TOKENS), max_size=14).map("".join) | st.text(max_size=9))
def test_any_text_is_a_formula_or_a_value_error(text):
    try:
        assert isinstance(parse(text), sympy.Expr)
    except ValueError as error:
        assert "formula" in str(error)


def random_formula(draw, depth):
    if not depth:
        return draw.choice(["n", "n", "n", "2", "3", "0.7", "(n+1)", "pi"])
    shapes = ["({}+{})", "abs({}-{})", "({}*{})", "({}/(1+{}))", "lg(1+{})", "sqrt({})", "({})^2"]
    shapes += ["max({},{})", "min({},{})", "ceil({})", "floor({})", "mod({},3)", "(1+sin({}))"]
    shapes += ["exp(-{})", "lg(({})!+1)"]
    return draw.choice(shapes).format(*(random_formula(draw, draw.randrange(depth)) for _ in "ab"))


@pytest.mark.parametrize("seed", range(25))
def test_random_formulas_against_adding_the_terms(seed):
    text = random_formula(random.Random(seed), 3) + " + n/4"
    length = sympy.lambdify(n, parse(text), "sympy")
    total = math.fsum(2 ** -float(length(sympy.Integer(i))) for i in range(1, 160))
    check = mk.kraft_check(text)
    assert check.lower - 1e-10 <= total <= check.upper + 1e-10, text


@pytest.mark.parametrize("text", ["n^-3 lg n", "exp(-n) sqrt n", "(n-9)^3 abs(n-9)", "max(n^n, 2)"])
def test_bounds_on_derivatives(text):
    starts, formula = np.linspace(2, 7, 6), parse(text).subs(n, x := sympy.Symbol("x", real=True))
    jet = evaluate(formula, {x: (Interval(starts, starts + 1e-4), ONE, ZERO)})
    for order, found in enumerate(jet):
        function = sympy.lambdify(x, formula, "mpmath")
        for lo, point, hi in zip(found.lo, starts + 5e-5, found.hi, strict=True):
            assert lo < mpmath.diff(function, point, order) < hi < lo + 0.1 * abs(lo)
