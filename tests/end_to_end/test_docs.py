import re
import shlex
import shutil
import subprocess
import sys

import pytest
from support import ROOT, modelacc

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"```(\w+)\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_example_runs_and_every_link_leads_somewhere(page, tmp_path):
    for folder in ("resources/samples", "tests/saved"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for language, code in blocks(page):
        if language == "python":
            subprocess.run([sys.executable, "-P", "-c", code], cwd=tmp_path, check=True)
        for line in re.findall(r"^modelacc ((?!install).*)", code, re.MULTILINE):
            run = modelacc(*shlex.split(line, comments=True), cwd=tmp_path)
            assert run.returncode == 0, run.stderr
    for target in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists()
