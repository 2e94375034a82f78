"""A study of several datasets: a row for each, and the learners' ranks over all."""

from collections.abc import Iterator

from bakeoff.core.contract.errors import counted
from bakeoff.core.results.document import BASELINE, Document, Overall
from bakeoff.plugins.reports import notation
from bakeoff.plugins.reports.blocks import Block, Heading, Paragraph, Plots, TextTable
from bakeoff.plugins.reports.outline import data
from bakeoff.plugins.reports.outline.notes import attributed, capped
from bakeoff.plugins.reports.outline.ranking import BALANCED
from bakeoff.plugins.reports.section import Section, is_large_study, sections, spread_of

BY_PLACE = "the label was chosen by its place alone; --target COLUMN chooses another."
FEW_LEARNERS = 4  # whose scores fit beside a dataset's name


def ranks(overall: Overall, *, verdict_first: bool) -> Iterator[Block]:
    rows = [[learner, f"{rank:.2f}"] for learner, rank in overall.mean_ranks.items()]
    table, verdict = (
        TextTable(["learner", "mean rank"], rows),
        Paragraph(overall.verdict, "verdict"),
    )
    yield Heading("Across the datasets")
    yield from (verdict, table) if verdict_first else (table, verdict)
    yield Plots(overall)


def datasets(document: Document, *, detailed: bool) -> Iterator[Block]:
    """The rows of a large study, and whatever else belongs to no one dataset's table."""
    if is_large_study(document):
        yield from _large_study(sections(document), detailed)
    if document.unread:
        yield Heading(f"{counted(len(document.unread), 'file')} could not be read")
        said = (why if name in why else f"{name}: {why}" for name, why in document.unread.items())
        yield from capped(said, "problem")
    if document.notes and not (len(document.datasets) == 1 and document.results):
        yield Heading("Notes")
        yield from capped(document.notes)


def _large_study(every: list[Section], detailed: bool) -> Iterator[Block]:
    document = every[0].document
    learners = list(dict.fromkeys(result.learner for result in document.results))
    yield Heading(f"{counted(len(every), 'dataset')}: {every[0].score_name}")
    if detailed or len(learners) <= FEW_LEARNERS:
        yield TextTable(["dataset", *learners], [_scores(section, learners) for section in every])
    if detailed or len(learners) > FEW_LEARNERS:
        header = ["dataset", "winner", "expected", "95% interval", BASELINE]
        yield TextTable(header, [_winner(section) for section in every])
    failures = [(r.dataset, f"{r.learner}: {r.reason}") for r in document.results if r.reason]
    yield from attributed(failures, "problem")
    every_data = document.datasets
    yield from attributed(((d.name, line) for d in every_data for line in d.findings), "finding")
    yield from attributed(((d.name, BY_PLACE) for d in every_data if d.label_by_place), "finding")
    if balanced := sum(each.balanced for each in every_data):
        yield Paragraph(f"On {counted(balanced, 'dataset')}: {BALANCED}", "note")
    if detailed:
        yield Heading("How each was read and tested", 2)
        yield TextTable(["dataset", "rows", "label", "tested by", "notes"], [*map(_reading, every)])
    else:
        yield Paragraph("--out report.html says how each dataset was read and tested.", "note")


def _scores(section: Section, learners: list[str]) -> list[str]:
    metric = section.document.metric
    means = {result.learner: spread_of(result, metric).mean for result in section.results}
    return [section.data.name, *(notation.score(metric, means.get(name)) for name in learners)]


def _winner(section: Section) -> list[str]:
    name, baseline = _scores(section, [BASELINE])
    metric = section.document.metric
    if best := section.document.best.get(name):
        interval = " to ".join(notation.score(metric, end) for end in best.interval)
        return [name, best.learner, notation.score(metric, best.expected), interval, baseline]
    leader = section.finished[0].learner if section.finished else notation.ABSENT
    return [name, leader, notation.ABSENT, notation.ABSENT, baseline]


def _reading(section: Section) -> list[str]:
    read = section.data
    protocol = read.protocol.description if read.protocol else notation.ABSENT
    notes = "; ".join([*(note.text for note in data.reading_notes(read)), *read.findings])
    return [read.name, notation.count(read.rows), read.target, protocol, notes]
