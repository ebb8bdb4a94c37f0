"""The manual's examples run, in a copy of the demo's folder, and its links lead somewhere."""

import re
import shlex
import shutil
import textwrap
from pathlib import Path

import pytest

from cresceptron_app.main import main
from cresceptron_resources import DEMO

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^cresceptron ((?:learn|recognize|info|evaluate|build|pose) .*)", re.MULTILINE)


def examples(page):
    """The page's Python blocks and commands in order, each as (language, first line's number, text)."""
    text = page.read_text(encoding="utf-8")
    for block in BLOCK.finditer(text):
        language, line, code = block[1], text.count("\n", 0, block.start(2)), textwrap.dedent(block[2])
        if language == "python":
            yield language, line, code
        elif language == "sh":
            yield from ((language, line, command) for command in COMMAND.findall(code.replace("\\\n", "")))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(DEMO, tmp_path / "demo"))
    namespace = {"__name__": "__main__"}
    for language, line, code in examples(page):
        if language == "python":
            exec(compile("\n" * line + code, page, "exec"), namespace)
        else:
            assert main(shlex.split(code, comments=True)) == 0, f"cresceptron {code}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
