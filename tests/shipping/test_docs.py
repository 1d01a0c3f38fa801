"""The manual says what the program does."""

import re

import pytest

from tests.support import ROOT, edit_file, run_cli

README = (ROOT / "README.md").read_text(encoding="utf-8")
FINDING, DIFF = re.findall(r"(?s)```text\n(.*?)```", README)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def words(text):
    """The README wraps lines as a terminal does, and a wrapped label repeats the frame's bar."""
    return " ".join(text.replace("|", " ").split())


def test_the_readmes_finding_is_real():
    assert words(FINDING) in words(run_cli("check", "examples/faulty", cwd=ROOT).out)


def test_the_readmes_diff_is_real(repository):
    edit_file(repository / "platform/vision.yaml", "nominalQuota: 8", "nominalQuota: 4")

    assert words(run_cli("diff", cwd=repository).out).endswith(words(DIFF))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
