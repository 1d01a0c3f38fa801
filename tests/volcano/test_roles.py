"""A tenant's Role for NamespaceQueues."""

import pytest

from qlint_rules.volcano._examples import manifest
from tests.volcano.builders import findings, fixes_of

RBAC = "rbac.authorization.k8s.io/v1"
BINDING = manifest(RBAC, "RoleBinding", "name: b, namespace: lab", "roleRef: {kind: Role, name: tenant}")


def role(verbs='"*"', resources="namespacequeues", group="scheduling.volcano.sh"):
    body = f"rules: [{{apiGroups: [{group}], resources: [{resources}], verbs: [{verbs}]}}]"
    return manifest(RBAC, "Role", "name: tenant, namespace: lab", body)


@pytest.mark.parametrize("text", [role(), role("get, list"), role(resources="podgroups")])
def test_a_full_or_read_only_role_is_fine(text):
    assert findings(text + BINDING) == []


def test_the_missing_verbs_are_named():
    (finding,) = findings(role("get, list, watch, create, update") + BINDING)

    assert (
        finding.message == "Role lab/tenant lets tenants change NamespaceQueues, but not patch or delete them"
    )
    assert (finding.path, fixes_of(finding)) == (("rules", 0, "verbs"), ["add patch and delete"])


def test_the_wrong_group_grants_nothing():
    (finding,) = findings(role(group="batch.volcano.sh") + BINDING)

    assert (finding.rule, finding.path) == ("volcano-role-incomplete", ("rules", 0, "apiGroups"))


def test_a_binding_in_another_namespace_does_not_count():
    (finding,) = findings(role() + BINDING.replace("namespace: lab", "namespace: web"))

    assert (finding.rule, finding.severity) == ("volcano-role-unbound", "warning")


def test_bindings_may_be_kept_elsewhere():
    assert [finding.severity for finding in findings(role(), scope="auto")] == ["note"]
    assert findings(role(), scope="partial") == []


def test_a_role_cannot_reach_cluster_queues():
    (finding,) = findings(role(resources="namespacequeues, queues") + BINDING)

    assert (finding.rule, finding.path) == ("volcano-role-reaches-queues", ("rules", 0, "resources", 1))
