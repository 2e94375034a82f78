"""The manual's code runs, in the order in which a page gives it."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support.running import ROOT, run

PAGES = sorted(
    page.stem
    for page in ROOT.glob("docs/*.md")
    if re.search("```(sh|python)\n", page.read_text("utf-8"))
)


def stand_ins_for_course_files():
    random = np.random.RandomState(0)
    for name in (
        "hw1_15_train.dat",
        "hw1_18_train.dat",
        "hw1_18_test.dat",
        "valve_train.txt",
        "oil_train.txt",
    ):
        y = np.resize([1, -1], 12)
        np.savetxt(name, np.column_stack((random.normal(size=(12, 4)) + y[:, None], y)), "%.4f")
    np.savetxt("valve_test.txt", random.normal(size=(5, 4)), "%.4f")


@pytest.mark.parametrize("page", PAGES)
def test_a_pages_code_runs(page):
    shutil.copytree(ROOT / "examples" / "assignment", ".", dirs_exist_ok=True)
    shutil.copytree(ROOT / "examples", "examples")
    stand_ins_for_course_files()
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```(sh|python)\n(.*?)```", text, re.DOTALL)
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    assert blocks
    for language, code in blocks:
        command = ["bash", "-ec", code] if language == "sh" else [sys.executable, "-c", code]
        if named := re.match(r"# (\w+\.py)\n", code):
            Path(named[1]).write_text(code)
            if named[1].startswith("test_"):
                command = [sys.executable, "-m", "pytest", named[1]]
        done = subprocess.run(command, env=env, capture_output=True, text=True)
        assert done.returncode == 0, code + done.stdout + done.stderr


def test_the_readme_shows_the_real_output():
    def without_times(text):
        return re.sub(r" *([\d.]+ m?s|time)$|─+$", "", text, flags=re.MULTILINE)

    readme = (ROOT / "README.md").read_text("utf-8")
    visits, iris = re.findall(r"```text\n(.*?)```", readme, re.DOTALL)
    assert without_times(iris) == without_times(run("compare").stdout)

    runpy.run_path(str(ROOT / "examples" / "make_data.py"))
    for excerpt in visits.split("$ bakeoff ")[1:]:
        command, *lines = without_times(excerpt).splitlines()
        assert set(lines) <= {"", *without_times(run(command).stdout).splitlines()}


def test_links_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
