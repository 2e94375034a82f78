"""A progress bar on standard error, shown once the work has taken a moment."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from bakeoff.plugins.reports.text import printable

Progress: TypeAlias = Callable[[str, int, int], None]  # what is running, done, total

DELAY = 0.5
REFRESH = 0.1
PACE = 3600  # seconds of past work from which the time left is judged: one fit may take minutes


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    latest = ("reading", 0, 0)
    ended = threading.Event()

    def report(running: str, done: int, total: int) -> None:
        nonlocal latest
        latest = (running, done, total)

    def draw() -> None:
        if ended.wait(DELAY):
            return
        from rich import progress
        from rich.console import Console

        columns = (
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(bar_width=16),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            progress.TextColumn("so far,"),
            progress.TimeRemainingColumn(),
            progress.TextColumn("left"),
        )
        with progress.Progress(
            *columns,
            console=Console(stderr=True),
            transient=True,
            speed_estimate_period=PACE,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
        ) as bar:
            task = bar.add_task("", total=None)
            while not ended.wait(REFRESH):
                running, done, total = latest
                name = printable(running)[:24]
                bar.update(
                    task, description=name, completed=done, total=total or None, refresh=True
                )

    drawer = threading.Thread(target=draw, daemon=True)
    drawer.start()
    try:
        yield report
    finally:
        ended.set()
        drawer.join()
