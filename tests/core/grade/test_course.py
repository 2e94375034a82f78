"""From the hand-out to the gradebook."""

import csv
import json
import sys
import zipfile
from pathlib import Path

import pytest
from support.running import refusal, run
from support.submissions import CLASS, edited, graded, notebook, sheet, write

import bakeoff

WRONG = edited(CLASS, "+= step", "-= step")
RECIPE = 'against = "perceptron:eta=0.1"\n[assignment]\n'


def zipped(name, files):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, content in files.items():
            archive.writestr(member, content)
    return name


def roll(submissions):
    return [(s["student"], s["id"], s["late"], s["verdict"]) for s in submissions]


def test_a_canvas_zip_gives_a_row_a_student():
    inner = Path(zipped("inner.zip", {"hw/main.py": CLASS, "__MACOSX/._main.py": "\0"}))
    uses_utils = "from utils import ZERO\n" + edited(CLASS, "), 0.0", "), ZERO")
    files = {
        "doejane_101_9001_hw1-2.py": uses_utils,
        "doejane_101_9002_utils-1.py": "ZERO = 0.0\nopen('absent.csv')",
        "o_neilsam_LATE_102_9003_hw1.py": WRONG,
        "o_neilsam_LATE_102_9004_hw1-1.py": CLASS,
        "roeli_103_9005_report.pdf": "",
        "wuan_104_9006_all.zip": inner.read_bytes(),
        "yuki_105_9007_hw 1.ipynb": notebook("!pip install x", WRONG),
    }
    assert roll(sheet(zipped("class.zip", files))) == [
        ("doejane", "101", False, "match"),
        ("o_neilsam", "102", True, "match"),
        ("roeli", "103", False, "error"),
        ("wuan", "104", False, "match"),
        ("yuki", "105", False, "differs"),
    ]


def test_a_moodle_zip_gives_a_row_a_student():
    files = {
        "José Ruiz_71_assignsubmission_file_/hw.py": CLASS,
        "José Ruiz_71_assignsubmission_onlinetext_/onlinetext.html": "",
        "José Ruiz_72_assignsubmission_file_hw.py": WRONG,
    }
    found = roll(sheet(zipped("class.zip", files)))
    assert found == [("José Ruiz", "71", False, "match"), ("José Ruiz", "72", False, "differs")]


def test_a_folder_holds_files_or_a_folder_a_student():
    write(
        {
            "all/ann.py": "from helper import ZERO\n" + edited(CLASS, "), 0.0", "), ZERO"),
            "all/helper.py": "ZERO = float(open('zero.txt').read())",
            "all/zero.txt": "0",
            "all/bob.py": "from ann import Unit",
            "all/cy/a_main.py": "from model import Unit\nwhile True: pass",
            "all/cy/model.py": CLASS,
            "all/cy/starter.py": WRONG,
        }
    )
    found = sheet("all", debug=False)
    verdicts = [(s["file"], s["verdict"]) for s in found]
    assert verdicts == [
        ("all/ann.py", "match"),
        ("all/bob.py", "error"),
        ("all/cy/model.py", "match"),
    ]


def test_an_archive_stays_in_its_folder_and_a_bomb_is_refused(tmp_path):
    outside = tmp_path / "escaped.py"
    files = {"../" * 9 + str(outside): CLASS, str(outside.with_name("absolute.py")): CLASS}
    sheet(zipped("paths.zip", files))
    assert [path.name for path in tmp_path.iterdir()] == ["paths.zip"]
    bomb = Path(zipped("bomb.zip", {"a.py": CLASS, "zeros": bytes(30 << 20)}))
    with pytest.raises(bakeoff.InputError, match="zip bomb"):
        sheet(bomb)
    one, two = sheet(zipped("class.zip", {"a_1_2_x.zip": bomb.read_bytes(), "b_3_4_x.py": CLASS}))
    assert "zip bomb" in one["reason"] and two["verdict"] == "match"


def test_a_submission_writes_only_in_its_scratch_copy():
    write({"notes.txt": "mine"})
    writes = "        for f in ('notes.txt', '../x', __file__ + '.log'): open(f, 'w').close()\n"
    source = edited(CLASS, "        for _", writes + "        for _")
    assert graded(source, debug=False)["verdict"] == "match"
    assert Path("notes.txt").read_text() == "mine" and len(list(Path().iterdir())) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_memory_is_limited():
    source = edited(CLASS, "        for _", "        np.empty(3 << 30, 'u1')\n        for _")
    assert "over 2,048 MB" in graded(source, debug=False)["reason"]


def test_every_dataset_is_tried_and_conventions_cost_what_the_assignment_says():
    write({"a.toml": RECIPE + "points = 12\ncosts = {tie = 3, start = 5}"})
    narrow = edited(CLASS, "X.shape[1]", "2", ">= 0", "> 0")
    found = graded(narrow, recipe="a.toml", debug=False)
    assert [check["points"] for check in found["checks"]] == [3, 0, 3]
    assert (found["verdict"], found["points"], found["max_points"]) == ("error", 6, 12)


