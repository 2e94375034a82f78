"""Time and memory of loading 100 MB CSV files, beside pandas.read_csv.

Run as `python benchmarks/reading.py`. Each figure is the best of three fresh processes.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

FILE_BYTES = 100_000_000
REPEATS = 3
MEASURE = """
import json, sys, time
{imports}

def peak():
    status = dict(line.split(":") for line in open("/proc/self/status"))
    return int(status["VmHWM"].split()[0]) * 1024

path, before, start = sys.argv[1], peak(), time.perf_counter()
size = {load}
print(json.dumps([time.perf_counter() - start, peak() - before, size]))
"""
BAKEOFF = """
from bakeoff.core.options import Options
from bakeoff.core.tables import build_dataset
from bakeoff.plugins.datasets.files import read_file
"""
LOAD = "build_dataset(read_file(path, Options()), Options()).X.nbytes"


def write_csv(path: Path, columns: int, cell: str, missing: float, labels: list[str]) -> None:
    rng = np.random.default_rng(0)
    numbers = (
        rng.integers(0, 256, (5000, columns)) if cell == "%d" else rng.normal(size=(5000, columns))
    )
    cells = np.where(rng.random(numbers.shape) < missing, "", np.char.mod(cell, numbers))
    block = "".join(",".join([*row, rng.choice(labels)]) + "\n" for row in cells.tolist())
    header = ",".join(f"f{number}" for number in range(columns)) + ",label\n"
    path.write_text(header + block * (FILE_BYTES // len(block)))


def measure(imports: str, load: str, path: Path) -> list[float]:
    """Seconds loading, bytes of peak above the imports, bytes of array, seconds in all."""
    runs = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        program = MEASURE.format(imports=imports, load=load)
        output = subprocess.check_output([sys.executable, "-c", program, path])
        runs.append([*json.loads(output), time.perf_counter() - start])
    return [min(figures) for figures in zip(*runs, strict=True)]


def main() -> None:
    files = {
        "20 columns, 6 decimals": (20, "%.6f", 0.0, ["0", "1"]),
        "20 columns, 17 digits": (20, "%.17g", 0.0, ["0", "1"]),
        "1% missing, text label": (20, "%.6f", 0.01, ["cat", "dog"]),
        "784 columns of integers": (784, "%d", 0.0, list("0123456789")),
    }
    print(f"{'file':25}{'loading (pandas)':>20}{'process (pandas)':>20}{'peak / array':>14}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, shape in files.items():
            write_csv(path, *shape)
            base, _, _, base_total = measure("import pandas", "len(pandas.read_csv(path))", path)
            seconds, peak, array, total = measure("import chardet, pandas" + BAKEOFF, LOAD, path)
            loading, process = f"{seconds:.2f} s ({base:.2f})", f"{total:.2f} s ({base_total:.2f})"
            print(f"{name:25}{loading:>20}{process:>20}{peak / array:>14.1f}")


if __name__ == "__main__":
    main()
