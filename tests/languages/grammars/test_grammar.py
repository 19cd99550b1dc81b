import math
import operator
import pickle
from random import Random

import numpy as np
import pandas as pd
import pytest
import sympy

from mdlkit import constant, grammar, languages
from mdlkit.testing import check_code

ENGLISH = """
# A comment, a continued line, an empty alternative and both kinds of quotes.
%start S
NP -> Det N [0.6] | "John's" N [.3] \\
    | NP PP [1e-1]
S  -> NP VP [1.0]
VP -> 'saw' NP [0.7] | VP PP [0.3]
PP -> 'with' NP [1]
Det -> 'the' [2/3] | [1/3]
N -> 'dog' [0.5]
N -> 'big hat' [0.5]
"""
SUMS = grammar(
    "E -> E '-' E [0.2] | '~' E [0.1] | 'max' '(' E ',' E ')' [0.1] | E '!' [0.1] | 'x' [0.2]"
    " | 'ten' [0.1] | '2' [0.1] | C [0.1]",
    {"-": operator.sub, "~": operator.neg, "max": max, "!": abs, "ten": 10},
    codes={"C": constant()},
)


@pytest.mark.parametrize("code", [grammar(ENGLISH), SUMS], ids=["English", "sums"])
def test_laws_and_round_trips(code):
    check_code(code, max_examples=20)
    again = grammar(code.text, code.functions, codes=code.codes)
    for seed in range(30):
        x = code.sample(seed, limit=100)
        read = code.parse(str(x))
        assert str(read) == str(x)
        assert code.codelength(read) <= code.codelength(x) + 1e-9
        assert again.codelength(x) == pytest.approx(code.codelength(x), abs=1e-3)
        assert pickle.loads(pickle.dumps(x)) == x == code.loads(code.dumps(x))


def test_an_ambiguous_text_gets_its_likeliest_derivation():
    code = grammar(ENGLISH)
    x = code.parse("dog saw the dog with the big hat")
    phrases = (0.6 / 3 * 0.5) * (0.6 * 2 / 3 * 0.5) ** 2
    assert code.codelength(x) == pytest.approx(-math.log2(phrases * 0.7 * 0.3))
    assert "VP -> VP PP" in str(code.explain(x))
    assert code.explain(x).totals["N rule"] == 3


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("x - (2 - ten)", 13),
        ("(x - 2) - ten", -7),
        ("max(~ x, 0.5)", 0.5),
        ("(~ x) !", 5),
        ("~ (x !)", -5),
    ],
)
def test_printing_and_evaluating(text, value):
    x = SUMS.parse(text)
    assert (str(x), x(x=5), x({"x": 5})) == (text, value, value)


def test_a_value_may_be_very_deep():
    code = grammar("S -> 'not' S | 'p'", {"not": operator.not_})
    x = code.decode("0" * 5000 + "1")
    assert (x(p=True), len(str(x)), code.codelength(x)) == (True, 20_001, 5001)
    assert pickle.loads(pickle.dumps(x)) in {x}


def test_the_bits_are_pinned():
    formulas, sums = languages.boolean_formula(3), languages.arithmetic("xy")
    cases = [(SUMS, "max(x, 2.5 - ten)"), (formulas, "x0 and not x2"), (sums, "sqrt(x / 3) + y")]
    assert [code.encode(code.parse(text)).to01() for code, text in cases] == [
        "0101101010001111111111000",
        "10000110011",
        "10010010110100010110010101",
    ]


