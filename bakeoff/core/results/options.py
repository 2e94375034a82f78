"""Every option, declared once: its flag, its key in a recipe and its Python keyword."""

from typing import Annotated, Literal, NamedTuple, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import replace

from bakeoff.core.numeric.orders import Order

Scale: TypeAlias = Literal["standard", "minmax", "none"]
SplitKind: TypeAlias = Literal["random", "groups", "blocks", "time"]
Words: TypeAlias = tuple[str, ...]

DEFAULT_TIMEOUT = 300.0  # seconds for one fit
SHORT_TIMEOUT = 20.0  # for `check` and `grade`, whose data is small
GRADING_DEFAULTS = {
    "data": ("iris-subset", "linear:rows=40,features=3,noise=0.15", "ties"),
    "epochs": 20,
    "order": "fixed",
    "scale": "none",
}

COLUMNS, READING, LEARNERS = "Columns and classes", "Reading a file", "Learners"
TRAINING, COMPARING, APART = "Training", "Comparing", "Keeping rows apart"
GRADING, RUNNING, STUDY, OUTPUT = "Grading", "Running", "Long studies", "Output"


class Flag(NamedTuple):
    """How the command line shows an option."""

    panel: str
    metavar: str  # "A,B" makes a list one text with commas; any other list is a repeated flag
    help: str
    spellings: Words = ()  # where the option's name does not give them


class Options(Struct, frozen=True, kw_only=True):
    """What to run. A result records these. None and () leave the choice to bakeoff."""

    data: Annotated[
        Words, Flag(GRADING, "DATA", "Grade on this data, in place of three built-in sets.")
    ] = ()

    target: Annotated[
        str | None, Flag(COLUMNS, "COLUMN", "The label, by name or by number from 1.")
    ] = None
    features: Annotated[Words, Flag(COLUMNS, "A,B", "Use only these columns.")] = ()
    drop: Annotated[Words, Flag(COLUMNS, "A,B", "Leave these columns out.")] = ()
    categorical: Annotated[Words, Flag(COLUMNS, "A,B", "Read these columns as categories.")] = ()
    classes: Annotated[Words, Flag(COLUMNS, "A,B", "Keep only the rows of these classes.")] = ()
    positive: Annotated[
        str | None, Flag(COLUMNS, "CLASS", "The +1 class. Default: the last in sorted order.")
    ] = None

    header: Annotated[
        bool | None,
        Flag(READING, "", "Whether the first row names the columns.", ("--header/--no-header",)),
    ] = None
    separator: Annotated[
        str | None, Flag(READING, "TEXT", "Between cells: a character, tab or space.")
    ] = None
    decimal: Annotated[
        Literal[".", ","] | None, Flag(READING, "MARK", "The decimal mark: a point or a comma.")
    ] = None
    missing: Annotated[Words, Flag(READING, "A,B", "The words that mean a missing value.")] = ()
    exact_text: Annotated[
        bool, Flag(COLUMNS, "", "Keep spellings such as 'Red' and 'red' apart.")
    ] = False
    encoding: Annotated[str | None, Flag(READING, "NAME", "Such as utf-8, cp1252 or gbk.")] = None
    sheet: Annotated[str | None, Flag(READING, "NAME", "Of a workbook, by name or number.")] = None

    learners: Annotated[
        Words,
        Flag(
            LEARNERS,
            "SPEC",
            "NAME or NAME:key=value,...; 'strong' or 'all' for several.",
            ("--learner", "-l"),
        ),
    ] = ()
    plugins: Annotated[Words, Flag(LEARNERS, "FILE.py", "Load a plugin file.", ("--plugin",))] = ()
    sweep: Annotated[Words, Flag(COMPARING, "KEY=A,B", "A row for each value of a parameter.")] = ()
    against: Annotated[
        str | None, Flag(GRADING, "SPEC", "The reference learner, such as perceptron:eta=0.1.")
    ] = None
    adapter: Annotated[
        str | None, Flag(GRADING, "FILE.py", "Grade each submission through this file.")
    ] = None

    epochs: Annotated[
        int, Meta(ge=1, le=1_000_000), Flag(TRAINING, "N", "Passes over the rows.")
    ] = 50
    order: Annotated[Order, Flag(TRAINING, "ORDER", "shuffle, shuffle-once or fixed.")] = "shuffle"
    scale: Annotated[Scale, Flag(TRAINING, "SCALE", "standard, minmax or none.")] = "standard"
    tol: Annotated[
        Annotated[float, Meta(ge=0, le=1e300)] | None,
        Flag(TRAINING, "X", "Stop when the loss moves by no more than this."),
    ] = None
    seed: Annotated[int, Meta(ge=0, lt=2**32), Flag(TRAINING, "N", "Seeds everything random.")] = 0

    cv: Annotated[
        Annotated[int, Meta(ge=2)] | None,
        Flag(COMPARING, "K", "Stratified folds. Default: 5, repeated 3 times."),
    ] = None
    repeats: Annotated[
        Annotated[int, Meta(ge=1, le=100_000)] | None,
        Flag(COMPARING, "N", "Repeat the protocol with new seeds."),
    ] = None
    test_size: Annotated[
        Annotated[float, Meta(gt=0, lt=1)] | None,
        Flag(COMPARING, "F", "Hold out this share of the rows instead."),
    ] = None
    test: Annotated[str | None, Flag(COMPARING, "FILE", "Test on this file instead.")] = None
    train_only: Annotated[bool, Flag(COMPARING, "", "Train on all rows and test on none.")] = False
    redraw: Annotated[bool, Flag(COMPARING, "", "Draw generated data anew for each repeat.")] = (
        False
    )

    split: Annotated[
        Literal["auto", "random", "blocks"],
        Flag(APART, "KIND", "auto, random, or blocks of consecutive rows."),
    ] = "auto"
    groups: Annotated[
        str | None, Flag(APART, "COLUMN", "Keep rows that share this column's value together.")
    ] = None
    time: Annotated[
        str | None, Flag(APART, "COLUMN", "Train on the past and test on the future.")
    ] = None

    metric: Annotated[
        str | None,
        Flag(
            COMPARING,
            "NAME",
            "What ranks: accuracy, balanced_accuracy, precision, recall, f1, mcc, roc_auc, "
            "average_precision or log_loss.",
        ),
    ] = None
    significance: Annotated[
        Literal["auto", "corrected-t"],
        Flag(COMPARING, "TEST", "auto, or corrected-t for the test that papers cite."),
    ] = "auto"
    explain: Annotated[bool, Flag(COMPARING, "", "Show which columns the winner needs.")] = False
    tune: Annotated[
        bool, Flag(LEARNERS, "", "Choose each learner's parameters inside each training set.")
    ] = False
    transform: Annotated[
        Words, Flag(TRAINING, "SPEC", "polynomial:degree=2, pca:n_components=9 or an import path.")
    ] = ()
    balance: Annotated[
        Literal["auto", "on", "off"],
        Flag(TRAINING, "WHEN", "Train as if the classes were of one size: auto, on or off."),
    ] = "auto"
    trace: Annotated[bool, Flag(TRAINING, "", "Record the weights after every update.")] = False
    per_update: Annotated[
        bool, Flag(TRAINING, "", "Draw the training error after every update.")
    ] = False

    jobs: Annotated[
        Annotated[int, Meta(ge=1, le=1024)] | None,
        Flag(RUNNING, "N", "Fits side by side. Default: all cores, when it pays."),
    ] = None
    timeout: Annotated[
        Annotated[float, Meta(gt=0, le=1e7)] | None,
        Flag(
            RUNNING,
            "SECONDS",
            f"For one fit of a plugin. Default: {DEFAULT_TIMEOUT:g}; "
            f"to check or grade, {SHORT_TIMEOUT:g}.",
        ),
    ] = None
    debug: Annotated[
        bool, Flag(RUNNING, "", "Run plugins in this process, with full tracebacks.")
    ] = False


