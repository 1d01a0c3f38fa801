"""The side of Kubernetes' own gangs in an explanation."""

from collections.abc import Iterator

from qlint.analysis import Analysis
from qlint.core.manifests import Manifest, Ref
from qlint.core.wording import counted
from qlint.formats.tables import Row, Table
from qlint.views.amounts import count_text
from qlint.views.explain.section import Section

_DEEPEST_INDENT = 8


def sections(manifest: Manifest, analysis: Analysis) -> Iterator[Section]:
    solution = analysis.gangs
    joined = [
        ref
        for ref, supplies in solution.supplies.items()
        if any(each.member.manifest is manifest for each in supplies)
    ]
    for ref in (manifest.ref, *joined):
        if ref in solution.standings:
            known = [each for each in (ref, *analysis.graph.ancestors(ref)) if each in solution.standings]
            yield Section(
                "Gang", Table(("", "has", "needs", ""), list(_rows(known[-1], analysis)), numbers=(1, 2))
            )


def _rows(root: Ref, analysis: Analysis) -> Iterator[Row]:
    solution = analysis.gangs
    pending, seen = [(root, 0)], {root}
    while pending:
        ref, depth = pending.pop()
        standing, indent = solution.standings[ref], "  " * min(depth, _DEEPEST_INDENT)
        group = standing.group
        has = counted(standing.present, "group" if group.is_composite else "Pod")
        state = {"admitted": "whole", "unknown": "unknown"}.get(standing.status.state, "short")
        yield indent + group.title, has, count_text(group.needed), state
        for supply in solution.supplies.get(ref, ()):
            yield f"{indent}  {supply.member.manifest.ref.title}", counted(supply.pods, "Pod"), "", ""
        children = [child.ref for child in solution.model.children.get(ref, ()) if child.ref not in seen]
        seen.update(children)
        pending += [(child, depth + 1) for child in reversed(children) if child in solution.standings]
