"""The entry point: run a command, and turn whatever stops it into one line and a status."""

import logging
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from .arguments import parse

MISTAKE, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line on `argv`, and return the exit status.

    Without `argv` it is the program: it reads `sys.argv`, and Ctrl-C ends the process.
    """
    if argv is not None:
        return _run(argv)
    from .process import run_as_program

    log = logging.getLogger("mdlkit")
    log.setLevel(logging.INFO)
    log.addHandler(handler := logging.StreamHandler())
    handler.setFormatter(logging.Formatter("mdlkit: %(message)s"))
    status = run_as_program(lambda: _run(sys.argv[1:]))
    if status == PIPE_CLOSED:  # or Python would complain when it flushes on exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return status


def _run(argv: Sequence[str]) -> int:
    try:
        try:
            arguments = parse(argv)
            with warnings.catch_warnings():
                warnings.showwarning = _show_warning
                # Each command imports only what it needs, which keeps --help and kraft quick.
                import_module(f".commands.{arguments.command}", __package__).run(arguments)
        except SystemExit as done:  # after --help
            return int(done.code or 0)
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        return PIPE_CLOSED
    except KeyboardInterrupt:
        return INTERRUPTED
    except MemoryError:
        return _refuse("out of memory; use fewer rows or columns, or --jobs 1")
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}" if error.filename else error)
    except (ValueError, TypeError, ImportError) as error:
        return _refuse(error)
    return 0


def _refuse(cause: object) -> int:
    _say("error", cause)
    return MISTAKE


def _show_warning(message: Warning | str, *where: Any, **more: Any) -> None:
    _say("warning", str(message).strip().partition("\n")[0])


def _say(kind: str, message: object) -> None:
    from .._support.report import printable

    print(f"mdlkit: {kind}: {printable(' '.join(str(message).splitlines()))}", file=sys.stderr)
