import io

import matplotlib
import numpy as np
import pytest
from matplotlib.text import Text
from msgspec.structs import replace
from PIL import Image
from support import report_documents as documents
from support.report_documents import DOCUMENTS, ODD_NAMES

from bakeoff.core.contract.errors import InputError
from bakeoff.core.results.document import Curves, Region
from bakeoff.core.results.options import Options
from bakeoff.plugins.reports import REPORTS, figures
from bakeoff.plugins.reports.figures import animation, ranks, regions
from bakeoff.plugins.reports.figures.chart import sheet
from bakeoff.plugins.reports.section import sections
from bakeoff.plugins.reports.series import Distribution

# A missing glyph, a collapsed layout and an overflow are all only warnings.
pytestmark = pytest.mark.filterwarnings("error")


def test_every_figure_of_a_comparison_is_a_file():
    files = figures.figure_files(DOCUMENTS["repeated"])
    names = "scores errors updates loss per-update updates-histogram error-histogram data regions"
    assert list(files) == [f"{name}.png" for name in [*names.split(), "confusion"]]
    assert all(content.startswith(b"\x89PNG") for content in files.values())


def test_datasets_whose_names_look_alike_get_their_own_files():
    swept = DOCUMENTS["tournament"]
    bare = [replace(result, runs=[]) for result in swept.results]
    files = figures.figure_files(replace(swept, results=bare))
    assert {"ranks.png", "1-a-b-sweep.png", "2-a-b-sweep.png"} <= set(files)


@pytest.mark.parametrize("render", [figures.png, figures.svg, figures.pdf])
@pytest.mark.parametrize("name", ["inspect", "grade"])
def test_the_same_document_gives_the_same_bytes(render, name):
    assert render(DOCUMENTS[name]) == render(DOCUMENTS[name])


def test_the_overview_keeps_names_as_text_and_leaves_matplotlib_as_it_was():
    before = matplotlib.rcParams.copy()
    figure = figures.overview(DOCUMENTS["odd names"])
    assert matplotlib.rcParams.copy() == before
    figure.savefig(io.BytesIO(), dpi=30)
    (legend,) = figure.subfigs[-1].legends
    assert [text.get_text() for text in legend.get_texts()][:2] == ODD_NAMES[:2]
    assert not any(t.get_parse_math() for t in figure.findobj(Text) if "$" in t.get_text())


def test_a_loss_near_the_largest_float_is_drawn():
    blown = documents.run(curves=Curves(loss=[1.0, 1e150, 1.7e308, None]))
    result = documents.result("adaline", None, [blown, blown], status="diverged")
    data = documents.dataset(scatter=None, plane=None, splits=2)
    assert list(figures.figure_files(documents.document("compare", [data], [result]))) == [
        "loss.png"
    ]


def test_regions_run_from_the_bottom_up_and_a_score_of_zero_is_the_second_class():
    plane = documents.points()
    (first,), (second,) = regions.tints(Region(runs=[[0, 1], [1, 1]]), plane)
    upper_half = regions.tints(Region(lines=[[0, 0, 1]]), plane)
    assert (first != second).any()
    assert (upper_half[0] == first).all() and (upper_half[-1] == second).all()
    assert (regions.tints(Region(lines=[[0, 0, 0]]), plane) == second).all()


def test_a_bar_joins_only_learners_that_do_not_differ():
    best, middle, worst = DOCUMENTS["tournament"].overall.mean_ranks
    assert ranks.alike(DOCUMENTS["tournament"].overall) == [[best, middle], [middle, worst]]


def test_evenly_spread_errors_give_a_flat_histogram():
    counts, edges = Distribution("p", np.arange(100) / 500).histogram(30)
    assert set(counts) == {4} and edges[0] < 0 < 99 / 500 < edges[-1]


@pytest.mark.parametrize(("updates", "frames"), [(7, 7), (500, animation.MOST_FRAMES)])
def test_the_gif_has_a_frame_an_update_up_to_a_limit(updates, frames):
    with Image.open(io.BytesIO(animation.render(documents.training(updates)))) as film:
        assert film.n_frames == frames


@pytest.mark.parametrize(
    ("document", "cure"),
    [
        (DOCUMENTS["one split"], "--trace"),
        (documents.training(features=("a", "b", "c")), "--features"),
        (documents.training(0), "made none"),
    ],
)
def test_a_gif_that_cannot_be_drawn_says_why(document, cure):
    with pytest.raises(InputError, match=cure):
        animation.render(document)


def charts(document):
    return {chart.name: chart for chart in figures.charts_of(sections(document)[0])}


def test_diagnostics_and_importance_draw_the_documents_numbers():
    found = charts(DOCUMENTS["analysis"])
    points = DOCUMENTS["analysis"].results[0].diagnostics
    for name in ("roc", "precision-recall", "calibration"):
        (axes,) = sheet([found[name]]).axes
        assert np.array_equal(axes.lines[1].get_xydata(), getattr(points, name.replace("-", "_")))
    (axes,) = sheet([found["importance"]]).axes
    assert [bar.get_width() for bar in axes.patches] == pytest.approx([40, 1, -0.2])
    assert axes.get_yticklabels()[0].get_text() == "petal"


def test_curves_start_untrained_on_an_axis_that_fits_the_rest():
    axes = sheet([charts(DOCUMENTS["analysis"])["errors"]]).axes[0]
    assert axes.lines[0].get_xydata()[0] == pytest.approx([0, 0.5])
    assert axes.get_ylim() == pytest.approx((0.1, 0.12), abs=0.002)


def test_a_learner_fitted_in_one_go_has_no_panel():
    document = documents.analysis()
    once = documents.run(stop="fitted", curves=Curves(train_error=[0.1], untrained=0.5))
    document.results[0].runs = [once] * 15
    assert len(charts(document)["errors"].panels) == 1


def test_many_learners_and_classes_get_what_a_person_can_read():
    many = charts(documents.analysis([f"p{place}" for place in range(40)]))
    assert max(len(chart.panels) for chart in many.values()) == 12
    assert many["errors"].caption == "the best 12 of 40 learners"
    assert "regions" not in charts(documents.analysis(classes=[f"c{n}" for n in range(40)]))


def test_the_overview_shows_itself_in_a_notebook():
    formatters = pytest.importorskip("IPython.core.formatters")
    shown, _ = formatters.DisplayFormatter().format(figures.overview(DOCUMENTS["inspect"]))
    assert "image/png" in shown


def test_a_gif_is_refused_before_there_are_results():
    def planned(trace, **data):
        return replace(documents.training(**data), results=[], settings=Options(trace=trace))

    (gif,) = (report for report in REPORTS if report.name == "gif")
    gif.check(planned(True))
    with pytest.raises(InputError, match="--trace"):
        gif.check(planned(False))
    with pytest.raises(InputError, match="--features"):
        gif.check(planned(True, features=("a", "b", "c")))
