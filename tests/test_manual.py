"""The README's and the manual's examples, run as they stand."""

import doctest
import re
from functools import partial
from pathlib import Path

import pytest

from docs import generate
from referee import api
from referee.terminal.drawing import output
from referee.terminal.input import prompts
from tests.driving import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [page for page in PAGES if "```console" in page.read_text(encoding="utf-8")]


@pytest.mark.parametrize("page", EXAMPLES, ids=lambda page: page.name)
def test_a_pages_commands_print_what_it_shows(calculator, page, monkeypatch):
    """A block that opens with `# NAME` is a file. `...` stands for any output."""

    def unmentioned(prompt):
        pytest.fail(f"on a terminal, the reader's next line would answer {prompt}")

    monkeypatch.setattr(output, "on_terminal", lambda: True)
    monkeypatch.setattr(prompts, "walk_through", partial(prompts.walk_through, put=unmentioned))
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", page.read_text(encoding="utf-8"), re.S):
        if named := re.match(r"# (\S+\.toml)\n", block):
            Path(named[1]).write_text(block, encoding="utf-8")
        examples = re.findall(r"^\$ referee (.*)\n((?:[^$\n].*\n|\n)*)", block, re.M)
        for line, shown in examples if kind == "console" else ():
            printed = calculator.text(line)
            wanted = shown.strip("\n") + "\n" if shown.strip() else "..."
            assert doctest.OutputChecker().check_output(wanted, printed, doctest.ELLIPSIS), printed


def test_the_readmes_two_commands(calculator):
    run, test = re.findall(r"^python3 -m venv .*", (ROOT / "README.md").read_text("utf-8"), re.M)
    assert calculator(run.partition("bin/referee ")[2])["defenders"] == 47
    assert test in (ROOT / ".ci" / "run").read_text()


def test_the_python_examples_and_the_list_of_names():
    page = ROOT / "docs" / "python.md"
    text = page.read_text(encoding="utf-8")
    examples = doctest.DocTestParser().get_doctest(text.replace("```", ""), {}, page.name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 5) == (0, True)
    assert [name for name in api.__all__ if f"`{name}" not in text] == []


def test_what_is_generated_is_up_to_date():
    stale = [
        path.name for path, text in generate.pages().items() if path.read_text("utf-8") != text
    ]
    assert stale == [], "run `python docs/generate.py`"


def prose(page):
    return re.sub("```.*?```", "", page.read_text(encoding="utf-8"), flags=re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
