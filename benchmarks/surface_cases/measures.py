"""Measures of a table or a series: the size counts rows."""

import mdlkit as mk

from .shared import Case, amounts, on, size, steps, table


def sends(make_code):
    def run(X, y):
        code = make_code(X, [0, 1, 2])
        code.decode(code.encode(y))

    return on(table, run)


CASES = {
    "occam_bound": Case(7 * 10**8, on(size, lambda n: mk.occam_bound(50, n, n // 10))),
    "two_part_codelength": Case(400_000, on(table, mk.two_part_codelength)),
    "two_part_code": Case(40_000, sends(mk.two_part_code)),
    "prequential_codelength": Case(70_000, on(table, mk.prequential_codelength)),
    "prequential_codelength, real target": Case(
        30_000, on(amounts, mk.prequential_codelength, precision=0.01)
    ),
    "prequential_codelength, ID3": Case(400_000, on(table, mk.prequential_codelength, "id3")),
    "prequential_code": Case(20_000, sends(mk.prequential_code)),
    "deterministic_entropy": Case(700_000, on(table, mk.deterministic_entropy)),
    "concept_variation": Case(400_000, on(table, mk.concept_variation)),
    **{
        f"randomness, {kind}, 0.5 s limit": Case(n, on(table, mk.randomness, kind, time_limit=0.5))
        for kind, n in {"tree": 40_000, "dnf": 40_000, "spheres": 9000, "table": 70_000}.items()
    },
    **{
        f"compressibility, {method}": Case(30_000, on(table, mk.compressibility, method))
        for method in ("neighbors", "doubt", "gca", "gzip", "gzip-labels")
    },
    "compressibility, cover, 1 s limit": Case(
        9000, on(table, mk.compressibility, "cover", time_limit=1)
    ),
    "neighbor_code": Case(9000, sends(mk.neighbor_code)),
    "histogram": Case(700_000, on(steps, mk.histogram)),
    "change_points": Case(400_000, on(steps, mk.change_points)),
}
