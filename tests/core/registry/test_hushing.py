"""Each thread hears its own warnings, and the caller's filters survive."""

import threading
import warnings

import pytest

from bakeoff.core.registry.hushing import hushed


def test_threads_that_leave_in_the_order_they_came():
    came, may_go, theirs = threading.Event(), threading.Event(), []

    def other():
        with hushed() as heard:
            came.set()
            may_go.wait()
            warnings.warn("theirs", stacklevel=1)
        theirs.extend(heard)

    thread = threading.Thread(target=other)
    with pytest.warns(UserWarning) as shown:
        with hushed() as ours:
            thread.start()
            came.wait()
            for text in ("ours\nat length", "ours"):
                warnings.warn(text, stacklevel=1)
        may_go.set()
        thread.join()
        warnings.warn("the caller's", stacklevel=1)
    assert (ours, theirs) == (["ours"], ["theirs"])
    assert [str(each.message) for each in shown] == ["the caller's"]
