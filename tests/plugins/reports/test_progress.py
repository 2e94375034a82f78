import io
import re
import sys
import threading

from bakeoff.plugins.reports import progress


class Watched(io.StringIO):
    """A terminal that tells when it was shown the time left."""

    def __init__(self):
        super().__init__()
        self.has_time_left = threading.Event()

    def isatty(self):
        return True

    def write(self, text):
        if re.search(r"\d:\d\d\S* left", text):
            self.has_time_left.set()
        return super().write(text)


def test_the_bar_names_what_runs_and_shows_the_time_left(monkeypatch):
    screen = Watched()
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(progress, "DELAY", 0)
    with progress.progress_bar() as report:
        for done in range(1, 200):
            report("[pocket]", done, 1000)
            if screen.has_time_left.wait(0.1):
                break
    assert screen.has_time_left.is_set() and "[pocket]" in screen.getvalue()


def test_a_pipe_gets_no_bar():
    with progress.progress_bar() as report:
        assert report is None
