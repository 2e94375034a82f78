"""Time and memory of loading large CSV files, beside pandas.read_csv.

Run as `python benchmarks/reading.py [MEGABYTES]`. Each figure is the median of fresh processes,
which the two sides take turns to run.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

REPEATS = 3
BLOCK_CELLS = 500_000
FILES = {
    "20 columns, 6 decimals": (20, "%.6f", 0.0, ["0", "1"]),
    "20 columns, 17 digits": (20, "%.17g", 0.0, ["0", "1"]),
    "20 columns, numpy.savetxt": (20, "%.18e", 0.0, ["0", "1"]),
    "1% missing, text label": (20, "%.6f", 0.01, ["cat", "dog"]),
    "1 column": (1, "%.6f", 0.0, ["0", "1"]),
    "2 columns": (2, "%.3f", 0.0, ["0", "1"]),
    "784 columns of integers": (784, "%d", 0.0, list("0123456789")),
    "10,000 columns": (10_000, "%.4f", 0.0, ["0", "1"]),
}
# Both sides import some libraries only on first use, so each first loads a 2 MB file.
MEASURE = """
import json, sys, time
{loader}

def memory(kind):
    status = dict(line.split(":") for line in open("/proc/self/status"))
    return int(status[kind].split()[0]) * 1024

load(sys.argv[2])
before, start = memory("VmRSS"), time.perf_counter()
loaded = load(sys.argv[1])
seconds, peak = time.perf_counter() - start, memory("VmHWM") - before
print(json.dumps([seconds, peak / (8 * loaded.size)]))
"""
PANDAS = "from pandas import read_csv as load"
BAKEOFF = """
from bakeoff.core.results.options import Options
from bakeoff.core.data.building import build_dataset
from bakeoff.core.data.reading import read_file
from bakeoff.plugins.formats import FORMATS

def load(path):
    return build_dataset(read_file(path, lambda _: FORMATS, Options()), Options()).X
"""


def write_csv(
    path: Path, size: float, columns: int, cell: str, missing: float, labels: list[str]
) -> None:
    rng = np.random.default_rng(0)
    shape = (BLOCK_CELLS // columns, columns)
    numbers = rng.integers(0, 256, shape) if cell == "%d" else rng.normal(size=shape)
    cells = np.where(rng.random(shape) < missing, "", np.char.mod(cell, numbers))
    classes = rng.choice(labels, len(cells)).tolist()
    rows = [
        f"{','.join(row)},{label}\n" for row, label in zip(cells.tolist(), classes, strict=True)
    ]
    whole, part = divmod(round(size * len(rows) / sum(map(len, rows))), len(rows))
    with path.open("w") as file:
        file.write(",".join(f"f{number}" for number in range(columns)) + ",label\n")
        file.writelines([*["".join(rows)] * whole, *rows[:part]])


def loading(loader: str, path: Path, small: Path) -> list[float]:
    """Seconds, and the peak above the imports over the size of the array."""
    program = MEASURE.format(loader=loader)
    return json.loads(subprocess.check_output([sys.executable, "-c", program, path, small]))


def process(*arguments: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def beside(ours: float, theirs: float) -> str:
    return f"{ours:.2f} s / {theirs:.2f} s = {ours / theirs:.1f}"


def main() -> None:
    size = 1e6 * float(sys.argv[1] if len(sys.argv) > 1 else 100)
    print(f"{'file':26}{'loading / pandas':>23}{'inspect / pandas':>23}{'peak':>7}")
    with tempfile.TemporaryDirectory() as folder:
        path, small = Path(folder, "table.csv"), Path(folder, "small.csv")
        write_csv(small, 2e6, *FILES["20 columns, 6 decimals"])
        for name, shape in FILES.items():
            write_csv(path, size, *shape)
            runs = [
                [
                    *loading(BAKEOFF, path, small),
                    loading(PANDAS, path, small)[0],
                    process("-m", "bakeoff", "inspect", path),
                    process("-c", f"{PANDAS}; load({str(path)!r})"),
                ]
                for _ in range(REPEATS)
            ]
            ours, peak, theirs, *whole = np.median(runs, axis=0)
            print(
                f"{name:26}{beside(ours, theirs):>23}{beside(*whole):>23}{peak:>7.1f}", flush=True
            )


if __name__ == "__main__":
    main()
