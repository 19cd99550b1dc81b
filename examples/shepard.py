"""Shepard, Hovland and Jenkins's six types of concept: shortest formulas against human error."""

from itertools import product

import numpy as np

from mdlkit import find_shortest, languages

#: The eight objects, and for each type the four in one class.
OBJECTS = np.array(list(product([False, True], repeat=3)))
TYPES = {
    "I": (0, 1, 2, 3),
    "II": (0, 1, 6, 7),
    "III": (0, 1, 2, 5),
    "IV": (0, 1, 2, 4),
    "V": (0, 1, 2, 7),
    "VI": (0, 3, 5, 6),
}
#: Mean error over 16 blocks, from Nosofsky, Gluck, Palmeri, McKinley and Glauthier (1994).
HUMAN_ERROR = (0.015, 0.051, 0.092, 0.102, 0.111, 0.195)


def shortest_formula(members):
    inside = np.isin(range(8), members)

    def data_bits(formula):  # either class may be the one that is described
        return 0 if len(set(formula(OBJECTS) == inside)) == 1 else np.inf

    return find_shortest(languages.boolean_formula("abc"), data_bits, time_limit=None, top=1, rng=0)


if __name__ == "__main__":
    results = [shortest_formula(members) for members in TYPES.values()]
    print("type  error   bits  proven  formula")
    for name, error, result in zip(TYPES, HUMAN_ERROR, results, strict=True):
        print(
            f"{name:4}  {error:.3f}  {result.bits:5.1f}  {result.optimal!s:6}  {result.hypothesis}"
        )
    correlation = np.corrcoef([result.bits for result in results], HUMAN_ERROR)[0, 1]
    print(f"\nThe correlation of bits with human error is {correlation:.2f}.")
