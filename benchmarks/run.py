"""bakeoff beside its peers. Arguments, if any, choose groups by their names below."""

import io
import re
import runpy
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas
from mlxtend.classifier import Adaline
from peers import sklearn_five, textbook
from scipy import sparse
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import Perceptron, SGDClassifier
from threadpoolctl import threadpool_limits
from timing import BAKEOFF, in_turn, keel_files, noisy_data, output_of, write_csv

import bakeoff
from bakeoff import Classifier
from bakeoff.plugins.learners.short_names import PRESETS

PEERS = Path(__file__).with_name("peers")
SHAPES = [(1_000, 10), (1_000_000, 4), (200_000, 20), (100_000, 100), (20_000, 784)]
SAME_ACCURACY = 0.03
# A perceptron's last weights on noisy labels swing this much from one row order to the next.
SAME_ACCURACY_SHUFFLED = 0.15


def race(work, target, ours, peer, accuracy, rounds=5, tolerance=SAME_ACCURACY):
    (our_time, peer_time), answers = in_turn(ours, peer, rounds=rounds)
    ratio, (a, b) = peer_time / our_time, map(accuracy, answers)
    remarks = ("" if ratio >= target else " missed") + (
        "" if abs(a - b) <= tolerance else " DIFFER"
    )
    times = f"{our_time:.3g} s | {peer_time:.3g} s"
    print(
        f"| {work} | {times} | {ratio:.1f}x{remarks} | {target}x | {a:.3f}, {b:.3f} |", flush=True
    )
    return ratio


def printed_accuracy(learner, text):
    return float(re.findall(rf"{learner}\S* +([\d.]+)%", text)[-1]) / 100


def against(work, target, options, script, *arguments, learner="adaline", **more):
    ours = partial(output_of, BAKEOFF, "compare", *options.split())
    peer = partial(output_of, sys.executable, PEERS / script, *arguments)
    race(work, target, ours, peer, partial(printed_accuracy, learner), **more)


def commands():
    with tempfile.TemporaryDirectory() as folder:
        against("the bare `compare`", 4, "", "sklearn_compare.py", rounds=9)
        file = write_csv(Path(folder, "small.csv"), *load_breast_cancer(return_X_y=True))
        against("`compare`, 569 x 30", 2, file, "sklearn_compare.py", file, "3", "50", rounds=3)
        X, y = noisy_data(600, 4, noise=0)
        # Separable with room to spare, as the homework's data is.
        distance = np.abs(Classifier("least-squares").fit(X, y).decision_function(X))
        clear = np.flatnonzero(distance > 0.1)[:400]
        file = write_csv(Path(folder, "homework.csv"), X[clear], y[clear])
        options = f"{file} -l perceptron:rule=sign,eta=1 --train-only --repeats 2000"
        options += " --order shuffle-once --scale none"
        against(
            "2,000 repeats, 400 rows",
            2,
            options,
            "textbook.py",
            file,
            "2000",
            learner="perceptron",
            rounds=3,
        )


def large():
    """One repeat of the default three: the work of both sides is the same in each."""
    with tempfile.TemporaryDirectory() as folder:
        file = write_csv(Path(folder, "large.csv"), *noisy_data(1_000_000, 20))
        work, options = "`compare`, 1,000,000 x 20", f"{file} --repeats 1"
        against(work, 5, options, "sklearn_compare.py", file, "1", "50", rounds=0)


def study():
    def mean_accuracy(text):
        if not text.startswith("dataset,"):
            return printed_accuracy("adaline", text)
        return pandas.read_csv(io.StringIO(text)).query("learner == 'adaline'")["accuracy"].mean()

    files = list(keel_files().values())
    same_work = "--metric accuracy --split random --target label --repeats 1 --format csv"
    ours = partial(output_of, BAKEOFF, "compare", *files, *same_work.split())
    peer = partial(output_of, sys.executable, PEERS / "sklearn_compare.py", *files, "1", "50")
    race(f"{len(files)} KEEL sets", 5, ours, peer, mean_accuracy, rounds=0)