def test_the_assignment_may_name_the_entry_or_give_an_adapter():
    odd = edited(CLASS, "def fit(self, X, y)", "def go(self, y, X, k)", "self.epochs)", "k)")
    assert graded(odd, debug=False)["verdict"] == "error"
    write({"a.toml": RECIPE + 'entry = "Unit.go"\narguments = {k = "epochs"}'})
    assert graded(odd, recipe="a.toml")["verdict"] == "match"
    adapter = """
import submission
def train(X, y, rate, epochs):
    unit = submission.Unit(rate)
    unit.go(y, X, epochs)
    return unit.w, unit.b
"""
    write({"adapter.py": adapter})
    assert graded(odd, adapter="adapter.py")["verdict"] == "match"
    assert graded(edited(odd, "b +=", "b ="), adapter="adapter.py")["verdict"] == "differs"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("pionts = 3", "did you mean 'points'"),
        ("points = -1", "points"),
        ("costs = {tei = 1}", "did you mean 'tie'"),
        ("arguments = {k = 'epoch'}", "did you mean 'epochs'"),
        ("adapter = 'a.py'", "adapter"),
    ],
)
def test_a_bad_assignment_is_refused(line, message):
    write({"a.toml": RECIPE + line})
    with pytest.raises(bakeoff.InputError, match=message):
        graded(CLASS, recipe="a.toml")


def test_code_that_is_the_same_but_for_names_is_listed():
    renamed = edited(CLASS, "step", "delta", "self.w", "self.v", "Unit:", 'P:\n    "Mine."  # yes')
    write({"a.py": CLASS, "b.py": renamed, "c.py": edited(CLASS, "np.zeros", "np.ones")})
    assert [each["same_as"] for each in sheet("a.py", "b.py", "c.py")] == [["b"], ["a"], []]


def test_pages_hold_nothing_of_other_students_or_of_hidden_data():
    leaks = edited(CLASS, "        for _", "        assert len(X) != 2, X\n        for _")
    write({"a.toml": RECIPE + 'hidden = ["exam.csv"]', "exam.csv": "4321,1,0\n-8,2,1\n"})
    files = {"ann_1_5_h.py": leaks, "bob_2_6_h.py": leaks, "<b>=cy_3_7_h.py": WRONG}
    run(f"grade {zipped('c.zip', files)} --recipe a.toml --feedback pages --out g.csv")
    pages = {path.name: path.read_text("utf-8") for path in Path("pages").iterdir()}
    assert pages.keys() == {"ann_1.html", "bob_2.html", "b_cy_3.html"}
    assert "75 of 100" in pages["ann_1.html"] and "bob" not in pages["ann_1.html"]
    assert "sign of the update" in pages["b_cy_3.html"] and "<b>" not in pages["b_cy_3.html"]
    assert not any(word in page for page in pages.values() for word in ("4.321", "4321", "exam"))
    with open("g.csv", encoding="utf-8") as file:
        assert [row["points"] for row in csv.DictReader(file)] == ["0.0", "75.0", "75.0"]


def test_gradescope_takes_a_folder_as_one_student():
    write({"s/a.py": WRONG, "s/notes.py": "", "a.toml": RECIPE + 'hidden = ["xor"]'})
    results = json.loads(run("grade s --recipe a.toml --format gradescope").stdout)
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 0
    assert [test["visibility"] for test in results["tests"]] == ["visible"] * 3 + [
        "after_published"
    ]
    assert "sign" in results["output"] and "row 1" in results["tests"][0]["output"]
    assert "one graded submission" in refusal(
        "grade s/a.py s/notes.py --recipe a.toml --format gradescope"
    )


def test_the_hand_outs_rule_completes_the_starter():
    write({"mine.csv": "a,b,kind\n1,2,x\n-2,-1,y\n3,1,x\n"})
    run("assign hw --against perceptron:eta=0.5 --data mine.csv --data ties")
    Path("mine.csv").unlink()
    starter, handout = (Path("hw", name).read_text() for name in ("starter.py", "handout.md"))
    assert "w2:    0 + (-1) * 2 = -2" in handout and "| 1 | 1 | -1 | -1 | -2 |" in handout
    assert sheet("hw/starter.py", recipe="hw/assignment.toml", debug=False)[0]["points"] == 0
    rule = handout.split("```text\n")[1].partition("\n```")[0].splitlines()
    lines = ["eta, prediction = self.eta, self.predict(x)", *rule]
    body = "; ".join(lines).replace("weights", "self.weights").replace("bias", "self.bias")
    done = starter.replace("raise NotImplementedError", f"{body}  #")
    assert graded(done, recipe="hw/assignment.toml")["verdict"] == "match"
    assert "--force" in refusal("assign hw --against perceptron")
