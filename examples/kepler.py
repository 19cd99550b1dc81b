"""Kepler's third law, from the eight planets."""

import numpy as np

from mdlkit import find_shortest, languages, prediction_cost

#: The semi-major axis in astronomical units, and the period in days, from Mercury to Neptune.
AXIS = np.array([0.3871, 0.7233, 1.0000, 1.5237, 5.2029, 9.5367, 19.1892, 30.0699])
PERIOD = np.array([87.97, 224.70, 365.26, 686.98, 4332.6, 10759.2, 30685.4, 60189.0])

if __name__ == "__main__":
    code = languages.arithmetic(["a"], ["+", "-", "*", "/", "square", "sqrt"])
    data_bits = prediction_cost(lambda law: law(a=AXIS), PERIOD, precision=0.01)
    result = find_shortest(code, data_bits, steps=20_000, time_limit=None, top=3, rng=0)
    print(result, end="\n\n")
    print("period =", code.to_sympy(result.hypothesis))
