"""Documents built by hand, so that the reports are tested apart from training."""

import numpy as np
from msgspec.structs import replace

from bakeoff.core.results import document as r
from bakeoff.core.results.options import Options
from bakeoff.core.stats.metrics import TITLES

LONG_SPEC = "adaline:eta=0.01,batch=all,gradient=sum"
REASON = "diverged at epoch 3: the loss grew from 90 to 7e+07; try eta=0.0001 or --scale standard"
VERDICT = "perceptron scores best, but cannot be told apart from pocket."
EXPECTED = "On new data, expect 91.0% (95% interval 85.0% to 96.0%)."
FINDING = "Rows of one patient were kept together; --split random undoes this."
ADVICE = "Try -l strong."
ODD_NAMES = ["<i>a</i>|[/b]", "_50%$x$ & {#}~^\\", "=1+1\x1b[31m\u202e", "山鸢尾 Жé🙂"]


def points(classes=2, names=("sepal_length", "petal_length")):
    labels = np.arange(120) % classes
    x, y = np.random.default_rng(0).normal(size=(2, 120)) / 2 + 3 * labels / classes
    return r.Points(
        x_label=names[0],
        y_label=names[1],
        x=x.tolist(),
        y=y.tolist(),
        classes=labels.tolist(),
        tested=[row % 5 == 0 for row in range(120)],
        x_range=(-2, 5),
        y_range=(-2, 5),
        projection=None,
    )


