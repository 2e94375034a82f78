"""The built-in reports. Each renderer's module is imported only when it is asked to draw."""

from importlib import import_module

from msgspec.structs import replace

from bakeoff.core.results.document import Document
from bakeoff.core.results.report import Report
from bakeoff.plugins.reports import filming


def _report(name: str, extension: str | None, module: str, function: str = "render") -> Report:
    def render(document: Document) -> str | bytes:
        drawn: str | bytes = getattr(import_module(f"{__name__}.{module}"), function)(document)
        return drawn

    return Report(name, (extension,) if extension else (), render)


REPORTS: list[Report] = [
    _report("terminal", ".txt", "terminal"),
    _report("markdown", ".md", "markdown"),
    _report("csv", ".csv", "spreadsheet"),
    _report("latex", ".tex", "latex"),
    _report("html", ".html", "html"),
    _report("gradescope", None, "gradescope"),
    _report("feedback", None, "feedback", "pages"),
    _report("png", ".png", "figures", "png"),
    _report("svg", ".svg", "figures", "svg"),
    _report("pdf", ".pdf", "figures", "pdf"),
    replace(_report("gif", ".gif", "figures.animation"), check=filming.check),
]
