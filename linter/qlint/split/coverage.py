"""What an absence from the inputs proves."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain

from qlint.core import kinds
from qlint.core.inputs import Skipped
from qlint.core.kinds import Kind
from qlint.core.manifests import UNSET_NAMESPACE, Manifest, Ref
from qlint.core.options import RuntimeObject
from qlint.core.settings import Scope
from qlint.core.unknown import Unknown, all_of, has_placeholder, same_text, unfilled
from qlint.split.definitions import ANY, KUEUE_SETTINGS, SETTINGS
from qlint.split.places import Place, around, contains, place_of
from qlint.split.reach import Reach, is_slip
from qlint.split.references import parent_of
from qlint.split.runtime import declares


class InputCoverage:
    def __init__(
        self,
        scope: Scope,
        manifests: Sequence[Manifest],
        *,
        folders: Mapping[Manifest, Place],
        left_out: Mapping[Ref, str],
        skipped: Sequence[Skipped],
        runtime_objects: Sequence[RuntimeObject],
    ) -> None:
        self._scope = scope
        self._manifests = manifests
        self._left_out = left_out
        self._skipped = skipped
        self._runtime_objects = [declared for declared in runtime_objects if declared.spec is None]
        self._reach = Reach(manifests, folders)
        self._doubts: dict[Ref, str | None] = {}
        self._patterned: dict[Kind, list[Ref]] = {}

    def doubt(self, ref: Ref) -> str | None:
        if ref not in self._doubts:
            self._doubts[ref] = (
                self._left_out.get(ref)
                or self._made_at_run_time(ref)
                or self._placeholder_doubt(ref)
                or self._skipped_doubt(ref)
                or (None if self._proves_absent(ref) else f"{ref.title} is not in the inputs")
            )
        return self._doubts[ref]

    def doubt_all(self, kind: Kind, namespace: str = "") -> str | None:
        reason = (
            self.dispute(kind, namespace)
            or self._made_at_run_time(Ref(kind, ANY, namespace))
            or next((_unread(f"another {kind.name}", each) for each in self._skipped_with(kind)), None)
        )
        if reason or self._scope == "complete":
            return reason
        held = self._held.get(kind, {})
        if self._scope == "auto" and (namespace in held if namespace else held):
            return None
        where = f" of namespace {namespace}" if namespace not in ("", UNSET_NAMESPACE) else ""
        return f"the inputs may not hold every {kind.name}{where}"

    def dispute(self, kind: Kind, namespace: str = "") -> str | None:
        for key, reason in self._left_out.items():
            if key.kind == SETTINGS:
                is_kueue = key.name == KUEUE_SETTINGS.name
                if kind == (kinds.KUEUE_CONFIGURATION if is_kueue else kinds.CONFIG_MAP):
                    return reason
            elif key.kind == kind and namespace in ("", key.namespace):
                return reason
        return None

    @cached_property
    def _held(self) -> dict[Kind, dict[str, list[Manifest]]]:
        """By kind and namespace."""
        held: dict[Kind, dict[str, list[Manifest]]] = defaultdict(lambda: defaultdict(list))
        for manifest in self._manifests:
            held[manifest.ref.kind][manifest.ref.namespace].append(manifest)
        return held

    @cached_property
    def _cohort_sizes(self) -> dict[Ref | None, int]:
        sizes: dict[Ref | None, int] = defaultdict(int)
        for kind in (kinds.CLUSTER_QUEUE, kinds.COHORT):
            for member in self._held[kind].get("", ()):
                sizes[parent_of(member)] += 1
        return sizes

    def _proves_absent(self, ref: Ref) -> bool:
        if self._scope != "auto":
            return self._scope == "complete"
        if ref.kind == kinds.NAMESPACE:
            return False
        if ref.kind == kinds.COHORT:
            # A cohort needs no object. One member alone suggests that the others are kept elsewhere.
            return self._cohort_sizes[ref] > 1 or bool(self._held[kinds.COHORT])
        held = self._held[ref.kind].get(ref.namespace)
        return (held is not None and self._reach.covers(ref, held)) or self._is_slip(ref)

    def _is_slip(self, ref: Ref) -> bool:
        """Of any name that it could reach: in an unknown namespace too, and among those in dispute."""
        held = self._held[ref.kind]
        namespaces = set(held) if ref.namespace == UNSET_NAMESPACE else {ref.namespace, UNSET_NAMESPACE}
        named = (manifest.ref for namespace in namespaces for manifest in held.get(namespace, ()))
        disputed = (key for key in self._left_out if key.kind == ref.kind and key.namespace == ref.namespace)
        return is_slip(ref, chain(named, disputed))

    def _made_at_run_time(self, ref: Ref) -> str | None:
        if not any(declares(declared, ref) for declared in self._runtime_objects):
            return None
        subject = f"some {ref.kind.name}" if ref.name == ANY else ref.title
        return f"{subject} is made at run time, and the configuration gives no spec for it"

    def _skipped_with(self, kind: Kind) -> list[Skipped]:
        return [each for each in self._skipped if each.kinds is None or kind.name in each.kinds]

    def _skipped_doubt(self, ref: Ref) -> str | None:
        """Names the unread file that is nearest to the reference."""
        unread = [each for each in self._skipped_with(ref.kind) if not each.names or ref.name in each.names]
        if not unread:
            return None
        origin = self._reach.origin_of(ref)
        nearest = max(unread, key=lambda each: len(around((origin, place_of(each.path)))))
        # A template at the other end of the repository is no excuse for a plain slip of the keys.
        far_off = not contains(origin[:-1], place_of(nearest.path)) and not any(each.names for each in unread)
        if far_off and self._is_slip(ref):
            return None
        return _unread(ref.title, nearest)

    def _placeholder_doubt(self, ref: Ref) -> str | None:
        """A placeholder, or a missing namespace, on either side may make two names one."""
        if has_placeholder(ref.name):
            return None if self._scope == "auto" and self._is_slip(ref) else unfilled(ref.name).reason
        disputed = [key for key in self._left_out if key.kind == ref.kind]
        if has_placeholder(ref.namespace):
            others = [manifest.ref for held in self._held[ref.kind].values() for manifest in held]
        else:
            others = self._with_placeholders(ref.kind)
        for other in (*disputed, *others):
            same = all_of((same_text(ref.name, other.name), same_text(ref.namespace, other.namespace)))
            if isinstance(same, Unknown):
                return self._left_out.get(other) or _may_be(ref, other, same)
        return None

    def _with_placeholders(self, kind: Kind) -> list[Ref]:
        if kind not in self._patterned:
            refs = (manifest.ref for held in self._held[kind].values() for manifest in held)
            self._patterned[kind] = [ref for ref in refs if has_placeholder(ref.name + ref.namespace)]
        return self._patterned[kind]


def _may_be(ref: Ref, other: Ref, unknown: Unknown) -> str:
    if ref.name == other.name and ref.namespace == UNSET_NAMESPACE:
        return f"no namespace is given, so {ref.title} may be the one in {other.namespace}"
    if ref.name == other.name and other.namespace == UNSET_NAMESPACE:
        return f"{other.title} names no namespace, so it may be in {ref.namespace}"
    return f"{ref.title} may be {other.title}: {unknown.reason}"


def _unread(subject: str, skipped: Skipped) -> str:
    return f"{subject} may be in {skipped.path}, which was not read"
