"""From one project's files and roots to the documents of each of its clusters."""

from collections.abc import Iterable, Mapping, Sequence

import msgspec
from msgspec import Struct

from qlint.core import limits
from qlint.core.manifests import Manifest, Ref
from qlint.relevance import concerns_queues
from qlint.split.borrowing import Borrower
from qlint.split.definitions import GENERAL_SUPPORT, QUEUES, is_support, key_of
from qlint.split.directory import Directory
from qlint.split.joining import join_parts
from qlint.split.parts import Leaves, Part, Rivalries, cut_into_parts
from qlint.split.places import Place, around, is_rendered, path_of

_LEAST_RELATIVES = 50


class Group(Struct, frozen=True):
    name: str
    members: Sequence[Manifest]
    borrowed: Sequence[Manifest] = ()
    """They are judged in another cluster, and only resolve references here."""
    left_out: Mapping[Ref, str] = {}
    foreign: frozenset[Place] = frozenset()
    """Parts of the project that are contested. What was skipped in one concerns only that one."""
    places: frozenset[Place] = frozenset()


def whole(project: Place, leaves: Leaves) -> Group:
    members = [manifest for manifests in leaves.values() for manifest in manifests]
    return Group(path_of(_only_root(leaves) or project), members)


def divide(project: Place, leaves: Leaves, rivalries: Rivalries) -> list[Group]:
    torn = rivalries.torn_folders()
    if not torn:
        return [whole(project, leaves)]
    parts = cut_into_parts(leaves, rivalries, torn)
    directory = Directory(parts)
    homes = join_parts(directory)
    # Flavors and settings on their own are no cluster: they are judged wherever they are used.
    shared = {part for home in homes if _only_support(home) for part in home}
    most_relatives = max(limits.BORROWED_QUEUES // len(homes), _LEAST_RELATIVES)
    contested = frozenset(part.place for part in parts if part.marks)
    roots = {manifest: leaf for leaf, found in leaves.items() if is_rendered(leaf) for manifest in found}
    groups: list[Group] = []
    names: set[str] = set()
    adopted: set[Manifest] = set()
    for home in sorted(homes, key=lambda home: home[0] in shared):
        members = [manifest for part in home for manifest in part.manifests]
        if home[0] in shared and adopted.issuperset(members):
            continue
        borrower = Borrower(home, directory, most_relatives)
        borrower.complete()
        if not _has_to_do_with_queues(members, borrower.borrowed):
            continue
        name = _name(home, roots, names)
        names.add(name)
        members += [manifest for manifest, part in borrower.borrowed.items() if part in shared]
        adopted.update(members)
        borrowed = [manifest for manifest, part in borrower.borrowed.items() if part not in shared]
        places = frozenset(part.place for part in (*home, *borrower.borrowed.values()))
        groups.append(Group(name, members, borrowed, borrower.doubts, contested, places))
    if len(groups) == 1:
        return [Group(whole(project, leaves).name, groups[0].members, groups[0].borrowed, groups[0].left_out)]
    return groups


def _only_support(home: Sequence[Part]) -> bool:
    """An installation also has Services and the like, but nothing that names a queue."""
    if any(part.kinds & QUEUES or any(ref.kind in QUEUES for ref in part.names) for part in home):
        return False
    return any(is_support(manifest) for part in home for manifest in part.manifests)


def _has_to_do_with_queues(members: Sequence[Manifest], borrowed: Iterable[Manifest]) -> bool:
    """Namespaces and Deployments are read for the sake of queues, and make no cluster without them."""
    has_workloads = any(key_of(each) is None for each in members)
    keys = map(key_of, (*members, *(borrowed if has_workloads else ())))
    if any(key and key.kind not in GENERAL_SUPPORT for key in keys):
        return True
    return any(concerns_queues(msgspec.json.encode(each.data)) for each in members)


def _only_root(leaves: Leaves) -> Place | None:
    """The root that has all the queues, if there is one."""
    with_queues = [leaf for leaf, found in leaves.items() if any(m.ref.kind in QUEUES for m in found)]
    return with_queues[0] if len(with_queues) == 1 and is_rendered(with_queues[0]) else None


def _name(home: Sequence[Part], roots: Mapping[Manifest, Place], taken: set[str]) -> str:
    """The path of what sets it apart, so that a new job does not rename a cluster."""
    anchors = (
        [part for part in home if part.contested and part.has_queues]
        or [part for part in home if part.has_queues]
        or home
    )
    queue_roots = {roots.get(m) for part in anchors for m in part.manifests if m.ref.kind in QUEUES}
    root = queue_roots.pop() if len(queue_roots) == 1 else None
    name = path_of(root or around(part.place for part in anchors))
    for other in (name, *(path_of(part.place) for part in home)):
        if other not in taken:
            return other
    return f"{name} ({len(taken)})"
