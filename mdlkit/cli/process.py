"""Owning the process, so that Ctrl-C ends it at once and leaves nothing behind.

Python handles a signal only in the main thread, between two bytecodes: not while that thread is
in a compiled kernel. So the command runs in another thread, and the main one only waits.
"""

import gc
import io
import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import Any, NoReturn

#: Held while a file is written, so that an interrupt waits until it is whole.
writing = threading.Lock()


def run_as_program(command: Callable[[], int]) -> int:
    """The status of `command`; an interrupt ends the process instead."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _stop)
    # A sixth of a short run would go to looking for garbage among the imported modules.
    gc.set_threshold(50_000)
    # A thread that returns from compiled code would wait up to 5 ms for the GIL.
    sys.setswitchinterval(0.0002)
    status = [1]
    thread = threading.Thread(target=lambda: status.append(command()), daemon=True)
    thread.start()
    while thread.is_alive():
        thread.join(0.1)
    gc.freeze()
    return status[-1]


def _stop(number: int, frame: Any) -> NoReturn:
    for again in (signal.SIGINT, signal.SIGTERM):
        signal.signal(again, signal.SIG_IGN)
    writing.acquire(timeout=10)
    if os.isatty(2):
        os.write(2, b"\r\x1b[K")  # the progress bar
    # From here on the command's thread sees its jobs cancelled, which is no news to the user.
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    try:
        cleaner = threading.Thread(target=_leave_cluster, daemon=True)
        cleaner.start()
        cleaner.join(3)
    finally:
        os._exit(128 + number)


def _leave_cluster() -> None:
    if module := sys.modules.get("mdlkit._support.cluster"):
        for cluster in list(module.Cluster.open):
            cluster.close()
