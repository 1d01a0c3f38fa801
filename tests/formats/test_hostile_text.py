"""Manifest text stays text."""

import json
import re
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from qlint.core.documents import Span
from qlint.core.inputs import Skipped
from qlint.formats import FORMATS, render
from qlint.formats.terminal import Style
from qlint.report.findings import Place
from tests.formats.reports import finding, report

HOSTILE = "\x1b[2J\x00\r\n::error::x ##[error] ``` | <img src=x> [a](b) **b** {0} \u202e \ud800 ]]>"


def hostile_report():
    place = Place(
        Span(f"{HOSTILE}.yaml".replace("\x00", "").replace("\ud800", ""), 1, 1, 1, 2), HOSTILE, HOSTILE
    )
    fields = {
        "message": HOSTILE,
        "place": place,
        "related": (place,),
        "notes": (HOSTILE,),
        "affects": (HOSTILE,),
    }
    return report(finding(**fields), finding(**fields, severity="note"), skipped=(Skipped(HOSTILE, HOSTILE),))


@pytest.mark.parametrize("width", [None, 30])
@pytest.mark.parametrize("name", FORMATS)
def test_no_control_character_or_workflow_command_gets_through(name, width):
    text = render(hostile_report(), name, Style(width=width))

    assert not re.search("[\x00-\x09\x0b-\x1f\u202e\ud800]", text)
    if name not in ("json", "gitlab"):
        assert "##[" not in text
    commands = re.findall(r"(?m)^ *::(?!: )(\w*)", text)
    assert commands == (["error", "notice"] if name == "github" else [])


def test_markdown_makes_no_markup_of_it():
    html = MarkdownIt().enable("table").render(render(hostile_report(), "markdown", Style()))

    assert set(re.findall(r"<(\w+)", html)) <= {"h2", "p", "strong", "pre", "code", "ul", "li"}
    assert html.count("<pre>") == 1
    assert "<strong>b" not in html


def test_junit_stays_well_formed():
    suites = ElementTree.fromstring(render(hostile_report(), "junit", Style()))

    assert "<img src=x>" in suites.find("testsuite/testcase/failure").get("message")


def test_sarif_makes_no_link_or_placeholder_of_it():
    result = json.loads(render(hostile_report(), "sarif", Style()))["runs"][0]["results"][0]

    assert r"\[a\](b) **b** {{0}}" in result["message"]["text"]
