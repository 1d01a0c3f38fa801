"""Whether each group of a tree has what it needs: Pods for a PodGroup, ready children for a composite."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

from msgspec import Struct

from qlint.core import kinds
from qlint.core.manifests import Ref
from qlint.core.unknown import Unknown, all_of, same_text
from qlint.gangs.causes import Suspended, TooFewGroups, TooFewPods
from qlint.gangs.groups import Group
from qlint.gangs.model import Model
from qlint.gangs.status import CLEAR, Status, stopped_by, worst_of
from qlint.gangs.supply import Supply


class Standing(Struct, frozen=True):
    """One group by itself, whatever its ancestors lack."""

    group: Group
    present: int
    """Pods that reach the scheduler, or ready children, against `group.needed`."""
    status: Status

    @property
    def ready(self) -> bool:
        return self.status.state == "admitted"


Share = tuple[int | None, Status]
"""What may yet be added to a group (`None` is any number), and what keeps it back."""


class Readiness:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._store = model.store

    def weigh(
        self, tree: Sequence[Group], supplies: Callable[[Ref], Sequence[Supply]]
    ) -> dict[Ref, Standing]:
        """`tree` has each parent before its children."""
        standings: dict[Ref, Standing] = {}
        for group in reversed(tree):
            if group.is_composite:
                standings[group.ref] = self._composite(group, standings)
            else:
                standings[group.ref] = self._leaf(group, supplies(group.ref))
        return standings

    def _leaf(self, group: Group, supplies: Sequence[Supply]) -> Standing:
        present = sum(supply.pods for supply in supplies)
        shares = [(_withheld(supply), supply.withheld) for supply in supplies if supply.withheld is not CLEAR]
        if (status := _reach(group, present, shares)) is not None:
            return Standing(group, present, status)
        members = tuple(supply.member for supply in supplies)
        written = present + sum(amount or 0 for amount, _ in shares)
        if members and not written and group.parent is None:
            idle = members[0]
            return Standing(group, 0, stopped_by(Suspended(subject=idle.manifest, path=idle.pods_path)))
        doubts = [member.more_to_come for member in members]
        doubts += [self._store.doubt_all(each.manifest.ref.kind, group.ref.namespace) for each in members]
        if not members and not self._model.installation.complete:
            doubts.append("its Pods may be made elsewhere")
        cause = TooFewPods(
            subject=group.manifest,
            path=group.needed_path,
            group=group,
            present=written,
            members=members,
            doubt=next(filter(None, doubts), None) or self._stray_doubt(group),
        )
        return Standing(group, present, stopped_by(cause))

    def _composite(self, group: Group, standings: Mapping[Ref, Standing]) -> Standing:
        children = tuple(self._model.children.get(group.ref, ()))
        statuses = [
            standings[child.ref].status if self._model.exists(child) else self._absence(child)
            for child in children
        ]
        present = sum(status.state == "admitted" for status in statuses)
        status = _reach(group, present, [(1, status) for status in statuses if status.state != "admitted"])
        if status is None:
            doubt = self._store.doubt_all(
                children[0].ref.kind if children else kinds.POD_GROUP, group.ref.namespace
            )
            cause = TooFewGroups(
                subject=group.manifest,
                path=group.needed_path,
                group=group,
                children=children,
                doubt=doubt or self._stray_doubt(group),
            )
            status = stopped_by(cause)
        return Standing(group, present, status)

    def _absence(self, group: Group) -> Status:
        refusals = self._store.refusals_of(group.ref)
        if refusals and group.manifest not in self._store.unsettled:
            return stopped_by(*refusals)
        return Status("unknown", reason=self._store.doubt(group.ref))

    @cached_property
    def _strays(self) -> list[Ref]:
        """References to no known group that may yet mean one, as through a placeholder."""
        model = self._model
        dangling = (ref for ref in (*model.members, *model.children) if ref not in model.groups)
        return [ref for ref in dangling if self._store.doubt(ref)]

    def _stray_doubt(self, group: Group) -> str | None:
        for ref in self._strays:
            if ref.kind == group.ref.kind:
                same = all_of(
                    (same_text(ref.name, group.ref.name), same_text(ref.namespace, group.ref.namespace))
                )
                if isinstance(same, Unknown):
                    return f"what names {ref.title} may join it too: {same.reason}"
        return None


def _withheld(supply: Supply) -> int | None:
    pods = supply.member.pods
    return None if isinstance(pods, Unknown) else pods - supply.pods


def _reach(group: Group, present: int, shares: Sequence[Share]) -> Status | None:
    """How the group gets to its minimum. `None` if all that is declared would not be enough."""
    if isinstance(group.needed, Unknown):
        return Status("unknown", reason=group.needed.reason)
    lacking = max(group.needed, 1) - present
    if lacking <= 0:
        return CLEAR
    for states in (("waiting",), ("waiting", "unknown"), ("waiting", "unknown", "blocked")):
        within = [share for share in shares if share[1].state in states]
        if _enough((amount for amount, _ in within), lacking):
            return worst_of(status for _, status in within)
    return None


def _enough(amounts: Iterable[int | None], lacking: int) -> bool:
    return sum(lacking if amount is None else amount for amount in amounts) >= lacking
