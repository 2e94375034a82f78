"""The `bakeoff` command: options in, one call, a report out.

Each command imports what only it needs, because start-up time counts.
"""

import atexit
import gc
import inspect
import os
import shlex
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer
from msgspec.structs import replace

from bakeoff.core.commands.outputs import Outputs
from bakeoff.core.commands.recipes import DEFAULT_RECIPE
from bakeoff.core.commands.session import Session, open_session
from bakeoff.core.commands.settings import OPTIONS, Option
from bakeoff.core.contract.errors import InputError, joined
from bakeoff.core.data.label import UndecidedLabel
from bakeoff.core.results.document import Document
from bakeoff.core.results.options import (
    APART,
    COLUMNS,
    COMPARING,
    DEFAULT_TIMEOUT,
    GRADING,
    GRADING_DEFAULTS,
    LEARNERS,
    READING,
    RUNNING,
    SHORT_TIMEOUT,
    STUDY,
    TRAINING,
    Flag,
    Words,
)
from bakeoff.core.results.overwriting import check_outputs, check_replaceable
from bakeoff.core.results.storage import write_atomically
from bakeoff.plugins.reports.outline.data import reading_notes
from bakeoff.plugins.reports.progress import progress_bar
from bakeoff.plugins.reports.terminal import show, show_blocks
from bakeoff.plugins.reports.text import printable

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
OUTPUTS = ("format", "out", "plots", "force")
CHOICES_SHOWN = 9
RECIPE = Option("recipe", str, None, Flag(RUNNING, "NAME_OR_TOML", "Saved options. Flags win."))

Command = Callable[..., None]
Data = Annotated[
    list[str] | None,
    typer.Argument(
        help="A file, - for standard input, or a name such as iris.", show_default=False
    ),
]

