"""The cases of surface.py, in parts. Each case builds, for a size n, the call to be timed."""

from . import applications, codes, data, languages, learners, measures

PARTS = {
    "codes": codes.CASES,
    "languages": languages.CASES,
    "learners": learners.CASES,
    "measures": measures.CASES,
    "applications": applications.CASES,
    "data": data.CASES,
}
