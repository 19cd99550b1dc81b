"""Compiled growth of one rule, a condition at a time, and the bits that it saves."""

import math
from typing import Any, NamedTuple, cast

import numpy as np

from ..._support.checks import Array
from ..._support.jit import inlined, kernel

#: The fields of a condition. Its relation is an index into `language.RELATIONS`.
COLUMN, RELATION, RANK = range(3)
AT_MOST, ABOVE, EQUAL, UNEQUAL = range(4)
#: A numeric column is scanned in this many bins. The best one is then scanned more finely.
BINS = 64
MAX_CONDITIONS = 32
_TINY = 1e-7
# An unsigned index spares the check for a negative one, and a cast spares compiling for a literal.
_index, _integer = np.uint64, cast(Any, np.int64)


class Sample(NamedTuple):
    """The training rows, and what each condition and each count of labels costs."""

    cells: Array  # (rows, columns that vary): ranks, and -1 if missing
    labels: Array
    cuts: Array  # each column's number of thresholds
    named: Array  # (columns, 2): the range of ranks that EQUAL can name
    relations: Array  # how many each column has
    shifts: Array  # a cell's bin is its rank shifted by this
    offsets: Array  # where each column's bins start, the one for missing cells first
    # The labels of a rule cost for_rows[n] - sum(for_class[count]), if its class counts as a row.
    for_rows: Array
    for_class: Array


@inlined
def _holds(cell: int, relation: int, rank: int) -> bool:
    if relation == AT_MOST:
        return 0 <= cell < rank
    return cell >= rank if relation == ABOVE else (cell == rank) == (relation == EQUAL)


@kernel
def passing(cells: Array, rows: Array, conditions: Array) -> Array:
    """Those of the rows that pass all the conditions."""
    kept, count = rows.copy(), len(rows)
    for c in range(len(conditions)):
        j, relation, rank = conditions[c, COLUMN], conditions[c, RELATION], conditions[c, RANK]
        tried, count = count, 0
        for i in range(tried):
            kept[_index(count)] = row = kept[i]
            count += _holds(cells[_index(row), _index(j)], relation, rank)
    return kept[:count]


