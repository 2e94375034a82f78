"""What a report says, in which order, and that it stays readable when the work is large."""

import csv
import io
import re

import pytest
from msgspec.structs import replace
from support import report_documents as documents
from support.report_documents import ADVICE, DOCUMENTS, EXPECTED, FINDING, LONG_SPEC, VERDICT

from bakeoff.core.results.document import Curves, Spread
from bakeoff.plugins.reports import html, markdown, spreadsheet, terminal

ANALYSIS = DOCUMENTS["analysis"]


def said(document):
    return " ".join(terminal.render(document).split())


def table(document):
    return list(csv.DictReader(io.StringIO(spreadsheet.render(document))))


def in_order(text, *parts):
    places = [text.index(part) for part in parts]
    return places == sorted(places)


def test_a_users_file_ends_with_the_table_the_verdict_the_findings_and_the_advice():
    text = said(ANALYSIS)
    assert in_order(text, "Rows wrong", "Repeat this run", "Label:", "1 random-forest", VERDICT)
    assert text.endswith(f"{VERDICT} {EXPECTED} * {FINDING} > {ADVICE}")


def test_bundled_data_opens_with_the_table():
    assert in_order(said(documents.analysis(own=False)), "1 random-forest", VERDICT, "Rows wrong")


def test_a_page_opens_with_the_verdict():
    parts = VERDICT, EXPECTED, FINDING, "What matters", "<thead>", "<img"
    assert in_order(html.render(documents.analysis(scatter=None, plane=None)), *parts)


@pytest.mark.parametrize("kind", [documents.analysis, documents.inspection])
def test_findings_and_a_label_chosen_by_place_come_last(kind):
    text = said(replace(kind(label_by_place=True, findings=[FINDING]), command=None, advice=[]))
    assert text.endswith("--target COLUMN chooses another.") and FINDING in text
    assert "--target" not in said(kind())


def test_notes_on_the_run_are_given_once():
    for document in DOCUMENTS.values():
        noted = replace(document, notes=["It was stopped."])
        assert said(noted).count("It was stopped.") == 1
        assert markdown.render(noted).count("It was stopped.") == 1


def test_balancing_is_told_with_what_undoes_it():
    assert "--balance off" in said(ANALYSIS)
    assert "--balance" not in said(documents.analysis(balanced=False))


def test_the_tables_name_the_class_of_f1():
    document = replace(documents.analysis(positive="setosa"), metric="f1")
    assert "Positive class: setosa" in said(document)
    assert "| test F1 of setosa |" in markdown.render(document)
    assert "recall of setosa" in markdown.render(document)
    assert table(document)[0]["positive"] == "setosa"


def test_a_callers_metric_is_shown_and_absent_ones_are_not():
    result = documents.result("p", metrics={"profit": Spread(12.5, None)})
    document = documents.document("compare", [documents.dataset()], [result], metric="profit")
    assert "test profit" in said(document) and "12.500" in said(document)
    assert "ROC AUC" not in markdown.render(document)
    assert table(document)[0]["profit"] == "12.5"


def test_the_csv_gives_the_winners_expected_score():
    keys = ("expected", "expected_low", "expected_high")
    assert [[row[key] for key in keys] for row in table(ANALYSIS)] == [
        ["0.91", "0.85", "0.96"],
        ["", "", ""],
    ]


def test_importance_is_a_list_of_bars_that_names_a_column_which_carries_everything():
    text = said(ANALYSIS)
    assert f"petal 40.0 {'■' * 30} sepal 1.0 ■ stem -0.2 petal carries nearly everything" in text


@pytest.mark.parametrize("costs", [{"a": 0.2, "b": 0.1}, {"a": 0.001, "b": 0.0}, {"a": 0, "b": 0}])
def test_shared_or_slight_importance_accuses_no_column(costs):
    document = documents.analysis()
    document.results[0].importance = costs
    assert "What matters" in said(document) and "nearly everything" not in said(document)


def test_tuning_gives_the_commonest_choice_and_its_stability():
    assert "random-forest depth=9 12 of 15 1 other setting" in said(ANALYSIS)


