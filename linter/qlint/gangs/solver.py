"""The verdict on each Pod of a gang: its group and every ancestor must be ready, and the tree must agree."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from msgspec import Struct

from qlint.core import kinds
from qlint.core.manifests import Manifest, Ref
from qlint.core.outcomes import Cause, Ceiling, Outcome
from qlint.core.unknown import has_placeholder
from qlint.gangs.agreement import Agreement, rank_camps
from qlint.gangs.causes import OtherScheduler, ParentCycle, PodsDisagree, TemplateMissing
from qlint.gangs.groups import Group
from qlint.gangs.members import Member
from qlint.gangs.model import Model
from qlint.gangs.readiness import Readiness, Standing
from qlint.gangs.references import References
from qlint.gangs.status import CLEAR, Status, stopped_by, worst_of
from qlint.gangs.supply import Supply, supply_of
from qlint.gangs.validation import PARENT
from qlint.graph import Graph
from qlint.kube.nodes import Node, parse_node
from qlint.kube.pods import DEFAULT_SCHEDULER
from qlint.kube.priorities import PriorityClasses

_VOLCANO = "volcano"
_OTHER_SCHEDULER = "its own scheduler decides what becomes of it"


class Solution(Struct, frozen=True, kw_only=True):
    model: Model
    outcomes: Sequence[Outcome] = ()
    standings: Mapping[Ref, Standing] = {}
    """Each group that exists, with what it has and needs. `model.children` leads down a tree."""
    supplies: Mapping[Ref, Sequence[Supply]] = {}
    """By the group that they name."""
    timeline: None = None

    @property
    def assumptions(self) -> Sequence[str]:
        refused = any(manifest.ref.kind in kinds.GANG_KINDS for manifest in self.model.store.refusals)
        return [self.model.installation.assumption] if self.outcomes or refused else []

    def ceilings(self) -> Iterable[Ceiling]:
        return ()


def solve(model: Model, graph: Graph, queued: Mapping[Manifest, Outcome]) -> Solution:
    """`queued` has Kueue's outcomes: it lets a job start before the scheduler sees the gang."""
    return _Solver(model, graph, queued).solve()