class Destination(Struct, frozen=True, kw_only=True):
    """Where a command's results go. No result depends on these, so none records them."""

    format: Annotated[
        str | None,
        Flag(OUTPUT, "FORMAT", "On standard output: terminal, json, markdown, csv or latex."),
    ] = None
    out: Annotated[
        Words, Flag(OUTPUT, "PATH", "Also write a file, in its extension's format.")
    ] = ()
    plots: Annotated[str | None, Flag(OUTPUT, "DIR", "Write every figure to this folder.")] = None
    save: Annotated[str | None, Flag(OUTPUT, "MODEL", "Save the model for predict.")] = None
    feedback: Annotated[str | None, Flag(GRADING, "DIR", "Write a page for each student.")] = None
    force: Annotated[bool, Flag(OUTPUT, "", "Replace a file that bakeoff did not write.")] = False
    checkpoint: Annotated[
        str | None, Flag(STUDY, "DIR", "Keep each finished fit here, and go on after a stop.")
    ] = None
    cluster: Annotated[str | None, Flag(STUDY, "ADDRESS", "Run the fits on this Dask cluster.")] = (
        None
    )


def for_fitting(options: Options) -> Options:
    """Only the options that a fit reads, so that no other can change a task."""
    names = ("epochs", "order", "scale", "tol", "seed", "trace", "per_update", "transform")
    return Options(**{name: getattr(options, name) for name in names})


def on_all_rows(options: Options) -> Options:
    """The same options with no row held out."""
    unset = dict.fromkeys(("cv", "repeats", "test_size", "test"))
    return replace(options, **unset, train_only=True, redraw=False)
