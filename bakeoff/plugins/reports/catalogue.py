"""What `list` and `check` print."""

import itertools
from collections.abc import Sequence
from pathlib import Path

from bakeoff.core.commands.checking import Checked
from bakeoff.core.contract.errors import counted
from bakeoff.core.contract.parameters import with_defaults
from bakeoff.core.registry.registry import Registry
from bakeoff.plugins.reports.blocks import Block, Heading, Paragraph, TextTable


def catalogue(registry: Registry) -> list[Block]:
    learners = [
        [name, str(spec.address), with_defaults(spec.profile.summary, spec.profile.parameters)]
        for name, spec in registry.learners.items()
    ]
    learners += [
        [name, str(address), f"{preset.summary} ({preset.path.rpartition('.')[2]})".strip()]
        for name, (address, preset) in registry.presets.items()
        if name not in registry.learners
    ]
    learners += [
        ["strong", "built-in", "The default three, and logistic-regression to gradient-boosting."],
        ["sklearn.NAME", "scikit-learn", "Any scikit-learn classifier."],
        ["package.Class", "any", "Any installed class with fit and predict."],
    ]
    offers = registry.contents.items()
    datasets = [
        [name, str(address), about] for address, c in offers for name, about in c.datasets.items()
    ]
    recipes = [[name, _first_comment(path)] for _, c in offers for name, path in c.recipes.items()]
    formats = [
        f"{name} ({', '.join(extensions)})"
        for _, contents in offers
        for name, extensions in contents.reports.items()
        if extensions
    ]
    blocks: list[Block] = [
        Heading("Learners"),
        TextTable(["name", "origin", "what it is (parameters)"], learners),
        *(Paragraph(clash, "note") for clash in registry.clashes),
        Heading("Datasets"),
        TextTable(["name", "origin", "what it is (parameters)"], datasets),
        Heading("Recipes"),
        TextTable(["name", "what it runs"], recipes),
        Heading("Report formats"),
        Paragraph(", ".join(formats)),
    ]
    if plugins := [*registry.packages, *registry.files]:
        blocks.append(Heading("Plugins"))
    for address in plugins:
        if failure := registry.failures.get(address):
            blocks.append(Paragraph(f"{address} failed to load: {failure.reason}", "problem"))
        else:
            blocks.append(Paragraph(f"{address} loaded"))
    return blocks


def _first_comment(path: Path) -> str:
    first = path.read_text(encoding="utf-8").partition("\n")[0]
    return first.removeprefix("#").strip() if first.startswith("#") else ""


def check_sheet(checked: Sequence[Checked]) -> list[Block]:
    blocks: list[Block] = []
    for learner, rows in itertools.groupby(checked, key=lambda row: row.learner):
        blocks.append(Heading(learner))
        blocks += [
            Paragraph(f"FAIL  {row.check}: {row.failure}", "problem")
            if row.failure
            else Paragraph(f"ok    {row.check}")
            for row in rows
        ]
    passed = sum(not row.failure for row in checked)
    return [*blocks, Paragraph(f"{passed} of {counted(len(checked), 'check')} passed.", "verdict")]
