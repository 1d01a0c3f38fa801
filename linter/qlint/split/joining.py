"""Joins parts into groups by what they name, wherever that takes no choice between rivals."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from qlint.core.manifests import Ref
from qlint.split.definitions import GROUPS, QUEUES
from qlint.split.directory import Directory
from qlint.split.parts import Part
from qlint.split.places import Place

_Link = tuple[Part, Sequence[Part]]
"""A part, and the equally near parts that define something that it names."""


class _Groups:
    """A disjoint-set forest in which a group never holds two definitions of one thing."""

    def __init__(self, parts: Iterable[Part]) -> None:
        self._leader = {part: part for part in parts}
        self.contested: dict[Part, set[Ref]] = {part: set(part.contested) for part in self._leader}

    def of(self, part: Part) -> Part:
        while (leader := self._leader[part]) is not part:
            self._leader[part] = self._leader[leader]
            part = leader
        return part

    def join(self, part: Part, target: Part) -> None:
        part, target = self.of(part), self.of(target)
        if part is not target and self.contested[part].isdisjoint(self.contested[target]):
            self._leader[part] = target
            self.contested[target] |= self.contested.pop(part)

    def members(self) -> list[list[Part]]:
        groups = defaultdict(list)
        for part in self._leader:
            groups[self.of(part)].append(part)
        return list(groups.values())


def join_parts(directory: Directory) -> list[list[Part]]:
    """Each group is the home of its documents, and becomes one cluster."""
    groups = _Groups(directory.parts)
    queue_links, support_links = _links(directory)
    for part, targets in queue_links:
        if len(targets) == 1 and not part.contested and not targets[0].contested:
            groups.join(part, targets[0])
    _attach_dependants(groups, queue_links)
    _join_the_rest(groups, directory.parts, queue_links, support_links)
    return groups.members()


def _links(directory: Directory) -> tuple[list[_Link], list[_Link]]:
    """Those along which work reaches quota, and the others."""
    queue_links: list[_Link] = []
    support_links: list[_Link] = []
    for part in directory.parts:
        for ref in part.names:
            if ref in part.definitions:
                continue
            targets = directory.find(part, directory.heading_for(ref)).parts
            if targets and part not in targets:
                links = queue_links if ref.kind in QUEUES or ref.kind in GROUPS else support_links
                links.append((part, targets))
    return queue_links, support_links


def _attach_dependants(groups: _Groups, links: Sequence[_Link]) -> None:
    """A group joins the one other group that has its queues, unless a rival has the same claim."""
    targets_of: dict[Part, set[Part]] = defaultdict(set)
    torn_between: dict[Part, set[Part]] = defaultdict(set)
    for part, targets in links:
        group, others = groups.of(part), {groups.of(target) for target in targets}
        targets_of[group] |= others - {group}
        if len(others) > 1:
            torn_between[group] |= others
    claims = [(group, targets.pop()) for group, targets in targets_of.items() if len(targets) == 1]
    claimed = Counter((target, key) for group, target in claims for key in groups.contested[group])
    fair = [
        (group, target)
        for group, target in claims
        if group not in torn_between[target]
        and all(claimed[target, key] == 1 for key in groups.contested[group])
    ]
    for group, target in fair:
        groups.join(group, target)


def _join_the_rest(
    groups: _Groups, parts: Sequence[Part], queue_links: Sequence[_Link], support_links: Sequence[_Link]
) -> None:
    """What has nothing to do with any rival joins its flavors and classes, and the files beside it."""
    involved = {groups.of(part) for part in parts if part.contested}
    for part, targets in queue_links:
        if any(groups.of(target) is not groups.of(part) for target in targets):
            involved.add(groups.of(part))
    free = {part for part in parts if groups.of(part) not in involved}
    for part, targets in support_links:
        if len(targets) == 1 and part in free and targets[0] in free:
            groups.join(part, targets[0])
    first_in: dict[tuple[Place, bool], Part] = {}
    for part in parts:
        # Jobs that are torn between the same rivals stay together too.
        loose = groups.of(part) is part and not part.definitions and part not in free
        if part.is_leaf and (part in free or loose):
            groups.join(part, first_in.setdefault((part.place[:-1], loose), part))
