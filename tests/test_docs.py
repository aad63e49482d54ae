"""The manual's examples give the output that it shows, and its links lead somewhere."""

import doctest
import re

import pytest

from hmmtag.cli.commands import hmmtag
from tests.examples import PAGES, blocks, commands, copy_samples, shell
from tests.public import ROOT
from tests.running import run, write


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pages_with("console")
def test_shell_examples(page):
    copy_samples()
    for block in blocks(page, "console"):
        for command, shown in commands(block):
            assert shell(command).stdout.rstrip("\n") == shown.rstrip("\n"), command
    if page.name == "README.zh.md":  # its script goes on from the files of its commands
        exec(*blocks(page, "python"), {})


@pages_with("pycon")
def test_python_examples(page):
    copy_samples()
    text = "\n".join(blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    assert doctest.DocTestRunner().run(test).failed == 0


def test_the_model_written_by_hand_is_weather():
    typed = write("typed.yaml", blocks(ROOT / "docs/models.md", "yaml")[0])
    assert run(f"score -m {typed}", "walk shop") == run("score -m weather", "walk shop")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        text = (page.parent / target if target else page).read_text("utf-8")
        headings = re.findall(r"^#+ (.*)", text, re.M)
        assert not anchor or anchor in {
            re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
        }


def test_every_option_is_described():
    page = (ROOT / "docs/commands.md").read_text("utf-8")
    for name in hmmtag.list_commands(None):
        options = [each for param in hmmtag.get_command(None, name).params for each in param.opts]
        assert [each for each in options if each.startswith("--") and each not in page] == []