app = typer.Typer(
    help="Train classifiers side by side and learn whether the difference is real.",
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def command(name: str, *wanted: str, **defaults: Any) -> Callable[[Command], Command]:
    """Register a command whose `**given` stands for these options, or whole panels of them."""

    def register(function: Command) -> Command:
        *own, _ = inspect.signature(function).parameters.values()
        shared = [
            _parameter(option, defaults.get(option.name, option.default))
            for want in wanted
            for option in (RECIPE, *OPTIONS.values())
            if want in (option.name, option.flag.panel)
        ]
        function.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
        function.__annotations__ = {p.name: p.annotation for p in (*own, *shared)}
        return app.command(name)(function)

    return register


def _parameter(option: Option, default: Any) -> inspect.Parameter:
    repeatable = " Repeatable." if option.is_repeated else ""
    usual = f" Default: {default}." if type(default) in (int, str) else ""
    declared = typer.Option(
        *option.spellings,
        help=option.flag.help + repeatable + usual,
        metavar=option.flag.metavar or " ",
        rich_help_panel=option.flag.panel,
        show_default=False,
    )
    is_list = option.is_repeated or option.name == "against"  # so that a second can be refused
    kind = list[str] if is_list else str if option.kind == Words else option.kind
    annotation = Annotated[kind | None, declared]  # type: ignore[valid-type]
    keyword = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(option.name, keyword, default=None, annotation=annotation)


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    if version:
        from bakeoff import __version__

        typer.echo(f"bakeoff {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())


@command(
    "compare",
    LEARNERS,
    COMPARING,
    APART,
    TRAINING,
    COLUMNS,
    READING,
    RUNNING,
    STUDY,
    *OUTPUTS,
    "save",
)
def compare_command(data: Data = None, **given: Any) -> None:
    """Compare learners: a table, a verdict and error curves. Without DATA, the Iris tutorial."""
    from bakeoff.core.commands.comparison import compare

    if not data:
        given["recipe"] = given["recipe"] or DEFAULT_RECIPE
    _report(compare, given | {"data": data})


@command(
    "train",
    LEARNERS,
    "metric",
    "sweep",
    APART,
    TRAINING,
    COLUMNS,
    READING,
    RUNNING,
    *OUTPUTS,
    "save",
)
def train_command(data: Data = None, **given: Any) -> None:
    """Train one learner on all rows, and show its weights or every update."""
    from bakeoff.core.commands.train import train

    _report(train, given | {"data": data})


@command("predict", READING, "force")
def predict_command(
    model: Annotated[str, typer.Argument(help="A model from compare --save or train --save.")],
    data: Annotated[str, typer.Argument(help="The rows to classify; a label is ignored.")],
    out: Annotated[str | None, typer.Option(metavar="PATH", help="Write the CSV here.")] = None,
    keep: Annotated[
        str, typer.Option(metavar="A,B", help="Copy these columns to the output.")
    ] = "",
    trust: Annotated[
        bool, typer.Option("--trust", help="Load a model that holds code, and so run that code.")
    ] = False,
    **given: Any,
) -> None:
    """Apply a saved model, and print a CSV of its predictions."""
    from bakeoff.core.commands.predict import predict
    from bakeoff.plugins.reports.predictions import renderer

    render, kept = renderer(out), [name.strip() for name in keep.split(",") if name.strip()]
    with _session(given | {"data": data}) as session:
        if out:
            check_outputs([out], [model, *session.inputs])
            check_replaceable(Path(out), "predictions", session.destination.force)
        predictions = predict(session, model, kept, trust)
    for note in predictions.notes:
        _say(note)
    if out:
        write_atomically(out, render(predictions))
    else:
        _emit(render(predictions))


@command("inspect", APART, COLUMNS, READING, "plugins", "recipe", *OUTPUTS)
def inspect_command(data: Data = None, **given: Any) -> None:
    """Show how data is read: its columns, its classes, and whether a line separates them."""
    from bakeoff.core.commands.inspection import inspect_data

    _report(inspect_data, given | {"data": data})


@command("report", "plugins", *OUTPUTS)
def report_command(
    result: Annotated[str, typer.Argument(help="A result saved with --out RESULT.json.")],
    **given: Any,
) -> None:
    """Draw a saved result again, in any format."""
    from bakeoff.core.commands.saved_results import read_result

    _report(lambda _: read_result(result), given, also_reads=[result], judge=False)


@command(
    "grade",
    GRADING,
    "epochs",
    "order",
    "scale",
    "seed",
    "plugins",
    COLUMNS,
    READING,
    RUNNING,
    *OUTPUTS,
    **GRADING_DEFAULTS,
)
def grade_command(
    files: Annotated[
        list[str],
        typer.Argument(help="Python files, notebooks, folders, or a Canvas or Moodle zip."),
    ],
    **given: Any,
) -> None:
    """Find the first step at which each submission differs from a reference learner."""
    from bakeoff.core.commands.grade import grade

    _report(
        lambda session: grade(session, files),
        given,
        also_reads=files,
        defaults=GRADING_DEFAULTS,
        timeout=SHORT_TIMEOUT,
    )


@command(
    "assign",
    "against",
    "data",
    "epochs",
    "order",
    "scale",
    "seed",
    "plugins",
    "force",
    **GRADING_DEFAULTS,
)
def assign_command(
    folder: Annotated[str, typer.Argument(help="Where to write the assignment.")], **given: Any
) -> None:
    """Write an assignment: a starter file, its recipe, and a hand-out with a worked trace."""
    from bakeoff.core.commands.assign import assign

    with _session(given, SHORT_TIMEOUT, GRADING_DEFAULTS) as session:
        written = assign(session, folder)
    starter, recipe = (shlex.quote(str(Path(folder, n))) for n in ("starter.py", "assignment.toml"))
    typer.echo(printable(f"Wrote {joined(list(map(str, written)))}. A student checks with:"))
    typer.echo(printable(f"  bakeoff grade {starter} --recipe {recipe}"))


@command("list", "plugins", "timeout", "debug")
def list_command(
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with 1 if a plugin fails to load or clashes.")
    ] = False,
    **given: Any,
) -> None:
    """List the learners, datasets, recipes, formats and plugins."""
    from bakeoff.plugins.reports.catalogue import catalogue

    with _session(given) as session:
        session.registry.load_packages()
    show_blocks(catalogue(session.registry))
    if strict and (session.registry.failures or session.registry.clashes):
        raise typer.Exit(FAILED)


@app.command("new")
def new_command(
    name: Annotated[str, typer.Argument(help="Of the learner, such as my-learner.")],
    package: Annotated[
        bool, typer.Option("--package", help="Write a project that pip installs.")
    ] = False,
) -> None:
    """Write a working learner to start from."""
    from bakeoff.core.commands.scaffold import scaffold

    first, *others = scaffold(name, package=package)
    typer.echo(f"Wrote {', '.join(map(str, (first, *others)))}. Next:")
    steps = [f"bakeoff check {first}", f"bakeoff compare --plugin {first}"]
    for step in [f"pip install ./{first.parent}", "bakeoff list"] if package else steps:
        typer.echo(f"  {step}")


@command("check", "plugins", "timeout", "debug")
def check_command(
    learner: Annotated[str, typer.Argument(metavar="FILE_OR_NAME", help="What to check.")],
    **given: Any,
) -> None:
    """Check that a learner keeps the contract, and explain each failure."""
    from bakeoff.core.commands.checking import check_all
    from bakeoff.plugins.reports.catalogue import check_sheet

    is_file = learner.lower().endswith(".py") or os.path.isfile(learner)
    with _session(given | ({"plugins": [learner]} if is_file else {}), SHORT_TIMEOUT) as session:
        checked = list(check_all(session.registry, None if is_file else learner))
    show_blocks(check_sheet(checked))
    if any(row.failure for row in checked):
        raise typer.Exit(FAILED)


@contextmanager
def _session(
    given: dict[str, Any], timeout: float = DEFAULT_TIMEOUT, defaults: dict[str, Any] | None = None
) -> Iterator[Session]:
    """Whatever a plugin prints meanwhile stays off standard output."""
    if len(against := given.get("against") or ()) > 1:
        raise InputError(f"--against takes one reference, not {len(against)}")
    given = given | {"against": against[0] if against else None}
    with (
        redirect_stdout(sys.stderr),
        open_session(given, defaults, timeout) as session,
    ):
        yield session


def _report(
    make: Callable[[Session], Document],
    given: dict[str, Any],
    *,
    also_reads: list[str] | None = None,
    defaults: dict[str, Any] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    judge: bool = True,
) -> None:
    with _session(given, timeout, defaults) as session:
        session.inputs += also_reads or []
        outputs = Outputs.of(session)
        report, document = outputs.shown, _made(make, session)
        interrupted = session.workers.cancel.is_set()
    try:
        if report.name == "terminal":
            show(document)
        else:
            with redirect_stdout(sys.stderr):
                text = report.render(document)
            _emit(text)
    finally:  # a closed pipe or Ctrl-C must not cost the files
        with redirect_stdout(sys.stderr):
            if written := outputs.write(document):
                _say(f"Wrote {joined(written)}")
    if report.name == "csv":  # which has no place for them
        _say_guesses(document)
    if interrupted:
        raise typer.Exit(INTERRUPTED)
    failed = any(result.status not in ("ok", "diverged") for result in document.results)
    unsaved = session.destination.save and not session.saved and document.kind == "compare"
    if judge and (failed or unsaved or document.unread):
        raise typer.Exit(FAILED)


def _made(make: Callable[[Session], Document], session: Session) -> Document:
    """On a terminal, a label that is in doubt is asked for."""
    try:
        with progress_bar() as session.progress:
            return make(session)
    except UndecidedLabel as doubt:
        can_ask = sys.stdin.isatty() and sys.stderr.isatty() and len(session.options.data) == 1
        if not (can_ask and doubt.candidates and os.path.isfile(session.options.data[0])):
            raise
        session.options = replace(session.options, target=_ask_for_label(doubt))
    return _made(make, session)


def _ask_for_label(doubt: UndecidedLabel) -> str:
    names = doubt.candidates[:CHOICES_SHOWN]
    _say("Which column is the label, the one to predict?")
    for number, name in enumerate(names, 1):
        _say(f"  {number}  {name}  ({doubt.descriptions[name]})"[:200])
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    while True:
        answer = str(typer.prompt("Its number here, or any column's name", "1", err=True)).strip()
        if answer in numbered or not answer.isdecimal():  # --target would count the file's columns
            return numbered.get(answer, answer)
        _say(f"Choose from 1 to {len(names)}.")


def _say_guesses(document: Document) -> None:
    for data in document.datasets if document.kind != "grade" else ():
        found = " ".join(data.findings)
        dropped = {name: why for name, why in data.dropped.items() if f"'{name}'" not in found}
        label = [] if document.settings.target else [f"The label is {data.target}."]
        notes = [note.text for note in reading_notes(replace(data, dropped=dropped))]
        for line in (*label, *notes, *data.findings):
            _say(f"{data.name}: {line}")
    for note in (*document.notes, *document.unread.values()):
        _say(note)


def _emit(content: str | bytes) -> None:
    if not isinstance(content, str | bytes):
        raise InputError("that format is for Python callers; choose another with --format")
    if isinstance(content, bytes) and sys.stdout.isatty():
        raise InputError("that format is not text; write it to a file with --out")
    sys.stdout.buffer.write(content.encode() if isinstance(content, str) else content)
    sys.stdout.buffer.flush()


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def _refuse(message: str) -> NoReturn:
    _say(f"error: {message}")
    sys.exit(BAD_INPUT)


def main() -> None:
    # Otherwise a student's random.py in this folder would replace Python's own in every worker.
    os.environ["PYTHONSAFEPATH"] = "1"
    # Importing makes many objects and no garbage; searching them, then and at exit, takes a fifth
    # of a short run.
    gc.freeze()
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    try:
        sys.exit(app(prog_name="bakeoff", standalone_mode=False))
    except InputError as error:
        _refuse(str(error))
    except (typer.Abort, KeyboardInterrupt):
        sys.exit(INTERRUPTED)
    except typer.TyperException as error:
        _refuse(" ".join(error.format_message().split()))
    except OSError as error:
        _refuse(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        _refuse("there is not enough memory for this data")