@kernel
def _price(sample: Sample, j: int, relation: int, rank: int) -> float:
    """The bits of a condition's relation and value."""
    options = sample.named[j, 1] - sample.named[j, 0]
    if relation <= ABOVE:
        options = (sample.cuts[j] // (rank & -rank) + 1) // 2 * math.frexp(sample.cuts[j])[1]
    return math.log2(sample.relations[j] * options)


@kernel
def rule_bits(sample: Sample, conditions: Array) -> float:
    """What a rule adds to `language.rules_code`, beside its class."""
    bits = 1.0
    for c in range(len(conditions)):
        bits += 1 + math.log2((len(sample.cuts) + c) / (c + 1))
        bits += _price(sample, conditions[c, COLUMN], conditions[c, RELATION], conditions[c, RANK])
    return bits


@kernel
def label_bits(sample: Sample, counts: Array) -> float:
    """The length of a rule's commonest class and of its labels, which have these counts."""
    bits, rows, most = 0.0, 0, 0
    for count in counts:
        bits, rows, most = bits - sample.for_class[count], rows + count, max(most, count)
    return float(bits + sample.for_rows[rows + 1] - math.log2(most + 1 / len(counts)))


@kernel
def savings(sample: Sample, rows: Array, owners: Array, counts: Array) -> Array:
    """For each position, the bits that the labels save if a rule that passes `rows` goes there."""
    moved, sizes = np.zeros(counts.shape, np.int64), np.zeros(len(counts), np.int64)
    for row in rows:
        moved[_index(owners[_index(row)]), _index(sample.labels[_index(row)])] += 1
        sizes[_index(owners[_index(row)])] += 1
    saved, taken = np.empty(len(counts)), np.zeros(counts.shape[1], np.int64)
    relief, cost = 0.0, label_bits(sample, taken)
    for rule in range(len(counts) - 1, -1, -1):
        if sizes[rule]:
            taken += moved[rule]
            relief += label_bits(sample, counts[rule]) - label_bits(
                sample, counts[rule] - moved[rule]
            )
            cost = label_bits(sample, taken)
        saved[rule] = relief - cost
    return saved


@kernel
def best_cut(sample: Sample, rows: Array, owners: Array, counts: Array, condition: Array) -> int:
    """The rank for a threshold that saves most, given the rows in the order that it admits them."""
    j, left, taken = condition[COLUMN], counts.copy(), np.zeros(counts.shape[1], np.int64)
    sizes, prior = np.zeros(len(counts), np.int64), 1 / len(taken)
    for rule in range(len(counts)):
        sizes[rule] = counts[rule].sum()
    bits, best, chosen = 0.0, -np.inf, condition[RANK]
    for i in range(len(rows) - 1):
        owner, label = owners[rows[i]], sample.labels[rows[i]]
        left[owner, label] -= 1
        before = (left[owner, label] + prior) / sizes[owner]
        bits += math.log2((taken[label] + prior) / (i + 1) / before)
        taken[label], sizes[owner] = taken[label] + 1, sizes[owner] - 1
        a, b = sample.cells[rows[i], j], sample.cells[rows[i + 1], j]
        if a != b and bits > best:
            zeros = math.frexp(a ^ b)[1] - 1  # the roughest cut between the two is the cheapest
            rank = max(a, b) >> zeros << zeros
            if bits - _price(sample, j, condition[RELATION], rank) > best:
                best, chosen = bits - _price(sample, j, condition[RELATION], rank), rank
    return int(chosen)


@kernel
def grow(
    sample: Sample,
    rows: Array,
    owners: Array,
    counts: Array,
    label: int,
    start: Array,
    first_column: int,
    sketch: bool,
) -> tuple[Array, float, int]:
    """Add conditions to `start` that favour `label`, and keep as many as pay best.

    `rows` are those that pass `start`; each now belongs to the rule in `owners`, and `counts`
    holds each rule's labels. If `first_column` is not -1, the first new condition tests it.
    Returns the conditions (none if no rule pays), the bits that they save, and the steps taken.

    A `sketch` is a rule for the end of the list that is made as pure as the data support, and its
    bits are given for each row. It keeps further conditions if they pay within the rows that the
    earlier ones pass. It pays half price, as some rules pay only once others have joined them.
    """
    conditions, size = np.empty((MAX_CONDITIONS, 3), np.int64), len(start)
    for c in range(size):
        for field in range(3):
            conditions[c, field] = start[c, field]
    # A row is worth less the better its present rule predicts it.
    worth, loss = np.empty(len(counts)), np.empty(len(counts))
    for owner in range(len(counts)):
        share = (counts[owner, label] + 0.5) / (counts[owner].sum() + 1)
        worth[owner], loss[owner] = min(1.0, 2 * (1 - share)), -math.log2(share)
    best, best_size, best_price, best_labels, steps = 0.0, 0, 0.0, counts[-1], 0
    while True:
        price = rule_bits(sample, conditions[:size]) * (0.5 if sketch else 1.0)
        at_stake, labels = 0.0, np.zeros(counts.shape[1], np.int64)
        for row in rows:
            at_stake += loss[owners[row]] * (sample.labels[row] == label)
            labels[sample.labels[row]] += 1
        bits = savings(sample, rows, owners, counts)[0] - price if size else 0.0
        if bits > 0:
            split = label_bits(sample, best_labels) - label_bits(sample, labels)
            split -= label_bits(sample, best_labels - labels) + price - best_price
            if split > 0 if sketch else bits > best:
                best, best_size = bits / (len(rows) if sketch else 1), size
                best_price, best_labels = price, labels
        steps += len(rows) * (len(sample.cuts) + 8) // 3 + 2 * sample.offsets[-1] + counts.size
        if labels[label] == len(rows) or size == MAX_CONDITIONS or at_stake < price:
            break
        only = first_column if size == len(start) else -1
        if not _choose(sample, rows, owners, worth, label, only, conditions[size]):
            break
        rows, size = passing(sample.cells, rows, conditions[size : size + 1]), size + 1
    return conditions[:best_size], best, steps


@kernel
def _choose(
    sample: Sample, rows: Array, owners: Array, worth: Array, label: int, only: int, chosen: Array
) -> bool:
    """Put in `chosen` the condition with the best gain (Quinlan's, from FOIL) less its price."""
    cells, shifts, offsets = sample.cells, sample.shifts, sample.offsets
    bins, total = np.zeros((offsets[-1], 2)), np.zeros(2)  # other labels, and this one
    for row in rows:
        side = _index(sample.labels[row] == label)
        weight = worth[owners[row]] if side else 1.0
        total[side] += weight
        for j in range(_index(len(shifts))):
            bins[_index(offsets[j] + 1 + (cells[_index(row), j] >> shifts[j])), side] += weight
    best = -np.inf
    for j in range(len(shifts)):
        if only in (-1, j):
            own = bins[offsets[j] : offsets[j + 1]]
            best = _scan(sample, j, own, total, _integer(0), shifts[j], best, chosen)
    if best == -np.inf:
        return False
    j = chosen[COLUMN]
    shift = shifts[j] if chosen[RELATION] <= ABOVE else 0
    while shift:  # Scan the two bins beside the cut in finer ones.
        finer = max(shift - 4, 0)
        low = max(chosen[RANK] - (1 << shift) - (1 << finer), 0)
        bins = np.zeros((BINS + 1, 2))
        for row in rows:
            side, cell = _index(sample.labels[row] == label), cells[row, j]
            slot = 0 if cell < 0 else 1 + min(max(cell - low, 0) >> finer, BINS - 1)
            bins[slot, side] += worth[owners[row]] if side else 1.0
        best = _scan(sample, j, bins, total, low, finer, best, chosen)
        shift = finer
    return True


@kernel
def _scan(
    sample: Sample,
    j: int,
    bins: Array,
    total: Array,
    low: int,
    shift: int,
    best: float,
    chosen: Array,
) -> float:
    """Try to beat `best` with column j, whose bins are ``2**shift`` ranks wide from `low` on."""
    wrong_below = right_below = 0.0
    cuts, (first_named, past_named) = sample.cuts[j], sample.named[j]
    for slot in range(len(bins)):
        rank = low + ((slot - 1) << shift) if slot else -1
        can_cut, can_name = slot > 1 and rank <= cuts, first_named <= rank < past_named
        past = EQUAL + min(sample.relations[j], 2) * can_name
        for relation in range(AT_MOST if can_cut else EQUAL, past):
            if relation == AT_MOST:
                wrong, right = wrong_below, right_below
            elif relation == ABOVE:
                wrong, right = (
                    total[0] - bins[0, 0] - wrong_below,
                    total[1] - bins[0, 1] - right_below,
                )
            elif relation == EQUAL:
                wrong, right = bins[slot, 0], bins[slot, 1]
            else:
                wrong, right = total[0] - bins[slot, 0], total[1] - bins[slot, 1]
            lift = right * (total[0] + total[1]) / ((right + wrong) * total[1])
            # A condition that gains nothing is allowed, as a later one may: think of parity.
            useful = right > _TINY and wrong < total[0] - 0.5 and lift > 1 - _TINY
            if useful and 1.5 * right * (lift - 1) + _TINY > best:  # which spares most logarithms
                gain = right * math.log2(lift) - _price(sample, j, relation, rank)
                if gain > best + _TINY:
                    best, chosen[COLUMN], chosen[RELATION], chosen[RANK] = gain, j, relation, rank
        if slot:
            wrong_below, right_below = wrong_below + bins[slot, 0], right_below + bins[slot, 1]
    return best
