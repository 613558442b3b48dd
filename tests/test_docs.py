"""The manual's examples run, its links lead somewhere, and its generated parts are current."""

import doctest
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from programs import require

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: title=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)
WITH_EXAMPLES = [page for page in PAGES if re.search("```(py|console)", page.read_text("utf-8"))]


def run_console(text):
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        require(command.split()[0])
        done = subprocess.run(["bash", "-c", command], capture_output=True, encoding="utf-8")
        assert done.returncode == 0 or re.search("refuted|FAILED|falls", expected), done.stderr
        assert doctest.OutputChecker().check_output(expected, done.stdout, doctest.ELLIPSIS), done


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    names = {}
    for language, title, text in BLOCK.findall(page.read_text("utf-8")):
        if title:
            Path(title).write_text(text)
        elif language == "console":
            run_console(text)
        elif language == "python":
            exec(text, names)
            for name in re.findall(r"^def (test_\w+)", text, re.MULTILINE):
                names[name]()
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
            assert not doctest.DocTestRunner().run(test, clear_globs=False).failed
            names = test.globs


def test_a_false_example_fails():
    with pytest.raises(AssertionError):
        run_console("$ echo 1\n2\n")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    assert page.name == "README.md" or f"(docs/{page.name})" in PAGES[0].read_text("utf-8")
    for target, anchor in re.findall(r"\]\(([\w./-]+)#?([\w-]*)\)", page.read_text("utf-8")):
        assert (page.parent / target).exists()
        if anchor:
            heading = f"# {anchor.replace('-', ' ')}\n"
            assert heading in (page.parent / target).read_text("utf-8").lower()


def test_generated_files_are_current(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    for name, text in runpy.run_path(str(ROOT / "scripts" / "update_docs.py"))["texts"]().items():
        assert (ROOT / name).read_text("utf-8") == text, "run scripts/update_docs.py"
