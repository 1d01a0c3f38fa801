"""Output formats. Each module named here has `render(report, style) -> str`."""

from importlib import import_module

from qlint.formats.terminal import Style
from qlint.report.report import Report

FORMATS = ("text", "concise", "json", "sarif", "github", "gitlab", "junit", "markdown")


def render(report: Report, name: str, style: Style) -> str:
    text: str = import_module(f"{__name__}.{name}").render(report, style)
    return text