class _Solver:
    def __init__(self, model: Model, graph: Graph, queued: Mapping[Manifest, Outcome]) -> None:
        self._model = model
        self._graph = graph
        self._store = store = model.store
        classes = PriorityClasses(store.of_kind(kinds.PRIORITY_CLASS))
        self._readiness = Readiness(model)
        self._agreement = Agreement(model, classes)
        self._references = References(store, model.installation)
        self._supplies = {
            ref: [supply_of(member, model.groups.get(ref), store, classes, queued) for member in members]
            for ref, members in model.members.items()
        }
        self._standings: dict[Ref, Standing] = {}
        self._statuses: dict[Manifest, list[Status]] = defaultdict(list)
        self._remarks: dict[Manifest, list[Cause]] = defaultdict(list)

    def solve(self) -> Solution:
        model = self._model
        for cause in model.ignored:
            self._remarks[cause.subject].append(cause)
        for group in model.groups.values():
            self._remarks[group.manifest] += self._references.remarks(group)
        for group in model.groups.values():
            if group.parent is None:
                self._judge_tree(self._tree([group]))
            elif group.parent not in model.groups:
                missing = self._references.missing(group.manifest, ("spec", PARENT), group.parent)
                self._remarks[group.manifest] += missing.causes
                self._judge_cut_off(self._tree([group]), missing)
        for group in model.groups.values():
            if group.ref not in self._standings:
                self._judge_ring(group)
        for ref, supplies in self._supplies.items():
            for supply in supplies if ref not in model.groups else ():
                self._record(supply, self._references.group_missing(supply.member))
        outcomes = list(self._outcomes())
        return Solution(model=model, outcomes=outcomes, standings=self._standings, supplies=self._supplies)

    def _tree(self, tops: Sequence[Group]) -> list[Group]:
        """Level by level, with the groups that exist."""
        tree, seen = list(tops), set(tops)
        for group in tree:
            children = self._model.children.get(group.ref, ())
            tree += [child for child in children if self._model.exists(child) and child not in seen]
        return tree

    def _supplies_of(self, ref: Ref) -> Sequence[Supply]:
        return self._supplies.get(ref, ())

    def _judge_ring(self, group: Group) -> None:
        ring = tuple(self._model.groups[ref] for ref in self._graph.ring_above(group.ref) or ())
        cycle = stopped_by(ParentCycle(subject=ring[0].manifest, path=("spec", PARENT), ring=ring))
        self._standings |= {member.ref: Standing(member, 0, cycle) for member in ring}
        below = self._tree(ring)[len(ring) :]
        self._remarks[ring[0].manifest] += cycle.causes
        self._judge_cut_off(below, cycle)

    def _judge_cut_off(self, groups: Sequence[Group], fault: Status) -> None:
        standings = self._readiness.weigh(groups, self._supplies_of)
        self._standings |= standings
        for group in groups:
            for supply in self._supplies_of(group.ref):
                self._record(supply, fault, standings[group.ref].status)

    def _judge_tree(self, tree: Sequence[Group]) -> None:
        root = tree[0]
        standings = self._readiness.weigh(tree, self._supplies_of)
        self._standings |= standings
        supplies = [supply for group in tree for supply in self._supplies_of(group.ref)]
        live = [supply.member for supply in supplies if supply.own is CLEAR and supply.member.pods != 0]
        too_deep = self._agreement.too_deep(tree)
        questions = [too_deep] if too_deep else list(self._agreement.open_questions(tree))
        for cause in (cause for question in questions for cause in question.causes):
            self._remarks[cause.subject].append(cause)
        shared = worst_of([*self._agreement.priorities(root, live), *questions])
        room = {} if too_deep else self._placement(tree, standings)
        along = _along_paths(
            tree, {ref: worst_of((each.status, room.get(ref, CLEAR))) for ref, each in standings.items()}
        )
        doubts = _along_paths(tree, {group.ref: self._existence(group) for group in tree})
        split = self._by_scheduler(tree, live)
        for supply in supplies:
            member = supply.member
            self._record(supply, along[member.group], shared, doubts[member.group], split.get(member, CLEAR))

    def _existence(self, group: Group) -> Status:
        """A group is in the store although the API server may refuse it."""
        if refusals := self._store.refusals.get(group.manifest):
            return stopped_by(*refusals)
        for remark in self._remarks.get(group.manifest, ()):
            if isinstance(remark, TemplateMissing) and remark.may_be_refused:
                return Status("unknown", (remark,), f"{group.title} may be refused for its missing template")
        return CLEAR

    def _by_scheduler(self, tree: Sequence[Group], live: Sequence[Member]) -> dict[Member, Status]:
        """One process refuses a mixed tree. If the names belong to two, each sees only its own Pods."""
        camps: dict[str, list[Member]] = defaultdict(list)
        for member in live:
            camps[member.scheduler].append(member)
        if len(camps) < 2:
            return {}
        if placeholder := next(filter(has_placeholder, camps), None):
            return dict.fromkeys(live, Status("unknown", reason=f"{placeholder} has no value"))
        standings = self._readiness.weigh(
            tree,
            lambda ref: [
                each for each in self._supplies_of(ref) if each.member.scheduler == DEFAULT_SCHEDULER
            ],
        )
        alone = _along_paths(tree, {ref: standing.status for ref, standing in standings.items()})
        stuck = {each for each in camps.get(DEFAULT_SCHEDULER, ()) if alone[each.group].state == "blocked"}
        ranked = rank_camps(camps)
        odd = ranked[-1][1][0]
        cause = PodsDisagree(
            subject=odd.manifest,
            path=(*odd.spec_path, "schedulerName"),
            root=tree[0],
            field="schedulerName",
            camps=ranked,
            doubt=None
            if stuck
            else "the rest may run without these Pods, if their scheduler is another process",
        )
        unsure = Status("unknown", (cause,), cause.doubt or _OTHER_SCHEDULER)
        return {member: Status("blocked", (cause,)) if member in stuck else unsure for member in live}

    @cached_property
    def _nodes(self) -> tuple[Node, ...] | None:
        """`None` where the inputs do not hold them."""
        manifests = self._store.of_kind(kinds.NODE)
        if not manifests or self._store.doubt_all(kinds.NODE):
            return None
        return tuple(
            node for node in map(parse_node, manifests) if node.ready is not False and not node.cordoned
        )

    def _placement(self, tree: Sequence[Group], standings: Mapping[Ref, Standing]) -> Mapping[Ref, Status]:
        keys = [group.topology_key for group in tree if group.topology_key]
        if not keys or not standings[tree[0].ref].ready or self._nodes is None:
            return {}
        if placeholder := next(filter(has_placeholder, keys), None):
            return {tree[0].ref: Status("unknown", reason=f"{placeholder} has no value")}
        from qlint.gangs.placement import Placement

        return Placement(self._model, standings, self._supplies, self._nodes).statuses(tree[0])

    def _record(self, supply: Supply, *statuses: Status) -> None:
        member = supply.member
        if not self._store.get(member.manifest.ref):
            return
        if member.scheduler == _VOLCANO:
            ignored = OtherScheduler(subject=member.manifest, path=member.group_path, member=member)
            self._remarks[member.manifest].append(ignored)
        else:
            self._statuses[member.manifest] += (supply.own, *statuses)

    def _outcomes(self) -> Iterator[Outcome]:
        for manifest, statuses in self._statuses.items():
            status = worst_of(statuses)
            causes = (*status.causes, *self._remarks.pop(manifest, ()))
            yield Outcome(manifest, status.state, causes, status.reason)
        for kind in kinds.GANG_KINDS:
            for manifest in self._store.of_kind(kind):
                group = self._model.groups.get(manifest.ref)
                reason = self._existence(group).reason if group else None
                causes = tuple(self._remarks.pop(manifest, ()))
                yield Outcome(manifest, "unknown" if reason else "accepted", causes, reason)
        for manifest, remarks in self._remarks.items():
            yield Outcome(manifest, "unmanaged", tuple(remarks))


def _along_paths(tree: Sequence[Group], own: Mapping[Ref, Status]) -> dict[Ref, Status]:
    """For each group, the worst from itself up to the root. What is nearest and certain hides the rest."""
    along: dict[Ref, Status] = {}
    for group in tree:
        status = own[group.ref]
        above = along[group.parent] if group.parent else CLEAR
        along[group.ref] = status if status.state == "blocked" else worst_of((status, above))
    return along
