"""An automaton from positive strings alone: a model, and then the strings given that model."""

import math
from random import Random

from mdlkit import elias_gamma, find_shortest, itself, language, one_of, record, repeat, union


@language
def automaton():
    """For each state: where "a" and "b" lead, if anywhere, and whether a string may end there."""
    n = yield elias_gamma(), len
    target = union(one_of([None]), one_of(range(n)))
    return (yield repeat(record(dict, a=target, b=target, end=one_of([None, True])), n), itself)


@language
def string(states):
    """A string that the automaton accepts. In each state, all its exits are equally likely."""
    text, state = "", states[0]
    while True:
        exits = [symbol for symbol, target in state.items() if target is not None]
        symbol = yield one_of(exits), lambda whole: whole[len(text) :][:1] or "end"  # noqa: B023
        if symbol == "end":
            return text
        text, state = text + symbol, states[state[symbol]]


@language
def message(count):
    states = yield automaton(), "states"
    return {"states": states, "strings": (yield repeat(string(states), count), "strings")}


def strings_bits(states, strings):
    """The length of the strings under `string(states)`, worked out directly for speed."""
    costs = [math.log2(sum(t is not None for t in state.values()) or 1) for state in states]
    bits = 0.0
    for text in strings:
        at = 0
        for symbol in (*text, "end"):
            bits += costs[at]
            if (at := states[at][symbol]) is None:
                return math.inf
    return bits


if __name__ == "__main__":
    random = Random(0)
    strings = ["".join(random.choices(["ab", "bba"], k=random.randint(0, 4))) for _ in range(30)]
    print("Some of the strings:", *strings[:6], end="\n\n")

    result = find_shortest(
        automaton(), lambda h: strings_bits(h, strings), steps=30_000, time_limit=None, rng=0
    )
    print(*(f"state {i}: {state}" for i, state in enumerate(result.hypothesis)), sep="\n")
    whole = {"states": result.hypothesis, "strings": strings}
    print(
        f"\n{result.model_bits:.1f} bits for the automaton, {result.data_bits:.1f} for the strings"
    )
    print(f"The whole message takes {message(len(strings)).codelength(whole):.1f} bits.")
