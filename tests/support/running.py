"""Runs the command as a user would."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BAKEOFF = [sys.executable, "-m", "bakeoff"]

TEXTBOOK = """
import numpy as np
from bakeoff import Linear, learner

@learner
def mine(X, y, epochs, *, eta=0.1):
    w, b = np.zeros(X.shape[1]), 0.0
    for rows in epochs:
        mistakes = 0
        for i in rows:
            step = eta * (y[i] - (1 if X[i] @ w + b >= 0 else -1))
            if step:
                w += step * X[i]
                b += step
                mistakes += 1
        yield Linear(w, b)
        if mistakes == 0:
            return
"""


def run(command, status=0, env=None, stdin=""):
    env = dict(env or {})
    paths = [env.get("PYTHONPATH"), os.environ.get("PYTHONPATH")]
    env["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    done = subprocess.run(
        [*BAKEOFF, *shlex.split(command)],
        capture_output=True,
        encoding="utf-8",
        input=stdin,
        timeout=120,
        env=os.environ | {"COLUMNS": "80"} | env,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stdout + done.stderr
    return done


def document(command, **options):
    return json.loads(run(f"{command} --format json", **options).stdout)


def refusal(command):
    done = run(command, status=2)
    assert done.stdout == "" and len(done.stderr.splitlines()) == 1
    return done.stderr


def row(doc, learner):
    """A learner's result, from the JSON or from a Result."""
    results = (doc if isinstance(doc, dict) else doc.to_dict())["results"]
    (found,) = (r for r in results if learner in (r["learner"], r["learner"].split(":")[0]))
    return found


def weights(run_or_entry):
    return [run_or_entry["bias"], *run_or_entry["weights"]]
