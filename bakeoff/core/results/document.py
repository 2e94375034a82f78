"""The result document. Every report is drawn from this alone, and its JSON is this, key for key.

Fractions run from 0 to 1. Epochs and rows count from 1. Weights are in the data's own units.
None stands for what does not apply or is not finite.
"""

from typing import Literal, TypeAlias

from msgspec import Struct

from bakeoff.core.contract.learner import Stop
from bakeoff.core.results.grades import Position as Position
from bakeoff.core.results.grades import Submission as Submission
from bakeoff.core.results.options import Options, SplitKind

FORMAT = 2
BASELINE = "baseline"  # the learner that joins every comparison

Kind: TypeAlias = Literal["compare", "train", "inspect", "grade"]
Status: TypeAlias = Literal["ok", "diverged", "error", "timeout", "crashed", "interrupted"]
ProtocolKind: TypeAlias = Literal["cv", "holdout", "test-set", "train-only"]
Series: TypeAlias = list[float | None]


class Points(Struct, kw_only=True):
    """A sample of the rows, on two axes."""

    x_label: str
    y_label: str
    x: list[float]
    y: list[float]
    classes: list[int]  # positions in `DataSummary.classes`
    tested: list[bool]  # held out in the first split
    x_range: tuple[float, float]  # with a border round the points
    y_range: tuple[float, float]
    projection: str | None  # what the axes show, unless they are the whole data


class Region(Struct, kw_only=True):
    """What the first split's model predicts over `DataSummary.plane`. One field is set."""

    # [bias, per x, per y]. One line: class 1 where it is >= 0. Else a line a class: highest wins.
    lines: list[list[float]] | None = None
    # Rows from the bottom up, evenly spaced over both ranges, each as [class, count, class, ...].
    runs: list[list[int]] | None = None


class ColumnSummary(Struct, kw_only=True):
    name: str
    missing: int
    categories: list[str] | None  # None for numbers
    minimum: float | None
    mean: float | None
    maximum: float | None


class Protocol(Struct, kw_only=True):
    kind: ProtocolKind
    description: str  # "5-fold cross-validation x 3", "80 train, 20 test"
    splits: int
    train_rows: int  # of the first split
    test_rows: int
    split: SplitKind = "random"  # what keeps training and test rows apart


class DataSummary(Struct, kw_only=True):
    name: str
    rows: int
    target: str
    features: list[str]
    classes: dict[str, int]  # of two classes, the second is +1
    dropped: dict[str, str]
    inputs: list[str]  # what the weights multiply: a category becomes "column=value"
    columns: list[ColumnSummary]
    reading: str
    notes: list[str]
    sha256: str
    imbalanced: bool  # accuracy alone would flatter a majority guesser
    own: bool = False  # a user's data, not bundled or generated
    label_by_place: bool = False  # only its place spoke for the label
    findings: list[str] = []  # of the audit: what was found and done, and how to undo it
    positive: str | None = None  # the class whose precision, recall and F1 these are
    balanced: bool = False  # the learners trained as if the classes were of one size
    protocol: Protocol | None = None
    scatter: Points | None = None  # two features in their own units
    plane: Points | None = None  # where regions are drawn; two features are their own plane
    separable: bool | None = None
    largest_margin: float | None = None
    novikoff_bound: float | None = None
    separability: str | None = None  # the three above in a sentence, or why they were skipped


class Curves(Struct, kw_only=True):
    """A value an epoch. Curves of one run may differ in length."""

    updates: list[int] | None = None  # made during the epoch
    train_error: list[float] | None = None  # share of rows wrong at its end
    test_error: list[float] | None = None
    loss: Series | None = None
    untrained: float | None = None  # the training error before any update


class UpdateCurves(Struct, kw_only=True):
    """The training error after each update."""

    current: list[float]
    kept: list[float] | None  # of the weights a learner would answer with, such as the pocket's


class TraceEntry(Struct, kw_only=True):
    epoch: int
    row: int
    score: float | None  # of that row, before the update
    label: int  # -1 or +1
    bias: float | None  # after the update
    weights: Series


class Run(Struct, kw_only=True):
    """One learner on one split."""

    metrics: dict[str, float | None] | None = None  # on the training rows if none are tested
    train_error: float | None = None
    test_error: float | None = None
    epochs: int | None
    updates: int | None
    stop: Stop
    seconds: float
    bias: float | Series | None = None  # over two classes: a bias, and a list of weights, a class
    weights: list[float | Series | None] | None = None
    curves: Curves
    confusion: list[list[int]] | None = None  # [true class][predicted class]
    notes: list[str]
    trace: list[TraceEntry] | None = None
    per_update: UpdateCurves | None = None
    margin: float | None = None  # `train` only: least signed distance of a row from the boundary


class Spread(Struct):
    mean: float | None
    std: float | None


class Diagnostics(Struct, kw_only=True):
    """Points of the curves of the pooled test predictions, each as (x, y)."""

    roc: list[tuple[float, float]] = []
    precision_recall: list[tuple[float, float]] = []  # recall, then precision
    calibration: list[tuple[float, float]] = []  # the probability given, and the share found


class LearnerResult(Struct, kw_only=True):
    """One learner on one dataset."""

    dataset: str
    learner: str  # the spec as typed
    status: Status
    reason: str | None
    rank: int | None  # ties share one
    metrics: dict[str, Spread] | None
    runs: list[Run]  # one a split; none after an error
    notes: list[str]
    region: Region | None = None
    sweep_of: str | None = None  # the spec before the sweep's values were added
    swept: dict[str, str] = {}  # parameter -> value as typed
    chosen: dict[str, int] = {}  # --tune: settings -> on how many splits; the commonest first
    heaviest: dict[str, float] = {}  # input -> its weight for a standard step; the largest first
    importance: dict[str, float] | None = None  # column -> what shuffling it costs, in the metric
    diagnostics: Diagnostics | None = None


class Best(Struct):
    """The winner on a dataset, and its score on new data, less the luck of being chosen."""

    learner: str
    expected: float
    interval: tuple[float, float]  # 95%


class Comparison(Struct, kw_only=True):
    dataset: str
    a: str
    b: str
    test: str
    gap: float  # a minus b, in the ranking metric
    interval: tuple[float, float]  # 95%, not adjusted
    p: float
    p_adjusted: float
    better: str | None


class OverallPair(Struct, kw_only=True):
    """Wilcoxon's signed-rank test over datasets."""

    a: str
    b: str
    p: float
    p_adjusted: float
    better: str | None


class Overall(Struct, kw_only=True):
    """The learners across several datasets. With too few there are ranks but no tests."""

    mean_ranks: dict[str, float]  # best first
    friedman_p: float | None
    pairs: list[OverallPair]
    verdict: str


class Document(Struct, kw_only=True):
    format: int = FORMAT
    kind: Kind
    command: list[str] | None  # repeats the run; each item is shell-quoted and best kept whole
    settings: Options
    versions: dict[str, str]
    datasets: list[DataSummary]
    metric: str = "accuracy"  # ranks and is tested
    results: list[LearnerResult] = []
    comparisons: list[Comparison] = []
    verdicts: dict[str, str] = {}  # dataset -> plain sentences
    best: dict[str, Best] = {}  # by dataset
    overall: Overall | None = None
    unread: dict[str, str] = {}  # a study's file that could not be used -> why
    submissions: list[Submission] = []
    notes: list[str] = []
    advice: list[str] = []  # what to do next
