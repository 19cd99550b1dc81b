"""The prequential codelength: what the labels cost when sender and receiver both learn."""

from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..._support.checks import Array, Seed, among, generator
from ..._support.shuffle import draw_seed
from ...codes.core.choices import flag
from ...codes.core.code import Code, Steps
from ...codes.core.language import language, named
from ...data.alignment import count_rows
from ...data.design import Design
from ...data.targets import Target
from .candidate import Candidate, precision_note, read_target, rows_of, small_samples
from .corrections import corrections_for
from .curve import PrequentialCodelength
from .passes import CODES, Sender, baseline_bits, header_bits, is_marked, send_mark
from .target_code import blank_target, target_code


def prequential_codelength(
    X: Any,
    y: Any,
    learner: Any = None,
    *,
    groups: Any = None,
    time: Any = None,
    precision: float | None = None,
    code: str = "mixer",
    rng: Seed = 0,
) -> PrequentialCodelength:
    """The bits to send `y` to a receiver who has `X`, the learner and the seed.

    The rows are shuffled and sent a few at a time. Both sides learn from the rows sent so far,
    and each target costs ``-log2`` of the chance that the learner gave it. No model is sent, so
    any learner works, and the bits compare across learners.

    Rows that are copies of each other stay together, a column that only numbers the rows is left
    out, and rows that are sorted by a date go in time order. The result's `notes` say so.

    Parameters
    ----------
    X : table, array, sparse matrix or column; or anything that the learner takes
    y : labels, or numbers for regression
    learner : estimator or name, default `Mixture`
        It is cloned and seeded, and refitted each time that the rows have doubled. Blocks that
        come before it has enough rows to work go without it.
    groups : array, optional
        Rows of one group never train the model that codes that group.
    time : array or column name, optional
        Numbers or dates. No row trains the model that codes an earlier row.
    precision : float, optional
        For regression: the step to which targets are rounded and sent. With a regressor as the
        learner, the default is the step that `y` was recorded with.
    code : {"mixer", "errors", "probabilities"}
        The mixer recalibrates the learner's forecasts as it goes. The others send each block's
        list of errors, or its labels by `predict_proba` at one temperature. With a learner of
        your own those two take the rows as they are, copies and row numbers included.
    rng : seed or Generator

    Examples
    --------
    >>> from mdlkit import tasks
    >>> task = tasks.clumps()
    >>> result = prequential_codelength(task.representations["edge"], task.y)
    >>> result.bits < result.baseline_bits / 2, [block.rows for block in result.curve]
    (True, [16, 16, 32, 64, 128, 256, 512, 1024])
    """
    target = read_target(y, precision, {"X": X}, [learner])
    agreement = _Agreement.of(X, target, learner, groups, time, code, rng)
    design = agreement.design.settled(agreement.design.has_copies(target.codes))
    with small_samples():
        header = header_bits(agreement.candidate, code, agreement.design)
        sender = agreement.sender(design)
        found = sender.measure(target).after(header)
    corrections, blank = corrections_for(target, code), target.holding(np.zeros_like(target.codes))
    return PrequentialCodelength.of(
        found,
        target,
        design.units(),
        baseline_bits=baseline_bits(
            target, code, lambda: replace(sender, candidate=None).measure(target).after(header)
        ),
        loss_name=corrections.loss_name,
        learner=agreement.candidate.title,
        notes=(*precision_note(target, precision), *design.notes),
        _code=agreement.code_for(blank),
    )


def prequential_code(
    X: Any,
    classes: Any = None,
    learner: Any = None,
    *,
    groups: Any = None,
    time: Any = None,
    precision: float | None = None,
    code: str = "mixer",
    rng: Seed = 0,
) -> Code[Array]:
    """The code whose length `prequential_codelength` gives, from what the receiver knows.

    Its values are whole vectors `y`. Give the label alphabet `classes`, or `precision`.

    Examples
    --------
    >>> X = [[i % 2] for i in range(100)]
    >>> message = prequential_code(X, ["even", "odd"]).encode(["even", "odd"] * 50)
    >>> len(message) < 40, prequential_code(X, ["even", "odd"]).decode(message)[:3].tolist()
    (True, ['even', 'odd', 'even'])
    """
    blank = blank_target(count_rows(rows_of(X), "X"), classes, precision)
    return _Agreement.of(X, blank, learner, groups, time, code, rng).code_for(blank)


@dataclass(frozen=True, eq=False)
class _Agreement:
    """What sender and receiver share."""

    candidate: Candidate
    design: Design
    code: str
    random: np.random.Generator
    seed: int

    @classmethod
    def of(
        cls, X: Any, target: Target, learner: Any, groups: Any, time: Any, code: str, rng: Seed
    ) -> Self:
        random, code = generator(rng), among(code, "code", CODES)
        seed = draw_seed(random)
        design = Design.given({"X": rows_of(X)}, groups, time)
        candidate = Candidate.agreed("X", X, learner, target, seed)
        if is_marked(candidate, code):
            design, inputs = design.examine({"X": candidate.X})
            candidate = candidate.holding(inputs["X"])
        else:  # messages without a mark have a fixed format, in which a refused block has no model
            candidate = replace(candidate, renumbers=False)
        agreement = cls(candidate, design, code, deepcopy(random), seed)
        design.schedule(random)  # a user's generator moves on, as it does when rows are shuffled
        return agreement

    def sender(self, design: Design) -> Sender:
        return Sender(self.candidate, self.code, design.schedule(deepcopy(self.random)), self.seed)

    def code_for(self, blank: Target) -> Code[Array]:
        return target_code(_message(self, blank), blank, rehearsed=not self.candidate.is_native)


@language
def _message(agreement: _Agreement, blank: Target) -> Steps[Array]:
    design = agreement.design
    if is_marked(agreement.candidate, agreement.code):
        yield from send_mark()
    if design.copies is not None:
        design = design.settled((yield flag(), named("copies", design.has_copies)))
    return (yield from agreement.sender(design).send(blank))