def estimators():
    learners = " ".join(f"-l sklearn.{kind.__name__}" for kind in sklearn_five.FIVE)
    for name, rounds in (("pima", 3), ("page-blocks0", 0)):
        file = keel_files()[name]
        table = pandas.read_csv(file).to_numpy()
        X, y = table[:, :-1], table[:, -1].astype(int)
        work = f"five classifiers, {len(X):,} rows"
        options = f"{file} {learners} --split random --metric accuracy"
        against(
            f"{work}, command", 1, options, "sklearn_five.py", file, learner="SVC", rounds=rounds
        )
        five = [kind() for kind in sklearn_five.FIVE]

        def ours(X=X, y=y, five=five):
            found = bakeoff.compare(
                X, y, learners=five, split="random", metric="accuracy"
            ).to_frame()
            return found.set_index("learner")["accuracy"]

        peer = partial(sklearn_five.compare, X, y)
        race(f"{work}, Python", 1, ours, peer, lambda scores: scores["SVC"], rounds)


def tuning():
    def mean_accuracy(text):
        if not text.startswith("dataset,"):
            return printed_accuracy("mean", text)
        table = pandas.read_csv(io.StringIO(text)).set_index("learner")
        return table["accuracy"][[preset.name for preset in PRESETS]].mean()

    for name in ("pima", "segment0"):
        file = keel_files()[name]
        options = f"{file} -l strong --tune --repeats 1 --split random --metric accuracy"
        options += " --format csv"
        ours = partial(output_of, BAKEOFF, "compare", *options.split())
        peer = partial(output_of, sys.executable, PEERS / "sklearn_nested.py", file)
        race(f"`-l strong --tune`, {name}", 2, ours, peer, mean_accuracy, 0, tolerance=0.005)


def plugin():
    """The peer is the built-in learner with the same rule."""
    example = Path(__file__).parent.parent / "examples" / "cautious.py"
    data = "compare linear:rows=300000,features=20,noise=0.05"
    sides = [f"{data} --plugin {example} -l cautious", f"{data} -l margin-perceptron"]
    ours, peer = (partial(output_of, BAKEOFF, *side.split()) for side in sides)
    accuracy = partial(printed_accuracy, "(?:cautious|margin-perceptron)")
    race("an `online` plugin, command, 300,000 x 20", 0.85, ours, peer, accuracy, 3)
    theirs = runpy.run_path(str(example))["cautious"]
    peer = Classifier("margin-perceptron", epochs=10, order="shuffle", scale="none")
    fit_race("an `online` plugin, `fit`", 0.85, theirs, peer, *noisy_data(200_000, 20), "shuffle")


def busy():
    """The peer is the same run while another program keeps one core busy."""
    with tempfile.TemporaryDirectory() as folder:
        for rows in (2_000, 50_000):
            file = write_csv(Path(folder, "data.csv"), *noisy_data(rows, 20))
            alone = partial(output_of, BAKEOFF, "compare", file)

            def in_company(alone=alone):
                with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as other:
                    try:
                        return alone()
                    finally:
                        other.kill()

            work = f"`compare`, {rows:,} x 20, beside a busy core (peer: alone)"
            race(work, 0.33, in_company, alone, partial(printed_accuracy, "adaline"), 3)


def cluster():
    """What a task costs beyond its fit, on a cluster on this machine."""
    from distributed import Client, LocalCluster

    where = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    run = partial(bakeoff.compare, "iris-subset", learners="least-squares", repeats=50)
    with LocalCluster(n_workers=2, **where) as local, Client(local) as client:
        (there, here), _ = in_turn(partial(run, executor=client), run, rounds=3)
    print(f"| a task on Dask | {(there - here) / 500 * 1000:.1f} ms more | | | | |")


def fit_race(work, target, spec, peer, X, y, order="fixed", epochs=10, **more):
    ours = Classifier(spec, epochs=epochs, order=order, scale="none")
    fits = (partial(model.fit, X, y) for model in (ours, peer))
    return race(work, target, *fits, lambda model: np.mean(model.predict(X) == y), **more)


