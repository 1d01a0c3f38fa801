"""The queues that a reference could have meant."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

from qlint.core.manifests import Ref
from qlint.core.nearest import is_misspelling, nearest
from qlint.core.outcomes import Cause
from qlint.core.unknown import has_placeholder
from qlint.plugin import Analysis, Proposal, SetValue
from qlint.volcano.names import DEFAULT, ROOT


class Directory:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis

    @cached_property
    def _by_namespace(self) -> dict[str, list[Ref]]:
        found: dict[str, list[Ref]] = defaultdict(list)
        for ref in dict.fromkeys((DEFAULT, *self._analysis.volcano.model.queues)):
            if ref != ROOT:
                found[ref.namespace].append(ref)
        return found

    def within_reach(self, namespace: str) -> list[Ref]:
        return self._by_namespace[""] + (self._by_namespace[namespace] if namespace else [])

    def parents_for(self, child: Ref) -> list[Ref]:
        return [ref for ref in self.within_reach(child.namespace) if ref != child]

    def correction(
        self, cause: Cause, missing: Ref, choices: Sequence[Ref], spell: Callable[[Ref], str]
    ) -> tuple[str | None, list[Proposal]]:
        """The same name in the other scope, or else the nearest. In doubt, only a plain slip counts."""
        written = missing.name.rpartition("/")[2]
        if has_placeholder(written):
            return None, []
        names = [ref.name for ref in choices]
        name = written if written in names else nearest(written, names)
        slip = name is not None and (name == written or is_misspelling(written, name, names))
        if name is None or (cause.doubt and not slip):
            return None, []
        meant = spell(
            min((ref for ref in choices if ref.name == name), key=lambda ref: ref.kind != missing.kind)
        )
        return meant, [
            Proposal(f"use {meant}", (SetValue(cause.subject, cause.path, meant),), slip and not cause.doubt)
        ]