def dataset(classes=("setosa", "versicolor"), features=("sepal", "petal"), splits=1, **changes):
    data = r.DataSummary(
        name="flowers",
        rows=120,
        target="species",
        features=list(features),
        classes=dict.fromkeys(classes, 120 // len(classes)),
        dropped={"Id": "row numbers"},
        inputs=list(features),
        columns=[
            r.ColumnSummary(name=name, missing=0, categories=None, minimum=1, mean=4, maximum=7)
            for name in features
        ],
        reading="comma-separated, with a header",
        notes=["2 rows have no label"],
        sha256="ab" * 32,
        imbalanced=False,
        protocol=r.Protocol(
            kind="holdout",
            description="100 train, 20 test",
            splits=splits,
            train_rows=100,
            test_rows=20,
        ),
        scatter=points(len(classes), features),
        plane=points(len(classes), features),
    )
    return replace(data, **changes)


def run(classes=2, **changes):
    errors = [0.5, 0.5, 0.5, 0.5, 0, 0]
    fit = r.Run(
        metrics=dict.fromkeys(TITLES, 0.95),
        train_error=0.0,
        test_error=0.05,
        epochs=6,
        updates=10,
        stop="converged",
        seconds=0.0012,
        bias=-0.4 if classes == 2 else [-0.4] * classes,
        weights=[-0.68, 1.82] if classes == 2 else [[-0.68, 1.82]] * classes,
        curves=r.Curves(updates=[2, 2, 3, 2, 1, 0], train_error=errors, test_error=errors),
        confusion=(np.eye(classes, dtype=int) * 8 + 1).tolist(),
        notes=[],
    )
    return replace(fit, **changes)


def result(learner, rank=1, runs=None, **changes):
    runs = [run()] if runs is None else runs
    spread = r.Spread(1 - (rank or 0) / 45, 0.112 if len(runs) > 1 else None)
    found = r.LearnerResult(
        dataset="flowers",
        learner=learner,
        status="ok",
        reason=None,
        rank=rank,
        metrics=dict.fromkeys(TITLES, spread) if rank else None,
        runs=runs,
        notes=[],
        region=r.Region(lines=[[-0.4, -0.68, 1.82]]) if rank else None,
    )
    return replace(found, **changes)


def document(kind, datasets, results=(), **changes):
    drawn = r.Document(
        kind=kind,
        command=["bakeoff", kind, "flowers", f"-l {LONG_SPEC}", "--order fixed", "--scale none"],
        settings=Options(),
        versions={"bakeoff": "0.1.0"},
        datasets=datasets,
        results=list(results),
    )
    return replace(drawn, **changes)


def pair(a, b, dataset="flowers"):
    return r.Comparison(
        dataset=dataset,
        a=a,
        b=b,
        test="exact McNemar",
        gap=0.05,
        interval=(-0.01, 0.11),
        p=0.2,
        p_adjusted=0.4,
        better=None,
    )


def comparison(splits=1, **data):
    blown = run(stop="diverged", curves=r.Curves(loss=[90, 4e4, 7e7, None]))
    steps = r.UpdateCurves(current=[0.5, 0.2, 0.4, 0.1], kept=[0.5, 0.2, 0.2, 0.1])
    guess = run(stop="fitted", epochs=None, updates=None, curves=r.Curves(train_error=[0.5]))
    varied = [run(updates=10 + n * n % 37, test_error=n % 7 / 20) for n in range(splits)]
    results = [
        result(LONG_SPEC, None, [blown], status="diverged", reason=REASON),
        result("pocket", 2, [run(per_update=steps)] * splits, notes=["checked each update"]),
        result("perceptron", 1, varied),
        result("broken", None, [], status="error", reason="ZeroDivisionError: division by zero"),
        result("baseline", 3, [guess] * splits),
    ]
    return document(
        "compare",
        [dataset(splits=splits, **data)],
        results,
        settings=Options(repeats=splits),
        verdicts={"flowers": VERDICT},
        comparisons=[pair("perceptron", "pocket")],
    )


def analysis(learners=("random-forest", "logistic-regression"), **data):
    """A user's own file, with everything that --tune and --explain add."""
    curves = r.Curves(train_error=[0.12, 0.1] * 15, updates=[9, 8] * 15, untrained=0.5)
    diagnostics = r.Diagnostics(
        roc=[(0, 0), (0.1, 0.8), (1, 1)],
        precision_recall=[(0, 1), (0.8, 0.9), (1, 0.5)],
        calibration=[(0.1, 0.05), (0.9, 0.8)],
    )
    results = [
        result(name, rank, [run(curves=curves)] * 15, diagnostics=diagnostics)
        for rank, name in enumerate(learners, 1)
    ]
    results[0].importance = {"sepal": 0.01, "petal": 0.4, "stem": -0.002}
    results[0].chosen = {"depth=3": 3, "depth=9": 12}
    results[-1].heaviest = {"petal": 2.0, "sepal": -1.0}
    facts = {"own": True, "imbalanced": True, "balanced": True, "findings": [FINDING]}
    return document(
        "compare",
        [dataset(splits=15, **facts | data)],
        results,
        metric="balanced_accuracy",
        verdicts={"flowers": f"{VERDICT}\n{EXPECTED}"},
        best={"flowers": r.Best(learner=learners[0], expected=0.91, interval=(0.85, 0.96))},
        advice=[ADVICE],
    )


def large_study(learners=("perceptron", "pocket"), size=40):
    names = [f"set{place}.csv" for place in range(size)]
    results = [
        result(learner, rank, dataset=name)
        for name in names
        for rank, learner in enumerate([*learners, "baseline"], 1)
    ]
    datasets = [dataset(name=name, own=True) for name in names]
    datasets[-1].findings = [FINDING]
    ranks = {learner: float(rank) for rank, learner in enumerate(learners, 1)}
    pairs = [r.OverallPair(a=learners[0], b=learners[1], p=0.5, p_adjusted=0.5, better=None)]
    return document(
        "compare",
        datasets,
        results,
        overall=r.Overall(mean_ranks=ranks, friedman_p=0.5, pairs=pairs, verdict=VERDICT),
        best=dict.fromkeys(
            names, r.Best(learner=learners[0], expected=0.91, interval=(0.85, 0.96))
        ),
        unread={"torn.csv": "line 3 has 2 cells"},
    )


def tournament():
    """A sweep over two datasets."""
    rates = ["0.001", "0.01", "0.1"]
    specs = [f"adaline:eta={rate}" for rate in rates]
    results = [
        result(spec, rank, dataset=name, sweep_of="adaline", swept={"eta": rate})
        for name in ("a/b", "a:b")
        for rank, (spec, rate) in enumerate(zip(specs, rates, strict=True), 1)
    ]
    pairs = [
        r.OverallPair(a=specs[a], b=specs[b], p=0.01, p_adjusted=0.03, better=better)
        for a, b, better in [(0, 1, None), (0, 2, specs[0]), (1, 2, None)]
    ]
    ranks = dict(zip(specs, [1.2, 2.0, 2.8], strict=True))
    overall = r.Overall(mean_ranks=ranks, friedman_p=0.01, pairs=pairs, verdict="The rates differ.")
    return document("compare", [dataset(name="a/b"), dataset(name="a:b")], results, overall=overall)


def training(updates=7, **data):
    trace = [
        r.TraceEntry(
            epoch=n // 3 + 1, row=n % 3 + 1, score=n / 3, label=-1, bias=-n, weights=[3.0, n - 1.0]
        )
        for n in range(updates)
    ]
    protocol = r.Protocol(
        kind="train-only", description="all rows", splits=1, train_rows=100, test_rows=0
    )
    summary = dataset(protocol=protocol, separability="A line separates the classes.", **data)
    return document("train", [summary], [result("perceptron", 1, [run(trace=trace, margin=0.25)])])


def inspection(**data):
    return document("inspect", [dataset(protocol=None, separability="No line will do.", **data)])


def grading():
    submissions = [
        r.Submission(file="right.py", verdict="match", compared="weights after each epoch"),
        r.Submission(
            file="=submissions/a_student_with_a_long_name/bias_assigned.py",
            verdict="differs",
            first_difference=r.Position(1, 51),
            dataset="flowers",
            expected=[0.10000001, 0.38, 0.66],
            actual=[0.1, 0.38, 0.66],
            compared="weights after each epoch",
        ),
        r.Submission(file="syntax.py", verdict="error", reason="SyntaxError: line 1"),
    ]
    settings = Options(against="perceptron:eta=0.1")
    return document("grade", [dataset()], submissions=submissions, settings=settings)


def oddly_named():
    name = ODD_NAMES[2]
    data = dataset(ODD_NAMES, ODD_NAMES[:2], name=name, target=ODD_NAMES[3])
    region = r.Region(runs=[[0, 2, 1, 2], [2, 1, 3, 3]])
    results = [result(odd, 1, [run(4)], dataset=name, region=region) for odd in ODD_NAMES]
    return document(
        "compare",
        [data],
        results,
        verdicts={name: " ".join(ODD_NAMES)},
        comparisons=[pair(*ODD_NAMES[:2], name)],
    )


DOCUMENTS = {
    "one split": comparison(),
    "repeated": comparison(40, imbalanced=True),
    "analysis": analysis(),
    "tournament": tournament(),
    "large study": large_study(),
    "train": training(),
    "inspect": inspection(),
    "grade": grading(),
    "odd names": oddly_named(),
}
