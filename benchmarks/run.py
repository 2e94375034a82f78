"""bakeoff beside its peers. Arguments, if any, choose groups: commands, fits, floors, others."""

import re
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from mlxtend.classifier import Adaline
from peers import textbook
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import Perceptron, SGDClassifier
from threadpoolctl import threadpool_limits
from timing import BAKEOFF, in_turn, noisy_data, output_of, write_csv

from bakeoff import Classifier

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
    return float(re.search(rf"{learner}\S*\s+([\d.]+)%", text)[1]) / 100


def commands():
    def against(work, target, options, script, *arguments, learner="adaline"):
        ours = partial(output_of, BAKEOFF, "compare", *options.split())
        peer = partial(output_of, sys.executable, PEERS / script, *arguments)
        race(work, target, ours, peer, partial(printed_accuracy, learner))

    with tempfile.TemporaryDirectory() as folder:
        against("`compare`", 3, "", "sklearn_compare.py")
        file = write_csv(Path(folder, "small.csv"), *load_breast_cancer(return_X_y=True))
        against("`compare`, 569 x 30", 2, file, "sklearn_compare.py", file, "3", "50")
        file = write_csv(Path(folder, "large.csv"), *noisy_data(200_000, 20))
        options = f"{file} --repeats 1 --epochs 10"
        against("`compare`, 200,000 x 20", 3, options, "sklearn_compare.py", file, "1", "10")
        X, y = noisy_data(600, 4, noise=0)
        # Separable with room to spare, as the homework's data is.
        distance = np.abs(Classifier("least-squares").fit(X, y).decision_function(X))
        clear = np.flatnonzero(distance > 0.1)[:400]
        file = write_csv(Path(folder, "homework.csv"), X[clear], y[clear])
        options = f"{file} -l perceptron:rule=sign,eta=1 --train-only --repeats 2000"
        options += " --order shuffle-once --scale none"
        against(
            "2,000 repeats, 400 rows", 2, options, "textbook.py", file, "2000", learner="perceptron"
        )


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


if __name__ == "__main__":
    print("| work | bakeoff | peer | ratio | target | accuracies |\n" + "| --- " * 6 + "|")
    for group in (commands, fits, floors, others):
        if group.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with threadpool_limits(1):
                group()
