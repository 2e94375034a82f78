"""Markdown, CSV, LaTeX and HTML, each read back by the kind of program that users open it in."""

import csv
import html
import io
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace
from support import report_documents as documents
from support.report_documents import DOCUMENTS, LONG_SPEC, ODD_NAMES, REASON, VERDICT

from bakeoff.plugins.reports import REPORTS
from bakeoff.plugins.reports.html import fragment
from bakeoff.plugins.reports.text import printable

RENDER = {report.name: report.render for report in REPORTS}

MEASURE_PAGE = """<iframe src="report.html" width="360"></iframe><script>
onload = () => {
  const page = frames[0].document;
  document.body.textContent = JSON.stringify({
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    images: [...page.images].map(image => image.naturalWidth),
    addresses: [...page.querySelectorAll("[src], [href]")].map(e => (e.src || e.href).slice(0, 5)),
    cells: [...page.querySelectorAll("td")].map(cell => cell.textContent),
  });
};
</script>"""


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


def table(document):
    return list(csv.DictReader(io.StringIO(RENDER["csv"](document))))


@pytest.mark.parametrize("name", DOCUMENTS)
def test_every_kind_has_a_table_in_every_text_format(name):
    assert "| ---" in RENDER["markdown"](DOCUMENTS[name])
    assert r"\toprule" in RENDER["latex"](DOCUMENTS[name])
    assert "<table>" in fragment(DOCUMENTS[name])
    rows = table(DOCUMENTS[name])
    assert rows and all(None not in row and None not in row.values() for row in rows)


@pytest.mark.parametrize("report", ["markdown", "latex"])
def test_the_details_are_there(report):
    text = RENDER[report](DOCUMENTS["one split"])
    for part in (VERDICT, "ROC AUC", "exact McNemar", "Confusion matrix of pocket", "seed: 0"):
        assert part in text


def test_markdown_keeps_names_as_text():
    odd = replace(DOCUMENTS["odd names"], notes=["1. *a* `b` &amp;", "- ~~c~~ _d_"])
    page = (
        MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(RENDER["markdown"](odd))
    )
    for name in ODD_NAMES:
        assert f"<td>{html.escape(printable(name))}</td>" in page
    assert all(f"<p>{html.escape(note)}</p>" in page for note in odd.notes)


def test_csv_has_a_row_a_learner_at_full_precision():
    rows = {row["learner"]: row for row in table(DOCUMENTS["one split"])}
    assert list(rows) == ["perceptron", "pocket", "baseline", LONG_SPEC, "broken"]
    assert float(rows["pocket"]["mcc"]) == 1 - 2 / 45
    assert [rows[LONG_SPEC][key] for key in ("rank", "accuracy", "reason")] == ["", "", REASON]


def test_csv_of_a_trace_is_the_trace():
    second = table(DOCUMENTS["train"])[1]
    assert list(second) == ["epoch", "row", "score", "label", "bias", "sepal", "petal"]
    assert list(map(float, second.values())) == [1, 2, 1 / 3, -1, -1, 3, 0]


@pytest.mark.parametrize("name", ["odd names", "grade"])
def test_csv_holds_no_formula(name):
    cells = [cell for row in table(DOCUMENTS[name]) for cell in row.values()]
    assert any(cell.startswith("'=") for cell in cells)
    assert not any(cell.startswith("=") or "\x1b" in cell for cell in cells)


@pytest.mark.parametrize(
    ("engine", "chinese"),
    [
        pytest.param("pdflatex", ["[U+5C71]"], marks=needs("pdflatex")),
        pytest.param("xelatex", ["山", "[U+5C71]"], marks=needs("xelatex")),
    ],
)
@needs("pdftotext")
def test_latex_compiles_whatever_the_names_hold(engine, chinese):
    notes = ["".join(map(chr, range(0x250))), "--scale <<x>>"]
    source = RENDER["latex"](replace(DOCUMENTS["odd names"], notes=notes))
    Path("report.tex").write_text(source, encoding="utf-8")
    done = subprocess.run([engine, "-interaction=nonstopmode", "report.tex"], capture_output=True)
    assert done.returncode == 0, done.stdout.decode(errors="replace")[-2000:]
    text = subprocess.check_output(["pdftotext", "report.pdf", "-"], encoding="utf-8")
    assert ODD_NAMES[0] in text and notes[1] in text and any(form in text for form in chinese)


def test_many_classes_get_their_commonest_mistakes():
    data = documents.dataset([f"c{n}" for n in range(40)])
    many = documents.document("compare", [data], [documents.result("p", 1, [documents.run(40)])])
    assert "commonest mistakes among 40 classes" in RENDER["markdown"](many)


def test_a_fragment_is_the_table_and_the_verdict():
    small = fragment(DOCUMENTS["one split"])
    assert VERDICT in small and small.count("<table>") == 1 and "<img" not in small


@needs("chromium")
def test_the_page_works_on_a_phone_without_a_network():
    Path("report.html").write_text(RENDER["html"](DOCUMENTS["odd names"]), encoding="utf-8")
    Path("measure.html").write_text(MEASURE_PAGE)
    command = [
        *("chromium", "--headless", "--dump-dom", "--allow-file-access-from-files"),
        *("--disable-background-networking", "--disable-component-update", "--no-first-run"),
        *("--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={Path('profile').resolve()}"),
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
        Path("measure.html").resolve().as_uri(),
    ]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120).stdout
    page = json.loads(html.unescape(dom.partition("<body>")[2].partition("</body>")[0]))
    assert page["overflow"] == 0
    assert len(page["images"]) >= 4 and all(page["images"])
    assert set(page["addresses"]) == {"data:"}
    assert set(map(printable, ODD_NAMES)) <= set(page["cells"])


@needs("pdflatex")
@pytest.mark.parametrize("document", [documents.training(150), DOCUMENTS["analysis"]])
def test_long_and_wide_tables_run_over_pages_within_the_margins(document):
    Path("trace.tex").write_text(RENDER["latex"](document), encoding="utf-8")
    log = subprocess.check_output(["pdflatex", "-interaction=nonstopmode", "trace.tex"])
    assert b"Overfull" not in log and b"(1 page" not in log
