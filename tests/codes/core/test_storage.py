"""`loads` gives the value that `dumps` stored, or refuses."""

import datetime
import enum
import os
import subprocess
import sys
import zlib
from collections import namedtuple
from dataclasses import make_dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import combinations, count, permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

import mdlkit as mk
from mdlkit import languages
from mdlkit.codes.core.digest import digest
from mdlkit.testing import values

Point = namedtuple("Point", "x y")
Suit = enum.Enum("Suit", "CLUBS HEARTS")
ROWS = np.arange(60) ** 3 % 61
X = np.column_stack([ROWS, np.arange(60) % 7])
Y = np.where((ROWS > 30) ^ (np.arange(60) % 11 == 0), "high", "low")


class Plain:
    def __init__(self, size):
        self._size = size


def labels_code(X=X, classes=("high", "low"), learner=None, rng=0):
    learner = learner or DecisionTreeClassifier(max_depth=1)
    return mk.prequential_code(X, classes, learner, code="errors", rng=rng)


ODD = [None, Suit.HEARTS, b"a", "é", Fraction(1, 3), 2**70, -0.5, float("inf"), frozenset("ab")]
ODD += [Decimal("1.5"), datetime.date(2000, 1, 2), np.sin, (), (1, "a"), Point(1, 2), Plain(3)]
#: Bytes that a release has written. They never change.
PINNED = [
    (mk.elias_omega(), 12, "4d444c017236ea6aba861fff70f214dbf1dce11217"),
    (mk.signed(mk.golomb(10)), -42, "4d444c0131f63002d375c9ba1b057de2ff483bab2c66"),
    (mk.repeat(mk.real(0.5), 3), [1.5, -2.0, 0.0], "4d444c016b92fa4d082c924d82ff324bb392c9a51565"),
    (
        mk.list_of(mk.huffman({"a": 3, "b": 1, "c": 1})),
        list("abca"),
        "4d444c0161697f0faa175beb895e10f8a968d79f887b",
    ),
    (
        mk.repeat(mk.categorical([0.99, 0.01]), 300),
        [0] * 299 + [1],
        "4d444c01b40beb67e3810d49e69e29910c945dbf8695",
    ),
    (
        mk.categorical_rows([[0.5, 0.5], [0.875, 0.125]]),
        [0, 1],
        "4d444c0165657785cbb732490d48bee9788f32d953",
    ),
    (
        mk.adaptive(lambda past: [1, 1 + len(past)], 3),
        (1, 0, 1),
        "4d444c0117635231f78018fa1eae064e9895ac51f8",
    ),
    (
        mk.union(mk.subset(9, 2), mk.permutation(3), mk.arrangement([1, 3])),
        (2, 0, 1),
        "4d444c014c4f955c39245b36ab13145b948848f7fc",
    ),
    (
        mk.record(dict, a=mk.flag(0.3), b=mk.one_of(range(2**40))),
        {"a": True, "b": 7},
        "4d444c01a396d91aa01ac5df64288731b33333333570ffe61150",
    ),
    (
        mk.repeat(mk.one_of(ODD), len(ODD)),
        ODD,
        "4d444c01166abdfb4b64210cca11469d0123456789abcdef803032cdf6",
    ),
    (
        languages.decision_tree({"a": 2}, 3),
        languages.Split("a", (2, 0)),
        "4d444c01019405493cf6247acdaffba2d0f8ab0d6a08",
    ),
]


@pytest.mark.parametrize(("code", "x", "stored"), PINNED, ids=range(len(PINNED)))
def test_pinned_bytes(code, x, stored):
    assert np.all(code.loads(bytes.fromhex(stored)) == x)
    assert code.dumps(x).hex() == stored
    assert len(stored) // 2 == 20 + len(mk.to_bytes(code.encode(x)))


@given(st.sampled_from([code for code, _, _ in PINNED]), st.data())
def test_any_damaged_byte_is_refused(code, data):
    stored = code.dumps(data.draw(values(code)))
    change = data.draw(st.integers(1, 255))
    for i, byte in enumerate(stored):
        for damaged in (stored[:i] + bytes([byte ^ change]) + stored[i + 1 :], stored[:i]):
            with pytest.raises(mk.DecodeError, match="damaged"):
                code.loads(damaged)
    with pytest.raises(mk.DecodeError, match="damaged"):
        code.loads(stored + bytes([change]))


def test_other_kinds_of_bytes_are_named():
    code = mk.unary()
    with pytest.raises(mk.DecodeError, match="from_bytes"):
        code.loads(mk.to_bytes(code.encode(3)))
    with pytest.raises(TypeError, match="must be bytes"):
        code.loads("MDL")
    later = b"MDL\x02" + code.dumps(3)[4:-4]
    with pytest.raises(mk.DecodeError, match="format 2, which needs a later"):
        code.loads(later + zlib.crc32(later).to_bytes(4, "little"))
    assert code.loads(bytearray(code.dumps(3))) == 3


