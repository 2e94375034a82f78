"""The options as a command line shows them: groups of flags, each with a type and its help."""

from typing import Any, NamedTuple

from bakeoff.core.registry.workers import DEFAULT_TIMEOUT, SHORT_TIMEOUT


class Flag(NamedTuple):
    name: str  # of the option
    kind: Any
    metavar: str | None
    help: str
    spellings: tuple[str, ...] = ()  # where the name alone does not give them


Group = tuple[str, list[Flag]]

COLUMNS: Group = (
    "Columns and classes",
    [
        Flag("target", str, "COLUMN", "The label, by name or by number from 1."),
        Flag("features", str, "A,B", "Use only these columns."),
        Flag("drop", str, "A,B", "Leave these columns out."),
        Flag("categorical", str, "A,B", "Read these columns as categories."),
        Flag("classes", str, "A,B", "Keep only the rows of these classes."),
        Flag("positive", str, "CLASS", "The +1 class. Default: the last in sorted order."),
        Flag("exact_text", bool, None, "Keep spellings such as 'Red' and 'red' apart."),
    ],
)
READING: Group = (
    "Reading a file",
    [
        Flag(
            "header",
            bool,
            None,
            "Whether the first row names the columns.",
            ("--header/--no-header",),
        ),
        Flag("separator", str, "TEXT", "Between cells: a character, tab or space."),
        Flag("decimal", str, "MARK", "The decimal mark: a point or a comma."),
        Flag("missing", str, "A,B", "The words that mean a missing value."),
        Flag("encoding", str, "NAME", "Such as utf-8, cp1252 or gbk."),
        Flag("sheet", str, "NAME", "Of a workbook, by name or by number."),
    ],
)
PLUGINS: Group = (
    "Learners",
    [Flag("plugins", list[str], "FILE.py", "Load a plugin file. Repeatable.", ("--plugin",))],
)
LEARNERS: Group = (
    "Learners",
    [
        Flag(
            "learners",
            list[str],
            "SPEC",
            "NAME or NAME:key=value,... Repeatable; 'all' for every built-in.",
            ("--learner", "-l"),
        ),
        *PLUGINS[1],
    ],
)
TRAINING: Group = (
    "Training",
    [
        Flag("epochs", int, "N", "Passes over the rows. Default: 50."),
        Flag("order", str, "ORDER", "shuffle (default), shuffle-once or fixed."),
        Flag("scale", str, "SCALE", "standard (default), minmax or none."),
        Flag("tol", float, "X", "Stop when the loss moves by no more than this."),
        Flag("seed", int, "N", "Seeds everything random. Default: 0."),
    ],
)
GRADING: Group = (
    "Grading",
    [
        Flag("against", str, "SPEC", "The reference learner, such as perceptron:eta=0.1."),
        Flag(
            "data",
            list[str],
            "DATA",
            "Grade on this data. Repeatable. Default: three built-in sets.",
        ),
        Flag("epochs", int, "N", "Passes over the rows. Default: 20."),
        Flag("order", str, "ORDER", "fixed (default), shuffle-once or shuffle."),
        Flag("scale", str, "SCALE", "none (default), standard or minmax."),
        TRAINING[1][-1],
    ],
)
TRACING: Group = (
    "Training",
    [
        Flag("trace", bool, None, "Record the weights after every update."),
        Flag("per_update", bool, None, "Draw the training error after every update."),
    ],
)
PROTOCOL: Group = (
    "Comparing",
    [
        Flag("cv", int, "K", "Stratified folds. Default: 5, repeated 3 times."),
        Flag("test_size", float, "F", "Hold out this share of the rows instead."),
        Flag("test", str, "FILE", "Test on this file instead."),
        Flag("train_only", bool, None, "Train on all rows and test on none."),
        Flag("repeats", int, "N", "Repeat the protocol with new seeds."),
        Flag("redraw", bool, None, "Draw generated data anew for each repeat."),
        Flag(
            "metric",
            str,
            "NAME",
            "What ranks: accuracy, balanced_accuracy, precision, recall, f1, mcc or roc_auc.",
        ),
        Flag("sweep", list[str], "KEY=A,B", "A row for each value of a parameter. Repeatable."),
    ],
)
ISOLATION: Group = (
    "Running",
    [
        Flag(
            "timeout",
            float,
            "SECONDS",
            f"For one fit of a plugin. Default: {DEFAULT_TIMEOUT:g}; "
            f"to check or grade, {SHORT_TIMEOUT:g}.",
        ),
        Flag("debug", bool, None, "Run plugins in this process, with full tracebacks."),
    ],
)
RECIPE: Group = ("Running", [Flag("recipe", str, "NAME_OR_TOML", "Saved options. Flags win.")])
RUNNING: Group = (
    "Running",
    [
        *RECIPE[1],
        Flag("jobs", int, "N", "Fits side by side. Default: all cores, when it pays."),
        *ISOLATION[1],
    ],
)
OUTPUT: Group = (
    "Output",
    [
        Flag(
            "format", str, "FORMAT", "On standard output: terminal, json, markdown, csv or latex."
        ),
        Flag("out", list[str], "PATH", "Also write a file, in its extension's format. Repeatable."),
        Flag("plots", str, "DIR", "Write every figure to this folder."),
    ],
)
