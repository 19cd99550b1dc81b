"""Prose as a sparse matrix of the terms that it holds."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np
from scipy import sparse

#: A word; or one character of Chinese or Japanese, which put no spaces between words.
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|\w+|[?!$%]")
#: Words that begin with the same letters, this many, are often forms of one word.
_STEM = 5


def terms(text: object) -> list[str]:
    """The different words, beginnings of words and pairs of words in a text."""
    words = _WORD.findall(str(text).lower())
    stems = (word[:_STEM] + "-" for word in words if len(word) >= _STEM)
    return list(dict.fromkeys(chain(words, stems, map(" ".join, pairwise(words)))))


def vocabulary(documents: Sequence[list[str]]) -> dict[str, int]:
    """A number for each term that occurs in two documents or more, the commonest first."""
    counts = Counter(chain.from_iterable(documents)).most_common()
    return {term: j for j, (term, count) in enumerate(counts) if count > 1}


def term_matrix(documents: Sequence[list[str]], known: dict[str, int]) -> Any:
    """A row for each document, with 1 for each known term in it, and then an empty row."""
    rows = [[known[term] for term in document if term in known] for document in documents]
    starts = np.cumsum([0, *map(len, rows), 0])
    columns = np.fromiter(chain.from_iterable(rows), np.int64, starts[-1])
    return sparse.csr_array((np.ones(len(columns)), columns, starts), (len(rows) + 1, len(known)))
