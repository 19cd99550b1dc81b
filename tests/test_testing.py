"""The laws catch codes that are broken on purpose, each by the law that it breaks."""

from dataclasses import dataclass
from itertools import count

import pytest
from bitarray import bitarray, frozenbitarray
from hypothesis import find, given
from hypothesis import strategies as st

from mdlkit import Choice, Code, DecodeError, elias_gamma, flag, itself, language, one_of
from mdlkit.testing import bit_strings, check_code, codewords, values


@dataclass(frozen=True)
class Spans(Choice):
    """Option i owns ``spans[i]`` of 8 slots."""

    spans: tuple
    total = 8

    def span(self, x):
        return self.spans[x]

    def find(self, slot):
        for x, (start, stop) in enumerate(self.spans):
            if start <= slot < stop:
                return x, start, stop
        raise DecodeError("a gap")


class Miscounted(Spans):
    def tiers(self):
        return [(4, 1, [0])]


class CrashesInGaps(Spans):
    def find(self, slot):
        return [(0, 0, 4)][slot // 4]


class Byte(Code):
    def _steps(self):
        return (yield one_of(range(256)), itself)


class Underpriced(Byte):
    _has_cost = True

    def _cost(self, x):
        return 7.5


class Padded(Byte):
    def encode(self, x):
        return frozenbitarray(super().encode(x) + bitarray("000"))

    def decode(self, bits):
        return super().decode(bits[:8])


class ReadsZerosPastTheEnd(Byte):
    def read(self, bits, start=0, limit=None):
        x, end = super().read(bitarray(bits) + bitarray("0" * 8), start)
        return x, min(end, len(bits))


class IgnoresWhatIsLeft(Byte):
    def decode(self, bits, limit=None):
        return self.read(bits)[0]


@language
def swapped():
    first = yield flag(), 0
    return (yield flag(), 1), first


@language
def forgetful():
    return (yield flag(), 0), False


@language
def moody(calls):
    return (yield one_of(range(2 + next(calls) % 3)), itself)


@pytest.mark.parametrize(
    ("code", "examples", "law"),
    [
        (swapped(), [(True, False)], "decodes to itself"),
        (swapped(), None, ""),
        (forgetful(), [(True, True)], "decodes to itself"),
        (moody(count()), None, ""),
        (Spans(((0, 6), (4, 8))), None, ""),
        (Miscounted(((0, 4), (4, 8))), None, "Kraft's masses sum to 1"),
        (CrashesInGaps(((0, 4),)), [0], "any bits decode or raise DecodeError"),
        (Underpriced(), None, "sum over the choices"),
        (Padded(), None, "as long as the codelength says"),
        (ReadsZerosPastTheEnd(), None, "cut short"),
        (IgnoresWhatIsLeft(), st.integers(0, 255), "inside a longer one"),
    ],
    ids=lambda x: type(x).__name__,
)
def test_broken_codes_are_caught(code, examples, law):
    with pytest.raises(AssertionError, match=f"the law '.*{law}.*' fails"):
        check_code(code, examples)


@pytest.mark.parametrize("code", [Byte(), Spans(((0, 3), (5, 8))), forgetful()])
def test_the_sound_versions_pass(code):
    check_code(code, max_examples=10)


def test_bad_calls():
    with pytest.raises(TypeError, match="call it"):
        check_code(swapped)
    with pytest.raises(ValueError, match="empty"):
        check_code(flag(), [])


def test_values_shrink():
    assert find(values(one_of(range(1000))), lambda x: x > 17) == 18


@given(codewords(elias_gamma()), bit_strings(9))
def test_codewords_and_bit_strings(word, bits):
    assert len(word) == 2 * word.index(1) + 1
    assert len(bits) <= 9
