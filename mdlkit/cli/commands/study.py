"""``mdlkit study``."""

from argparse import Namespace
from typing import Any

from ..._support.report import counted
from ...applications.study.relations import MIN_FOR_INFERENCE
from ...applications.study.run import complexity_study
from ...data.files.read import TableFile
from ...learners.named.registry import as_learner
from ...tasks.shapes import shape_concepts
from ..account import Account
from ..backend import backend
from ..inputs import read_files, refuse_file_options
from ..output import check_plot, publish

CONCEPTS = 100


def run(arguments: Namespace) -> None:
    """Correlate the estimates with the learners' errors, over files or generated concepts."""
    check_plot(arguments)
    learners = arguments.learner and list(dict.fromkeys(map(str.lower, arguments.learner)))
    for name in learners or ():  # so that a slip does not wait for the files
        as_learner(name)
    new = None if arguments.predict is None else _to_predict(arguments)
    read, concepts = _files(arguments) if arguments.inputs else _generated(arguments)
    if new is not None and len(concepts) < MIN_FOR_INFERENCE:
        raise ValueError(f"--predict needs {MIN_FOR_INFERENCE} data sets, not {len(concepts)}")
    with backend(arguments) as n_jobs:
        study = complexity_study(
            concepts, learners, arguments.method, rng=arguments.seed, n_jobs=n_jobs
        )
    forecasts = []
    if new is not None:
        forecast = study.predict(new.X, new.y)
        parts = [*new._sections(), *forecast._sections()]
        forecasts.append(
            Account(parts, {"forecast": {"read": new.to_dict(), **forecast.to_dict()}})
        )
    publish(arguments, read, study, *forecasts, plot=study.plot)


def _to_predict(arguments: Namespace) -> TableFile:
    own = Namespace(**vars(arguments) | {"inputs": [arguments.predict]})
    check_plot(own)
    (table,) = read_files(own).values()
    return table


def _files(arguments: Namespace) -> tuple[Account, Any]:
    if arguments.concepts or arguments.preset:
        raise ValueError("--concepts and --preset generate concepts, and do not go with files")
    if len(arguments.inputs) < 3:
        raise ValueError("a study correlates across data sets: give at least three files, or none")
    tables = read_files(arguments)
    concepts = {name: (table.X, table.y) for name, table in tables.items()}
    return Account.of(tables), concepts


def _generated(arguments: Namespace) -> tuple[Account, Any]:
    if arguments.predict is None:
        refuse_file_options(arguments, "generated concepts")
    count, preset = arguments.concepts or CONCEPTS, arguments.preset or "paper"
    concepts = shape_concepts(count, preset, rng=arguments.seed)
    rows, test_rows = len(concepts[0].y), len(concepts[0].y_test)
    text = (
        f"Generated {counted(count, 'concept')} of shapes with the preset {preset!r}: "
        f"{rows:,} learning and {test_rows:,} test points each, in 2 classes."
    )
    facts = {"preset": preset, "concepts": count, "rows": rows, "classes": 2}
    return Account([text], {"read": [facts]}), concepts