@pytest.mark.parametrize(
    ("text", "more", "message"),
    [
        ("", {}, "no rules"),
        ("S -> 'a'\n'b' -> S", {}, "line 2 of the grammar: a rule must start"),
        ("S -> a + b", {}, r"cannot read '\+ b'"),
        ("S -> 'a' [0.5] | 'b'", {}, "every alternative"),
        ("S -> 'a' [0.5] | 'b' [0.4]", {}, "sum to 0.9"),
        ("S -> 'a' [1] 'b'", {}, "must end its alternative"),
        ("S -> 'a' | 'a'", {}, "given twice"),
        ("S -> T", {}, "neither a rule nor a code defines 'T'"),
        ("S -> 'a' S", {}, "no derivation from 'S' ever ends"),
        ("%start T\nS -> 'a'", {}, "start symbol"),
        ("S -> 'a'", {"functions": {"b": abs}}, "no rule has that terminal"),
        ("S -> 'a'", {"codes": {"S": constant()}}, "both a rule and a code"),
        ("S -> C", {"codes": {"C": constant}}, "call it"),
        pytest.param("S ->" + " 'a'" * 101, {}, "limit of 100 symbols", id="wide"),
        pytest.param("S -> 'a'\n" * 200_000, {}, "limit is 1,000,000", id="long"),
    ],
)
def test_mistakes_in_a_grammar(text, more, message):
    with pytest.raises((TypeError, ValueError), match=message):
        grammar(text, **more)


def test_mistakes_in_a_value():
    for text, message in [
        ("x - 2 - x", "needs parentheses"),
        ("x - y", "stopped at 'y'"),
        ("(" * 300 + "x" + ")" * 300, "nested parentheses"),
        ("~" * 20_000, "limit is 10,000"),
    ]:
        with pytest.raises(ValueError, match=message):
            SUMS.parse(text)
    with pytest.raises(ValueError, match="partial readings"):
        grammar("S -> S S | 'a'").parse("a" * 2000)
    with pytest.raises(ValueError, match="'x' has no value"):
        SUMS.parse("x")(y=1)
    with pytest.raises(ValueError, match="parse method"):
        SUMS.codelength("x")


def test_damaged_text_is_read_or_refused():
    random, read = Random(0), 0

    def damaged(text):
        for _ in range(random.randint(1, 3)):
            at = random.randrange(len(text))
            text = (
                text[:at]
                + random.choice(["", *"'\"[]|->\\\n#%()./e09S\0é"])
                + text[at + random.randint(0, 2) :]
            )
        return text

    for _ in range(500):
        for reader, text in ((grammar, ENGLISH), (SUMS.parse, "max(~ x, (1.5e3 - ten) - 2)")):
            try:
                reader(damaged(text))
                read += 1
            except ValueError:
                continue
    assert 50 < read < 900


def test_arithmetic_agrees_with_sympy():
    code, rows = languages.arithmetic("xy"), np.random.default_rng(0).uniform(1, 2, (5, 2))
    for text in [
        "2*pi*sqrt(x/y)",
        "x**3 - y/x**2 - 1",
        "exp(-x)*sin(y)",
        "-x - y",
        "x**(3/2)",
        "1/log(x + y)",
    ]:
        x = code.from_sympy(formula := sympy.sympify(text))
        expected = sympy.lambdify(["x", "y"], formula)(*rows.T)
        assert x(rows) == pytest.approx(expected)
        assert x(pd.DataFrame(rows[:, ::-1], columns=["y", "x"])) == pytest.approx(expected)
        assert sympy.lambdify(["x", "y"], code.to_sympy(x))(*rows.T) == pytest.approx(expected)
        assert code.parse(str(x)) == x
    for text, message in [
        ("z", "has no 'z'"),
        ("tan(x)", "no operator"),
        ("x**y", r"has no '\*\*'"),
    ]:
        with pytest.raises(ValueError, match=message):
            code.from_sympy(sympy.sympify(text))


def test_boolean_formulas_agree_with_sympy():
    code = languages.boolean_formula("pqr", ["and", "or", "not", "xor"])
    p, q, r = sympy.symbols("p q r")
    formula = (p & q & ~r) | (q ^ r)
    x = code.from_sympy(formula)
    assert code.to_sympy(x) == formula
    for row in np.ndindex(2, 2, 2):
        assert x(row) == bool(formula.subs(zip((p, q, r), map(bool, row), strict=True)))
