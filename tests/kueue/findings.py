"""One rule's findings, in the terms that the tests of admission rules compare."""

from tests.support import check_text


def findings_of(rule, files, **arguments):
    return [finding for finding in check_text(files, **arguments).findings if finding.rule == rule]


def finding_of(rule, files, **arguments):
    (finding,) = findings_of(rule, files, **arguments)
    return finding


def underlined(place):
    """The text that a place points at, and its label."""
    return place.text[place.span.column - 1 : place.span.end_column - 1], place.label


def fixes_of(finding):
    return [fix.description for fix in finding.fixes]