def test_heavy_inputs_are_listed_by_the_class_that_they_point_to():
    wide = documents.analysis(features=[f"g{place}" for place in range(99)], classes=("0", "ill"))
    assert "Towards ill: petal - Towards class 0: sepal" in said(wide)
    assert "Towards" in markdown.render(ANALYSIS) and "Towards" not in said(ANALYSIS)


def test_a_long_list_of_weights_starts_with_the_heaviest_and_stops():
    genes = [f"g{place}" for place in range(2000)]
    fit = documents.run(weights=list(range(2000)))
    result = documents.result("p", 1, [fit], heaviest={"g7": -3.0, "g1500": 2.0})
    text = said(documents.document("train", [documents.dataset(features=genes)], [result]))
    assert "bias -0.4 g7 7 g1500 1500 - Shown: of 2,000 inputs" in text


def test_an_input_is_heavy_if_it_is_so_for_any_class():
    data = documents.dataset("abc", [f"g{place}" for place in range(99)])
    fit = documents.run(3, weights=[list(range(99))] * 3)
    result = documents.result("p", 1, [fit], heaviest={"g70 (c)": -3.0, "g5 (a)": 2.0})
    assert "g70 70 70 70 g5 5 5 5 - Shown" in said(documents.document("train", [data], [result]))


def test_a_long_name_keeps_its_row():
    lines = terminal.render(documents.analysis([LONG_SPEC, "svm"])).splitlines()
    assert any(re.match(rf"1 +{re.escape(LONG_SPEC)} +97.8% ± 11.2", line) for line in lines)
    assert sum(line.startswith("#") for line in lines) == 1


def test_curves_start_untrained_and_their_movement_fills_the_axis():
    lines = terminal.render(documents.analysis(["p"])).splitlines()
    labels = [line.partition("┤")[0].strip() for line in lines if "┤" in line]
    assert labels == ["50.0%", "12.0%", "10.0%"]
    assert any("└0 ─" in line for line in lines)


def test_a_short_run_gives_its_numbers_from_the_untrained_model():
    fit = documents.run(curves=Curves(train_error=[0.2, 0.0], untrained=0.5))
    document = documents.document("train", [documents.dataset()], [documents.result("p", 1, [fit])])
    assert "50┤" in said(document) and "─ 2 20 0" in said(document)
    assert "| p 50 | 20 | 0 |" in " ".join(markdown.render(document).split()).replace("p |", "p")


def test_a_large_study_has_a_row_a_dataset():
    study = DOCUMENTS["large study"]
    text = said(study)
    assert "set39.csv 97.8% 95.6% 93.3%" in text and f"set39.csv: {FINDING}" in text
    assert "torn.csv: line 3 has 2 cells" in text and text.endswith(VERDICT)
    assert terminal.render(study).count("\n") < 70
    assert html.render(study).count("<img") == 1
    assert [table(study)[-1][key] for key in ("dataset", "status")] == ["torn.csv", "unread"]


def test_a_large_study_of_many_learners_gives_the_winners():
    assert "set0.csv a 91.0% 85.0% to 96.0% 86.7%" in said(documents.large_study("abcde"))


def test_thousands_of_columns_take_a_few_lines():
    names = [f"c{place}" for place in range(5000)]
    dropped = {name: "constant" if name < "c4" else f"a copy of {name}" for name in names}
    text = terminal.render(documents.inspection(features=names, dropped=dropped, notes=names))
    assert text.count("\n") < 100 and "4,980 more columns" in text


def test_a_large_sweep_is_tabulated_only_as_far_as_people_read():
    names = [f"p{place}" for place in range(40)]
    pairs = [documents.pair(a, b) for a in names for b in names if a < b]
    text = markdown.render(replace(documents.analysis(names), comparisons=pairs))
    assert text.count("cannot tell") == 39 and text.count("Confusion matrix") == 12


def test_a_large_study_says_once_what_many_datasets_share():
    study = documents.large_study()
    for data in study.datasets:
        data.label_by_place = data.balanced = True
    assert said(study).count("--target") == said(study).count("--balance off") == 1


@pytest.mark.parametrize(("size", "headings"), [(3, 3), (4, 0)])
def test_no_heading_stands_over_nothing(size, headings):
    study = documents.large_study(size=size)
    for data in study.datasets:
        data.protocol.splits = 5
    assert said(study).count("what was learned") == headings