def fits():
    ratios = []
    for rows, width in SHAPES:
        X, y = noisy_data(rows, width)
        eta = 0.01 / width
        for order in ("fixed", "shuffle"):
            shared = {"max_iter": 10, "tol": None, "shuffle": order == "shuffle"}
            peers = {
                "perceptron:rule=sign,eta=1": Perceptron(**shared),
                f"adaline:eta={eta}": SGDClassifier(
                    "squared_error", penalty=None, learning_rate="constant", eta0=eta, **shared
                ),
            }
            for spec, peer in peers.items():
                swings = order == "shuffle" and isinstance(peer, Perceptron)
                work = f"`fit` {spec.partition(':')[0]}, {rows:,} x {width}, {order}"
                more = {"tolerance": SAME_ACCURACY_SHUFFLED} if swings else {}
                rounds = 101 if rows < 10_000 else 5
                ratios.append(fit_race(work, 2, spec, peer, X, y, order, rounds=rounds, **more))
    print(f"| geometric mean of those | | | {np.exp(np.mean(np.log(ratios))):.1f}x | 3x | |")


def sparse_fits():
    random = np.random.default_rng(0)
    for rows, width, entries in ((20_000, 50_000, 65), (200_000, 1_000_000, 30)):
        places = np.sort(random.integers(width, size=(rows, entries), dtype=np.int32)).ravel()
        starts = np.arange(rows + 1, dtype=np.int32) * entries
        X = sparse.csr_array((random.random(len(places)), places, starts), (rows, width))
        X.sum_duplicates()
        y = X @ random.normal(size=width) > 0
        for order in ("fixed", "shuffle"):
            shared = {"max_iter": 10, "tol": None, "shuffle": order == "shuffle"}
            peer = SGDClassifier(
                "squared_error", penalty=None, learning_rate="constant", eta0=0.01, **shared
            )
            work = f"sparse `fit` adaline, {rows:,} x {width:,}, {order}"
            fit_race(work, 2, "adaline:eta=0.01", peer, X, y, order)


def floors():
    """Ten matrix-vector products: the least that ten passes over the rows could take."""
    for rows, width in SHAPES[2:]:
        X, w = noisy_data(rows, width)[0], np.ones(width)
        (seconds,), _ = in_turn(partial(np.matmul, X, w), rounds=21)
        print(f"| floor, {rows:,} x {width} | {10 * seconds:.3g} s | | | | |")


def others():
    X, y = noisy_data(60_000, 784, classes=10)
    for order in ("fixed", "shuffle"):
        peer = Perceptron(max_iter=10, tol=None, shuffle=order == "shuffle")
        work = f"`fit` 10 classes, 60,000 x 784, {order}"
        fit_race(work, 5, "perceptron:rule=sign,eta=1", peer, X, y, order, rounds=3)

    X, y = noisy_data(200_000, 20)
    spec, peer = "adaline:eta=1e-6,batch=all,gradient=sum", Adaline(1e-6, 100, minibatches=1)
    fit_race("`fit` batch Adaline, 200,000 x 20", 50, spec, peer, X, y, epochs=100, rounds=3)

    class TextbookPocket:
        def fit(self, X, y):
            self.w = textbook.pocket(textbook.with_bias(X), 2.0 * y - 1, 2)
            return self

        def predict(self, X):
            return textbook.with_bias(X) @ self.w >= 0

    spec, data = "pocket:rule=sign,eta=1,check=update", noisy_data(20_000, 20)
    fit_race("`fit` pocket, 20,000 x 20", 10, spec, TextbookPocket(), *data, epochs=2)

    X, y = noisy_data(1_000_000, 20)
    peer = Perceptron(max_iter=1, tol=None, shuffle=False).fit(X, y)
    for scale in ("none", "standard"):
        ours = Classifier("perceptron:rule=sign,eta=1", epochs=1, order="fixed", scale=scale)
        both = (partial(model.predict, X) for model in (ours.fit(X, y), peer))
        work = f"`predict`, 1,000,000 x 20, scale {scale}"
        race(work, 1, *both, lambda said: np.mean(said == y), 15, SAME_ACCURACY_SHUFFLED)


WHOLE = (commands, estimators, tuning, study, large, plugin, busy, cluster)
ON_ONE_THREAD = (fits, sparse_fits, floors, others)

if __name__ == "__main__":
    print("| work | bakeoff | peer | ratio | target | accuracies |\n" + "| --- " * 6 + "|")
    for group in (*WHOLE, *ON_ONE_THREAD):
        if group.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with threadpool_limits(1 if group in ON_ONE_THREAD else None):
                group()
