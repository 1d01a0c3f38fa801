"""Every rule's own examples."""

import re

import pytest

from qlint.rules.catalogue import load_catalogue
from tests.support import check_text, diff_text


def needs(rule):
    files = rule.failing if not isinstance(rule.failing, str) else {}
    programs = {"kustomization.yaml": "kustomize", "Chart.yaml": "helm"}
    return [pytest.mark.program(program) for name, program in programs.items() if name in " ".join(files)]


def findings_on(example, rule):
    if rule.reads == "change":
        return diff_text(example["before.yaml"], example["after.yaml"]).run.report.findings
    return check_text(example, scope=rule.example_scope).findings


RULES = [pytest.param(rule, id=name, marks=needs(rule)) for name, rule in load_catalogue().rules.items()]


def test_all_rules_load():
    assert load_catalogue().failures == ()


@pytest.mark.parametrize("rule", RULES)
def test_the_failing_example_is_reported(rule):
    findings = findings_on(rule.failing, rule)

    assert rule.name in [finding.rule for finding in findings]
    assert {finding.rule for finding in findings if finding.severity == "error"} <= {rule.name}


@pytest.mark.parametrize("rule", RULES)
def test_the_passing_example_is_not(rule):
    findings = findings_on(rule.passing, rule)

    assert [each.message for each in findings if each.rule == rule.name or each.severity == "error"] == []


@pytest.mark.parametrize("rule", RULES)
def test_the_rule_is_described(rule):
    assert re.fullmatch(r"[a-z]+(-[a-z]+)*", rule.name)
    assert rule.summary.endswith(".")
    assert rule.why.strip()
