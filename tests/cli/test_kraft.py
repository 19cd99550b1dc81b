"""``mdlkit kraft``."""

import pytest


@pytest.mark.parametrize(
    ("arguments", "total", "satisfied"),
    [
        ("1 2 3 3", 1, True),
        ("1,2, 3", 7 / 8, True),
        ("1 1 2", 5 / 4, False),
        ("1 1 1 --radix 3", 1, True),
        ("1.5 1.5", 2**-0.5, True),
        ("1 1 100", 1, False),  # by less than a float can show
    ],
)
def test_lengths(mdlkit, arguments, total, satisfied):
    printed = mdlkit.json("kraft", "--lengths", *arguments.split())
    assert (printed["kraft_sum"], printed["satisfied"]) == (pytest.approx(total), satisfied)


@pytest.mark.parametrize(
    ("words", "prefix_free", "decodable"),
    [
        ("0 10 11", True, True),
        ("0 01 11", False, True),
        ("1 011 01110 1110 10011", False, False),
    ],
)
def test_words(mdlkit, words, prefix_free, decodable):
    printed = mdlkit.json("kraft", "--words", *words.split())
    assert printed["prefix_free"] == prefix_free
    assert printed["uniquely_decodable"] == decodable
    if not prefix_free:
        short, long = printed["prefix_pair"]
        assert long.startswith(short) and {short, long} <= set(words.split())
    if not decodable:
        first, second = printed["parses"]
        assert first != second and "".join(first) == "".join(second) == printed["witness"]


def test_a_word_that_starts_another_names_both(mdlkit):
    assert "'0' starts '01'" in mdlkit.text("kraft", "--words", "0", "01", "11")


def test_a_sum_of_thousands_of_digits_prints(mdlkit):
    assert "holds" in mdlkit.text("kraft", "--lengths", 1, 20_000)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "required"),
        ("--lengths 1 --words 0", "not allowed"),
        ("--lengths 1 two", "'two'"),
        ("--lengths 1 -1", "at least 0"),
        ("--lengths nan", "at least 0"),
        ("--lengths ,", "empty"),
        ("--lengths 1 --radix 1", "--radix"),
        ("--words a b c --radix 2", "3 different letters"),
    ],
)
def test_a_mistake_gives_one_line(mdlkit, arguments, message):
    assert message in mdlkit.refusal("kraft", *arguments.split())


def test_a_formula(mdlkit):
    printed = mdlkit.json("kraft", "--formula", "n + lg(n + 1)", "--over", "n", "k=0..n")
    assert (printed["kraft_sum"], printed["complete"]) == (1, True)
    assert mdlkit.json("kraft", "--formula", "lg n")["upper"] is None
    assert mdlkit.json("kraft", "--formula", "n + c", "--over", "n=0")["parameter"]["exact"] == "1"
    assert "covers only" in mdlkit.text("kraft", "--formula", "lg n + 4", "--over", "n=1..100")
    assert "cannot read the formula" in mdlkit.refusal("kraft", "--formula", "print('hello')")
    assert "--over takes" in mdlkit.refusal("kraft", "--formula", "n", "--over", "n:3")
    assert "goes with --formula" in mdlkit.refusal("kraft", "--lengths", "1", "--over", "n")
