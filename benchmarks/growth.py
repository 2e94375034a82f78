"""Time and peak memory of each command, on an input and on one ten times its size (Linux)."""

import os
import subprocess
import sys
import tempfile
import time
from multiprocessing import get_context
from pathlib import Path

from timing import BAKEOFF, ENVIRONMENT, noisy_data, write_csv

SUBMISSION = Path(__file__).parent.parent / "examples" / "assignment" / "submissions" / "right.py"
WORK = [
    ("compare {}.csv --out {}.json", "100000", "1000000"),
    ("compare {}.csv --out {}.json", "1000", "10000"),
    ("inspect {}.csv", "1000", "10000"),
    ("inspect {}.csv", "100000", "1000000"),
    ("train {}.csv --trace --epochs 10", "1000", "10000"),
    ("train {}.csv --save {}.model", "100000", "1000000"),
    ("predict {}.model {}.csv", "100000", "1000000"),
    ("report {}.json", "100000", "1000000"),
    ("report {}.json --plots figures", "100000", "1000000"),
    ("grade {}/*.py --against perceptron:eta=0.1", "20", "200"),
    ("--help", "", ""),
]
# A process of its own, so that the peak is this one command's.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1], shell=True, check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def measure(command):
    started = time.perf_counter()
    program = [sys.executable, "-S", "-c", MEASURE, f"{BAKEOFF} {command}"]
    peak = subprocess.run(program, env=ENVIRONMENT, check=True, capture_output=True).stdout
    return f"{time.perf_counter() - started:.2f} s, {int(peak) / 1024:.0f} MB"


def write_inputs():
    for rows in (1_000, 10_000, 100_000, 1_000_000):
        write_csv(f"{rows}.csv", *noisy_data(rows, 20))
    for files in (20, 200):
        os.mkdir(str(files))
        for number in range(files):
            Path(str(files), f"student{number}.py").write_text(SUBMISSION.read_text())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        writer = get_context("fork").Process(target=write_inputs)
        writer.start()
        writer.join()
        measure("compare 1000.csv")  # fills the cache of compiled loops
        print("| command | N | at N | at 10 N |\n| --- | --- | --- | --- |")
        for command, *sizes in WORK:
            figures = [measure(command.replace("{}", size)) for size in sizes]
            print(
                f"| `{command.replace('{}', 'N')}` | {sizes[0]} | {' | '.join(figures)} |",
                flush=True,
            )