def test_another_code_is_refused_even_where_the_codewords_agree():
    codes = [mk.unary(), mk.elias_gamma(), mk.elias_delta(), mk.elias_omega(), mk.golomb(2)]
    codes += [mk.golomb(3), mk.one_of([1, 2]), mk.one_of([1, 3]), mk.huffman({1: 2, 2: 1})]
    codes += [mk.categorical([1, 2]), mk.categorical([1, 2.001]), mk.real(1), mk.real(0.5)]
    for sender, receiver in permutations(codes, 2):
        with pytest.raises(mk.DecodeError, match="another code"):
            receiver.loads(sender.dumps(1))


def test_symbols_that_cannot_be_sorted_must_come_in_the_same_order():
    sender, receiver = mk.huffman({"a": 1, None: 1}), mk.huffman({None: 1, "a": 1})
    assert sender.encode("a").to01() == "0"  # as in release 0.1.0
    with pytest.raises(mk.DecodeError, match="order of its symbols"):
        receiver.loads(sender.dumps("a"))


def test_classes_of_one_shape_are_told_apart():
    And, Or = (make_dataclass(name, [("left", bool), ("right", bool)]) for name in ("And", "Or"))
    stored = mk.union(mk.record(And), mk.record(Or)).dumps(And(True, False))
    with pytest.raises(mk.DecodeError, match="intact"):
        mk.union(mk.record(Or), mk.record(And)).loads(stored)


@pytest.mark.parametrize(
    "change",
    [
        {"X": X[::-1]},
        {"X": X[:, 1:]},
        {"classes": ["high", "middle"]},
        {"learner": KNeighborsClassifier(1)},
        {"rng": 1},
    ],
)
def test_a_receiver_that_would_get_other_labels_is_refused(change):
    stored = labels_code().dumps(Y)
    assert labels_code(X * 2).loads(stored).tolist() == Y.tolist()
    with pytest.raises(mk.DecodeError, match="X, learner, seed"):
        labels_code(**change).loads(stored)


def test_a_code_that_does_not_repeat_itself_stores_nothing():
    runs = count()

    @mk.language
    def drifting():
        return (yield mk.one_of(np.roll(range(8), next(runs))), mk.itself)

    with pytest.raises(ValueError, match="does not read back"):
        drifting().dumps(3)


def test_rounded_and_deep_values():
    assert mk.list_of(mk.real(0.5)).loads(mk.list_of(mk.real(0.5)).dumps([0.6])) == [0.5]

    def nest():
        return mk.union(mk.one_of([None]), mk.record(dict, inner=nest))

    x = None
    for _ in range(3000):
        x = {"inner": x}
    assert nest().encode(nest().loads(nest().dumps(x))) == nest().encode(x)


PROGRAM = """
import dataclasses, operator, sys
import mdlkit as mk

@dataclasses.dataclass
class _PRIVATE:
    words: frozenset[str]

class Word:
    def __init__(self, text):
        self.text, self._PRIVATE = text, hash(text)
    def __eq__(self, other):
        return self.text == other.text

@mk.language
def PRIVATE():
    word = Word((yield mk.one_of(["to", "be"]), lambda x: x[0].text))
    bag = yield mk.record(_PRIVATE, words=mk.list_of(mk.one_of("abcdef"))), 1
    return word, bag, (yield mk.one_of([operator.add, max]), 2)

x = Word("be"), _PRIVATE(frozenset("fade")), operator.add
"""


def test_bytes_open_in_another_process_after_files_move_and_private_names_change(tmp_path):
    def run(name, seed, line):
        module = PROGRAM.replace("PRIVATE", name)
        Path(tmp_path, f"{name}.py").write_text(module)
        script = f"import sys; sys.path.append({str(tmp_path)!r}); from {name} import *; {line}"
        environment = os.environ | {"PYTHONHASHSEED": seed}
        return subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)

    stored = run("before", "1", "print(before().dumps(x))")
    assert run("after", "2", f"print(after().loads({stored}) == x)") == "True\n"


def test_different_values_have_different_digests():
    ring = [1]
    ring.append(ring)
    others = [0, 1, 1.0, "1", [1], [1.0], [[1]], {1}, {1: 1}, {1: 2}, ["a", "b"], ["ab"], [2**63]]
    others += [Suit.CLUBS, np.cos, (1, 2), Plain(4), Point(2, 1), ring, pd.NA, pd.Interval(0, 1)]
    others += [pd.Timestamp(0), pd.Timestamp(1), np.timedelta64(1, "D"), np.ones((1, 2)), 1j]
    for a, b in combinations(ODD + others, 2):
        assert digest(a) != digest(b), (a, b)


@pytest.mark.parametrize("items", [[], [1, 0], [0.5, np.nan], ["a", "b"], [[1], [2]], [2**63] * 2])
def test_the_kind_of_a_sequence_plays_no_part(items):
    kinds = [tuple(items), np.array(items), np.array(items, object), list(np.array(items))]
    assert {digest(kind) for kind in kinds} == {digest(items)}
