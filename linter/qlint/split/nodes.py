"""Tells a cluster's Nodes from fixtures. One Node switches on every check against Nodes."""

from collections.abc import Collection

from qlint.core import kinds
from qlint.core.fields import labels_at
from qlint.core.manifests import Manifest
from qlint.split.definitions import GROUPS, QUEUES
from qlint.split.parts import Leaves
from qlint.split.places import Place, words_of

_FIXTURE_WORDS = frozenset({"e2e", "fixture", "fixtures", "mock", "mocks", "test", "testdata", "tests"})
_NEIGHBOURS = QUEUES | GROUPS | {kinds.RESOURCE_FLAVOR, kinds.TOPOLOGY, kinds.VOLCANO_JOB}


def without_stray_nodes(leaves: Leaves, given: Collection[Place]) -> Leaves:
    """Nodes count beside the queues, where a flavor selects them, or where the user gave their path."""
    nodes = [(leaf, node) for leaf, found in leaves.items() for node in found if node.ref.kind == kinds.NODE]
    if not nodes:
        return leaves
    folders = {leaf[:-1] for leaf, found in leaves.items() if any(m.ref.kind in _NEIGHBOURS for m in found)}
    flavors = [m for found in leaves.values() for m in found if m.ref.kind == kinds.RESOURCE_FLAVOR]
    selectors = [labels for flavor in flavors if (labels := labels_at(flavor.spec, "nodeLabels"))]
    for leaf, node in nodes:
        folder = leaf[:-1]
        if folder in folders:
            continue
        named = leaf in given or (len(given) > 1 and folder in given)
        if named or (words_of(leaf).isdisjoint(_FIXTURE_WORDS) and _is_selected(node, selectors)):
            folders.add(folder)
    kept = {
        leaf: [m for m in found if m.ref.kind != kinds.NODE or leaf[:-1] in folders]
        for leaf, found in leaves.items()
    }
    return {leaf: found for leaf, found in kept.items() if found}


def _is_selected(node: Manifest, selectors: list[dict[str, str]]) -> bool:
    labels = node.labels.items()
    return any(selector.items() <= labels for selector in selectors)
