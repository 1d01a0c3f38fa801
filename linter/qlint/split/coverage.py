"""What an absence from the inputs proves."""

from collections import defaultdict
from collections.abc import Sequence

from qlint.core.inputs import Skipped
from qlint.core.kinds import Kind
from qlint.core.manifests import Manifest, Ref
from qlint.core.settings import Scope
from qlint.core.unknown import Unknown, has_placeholder, same_text


class InputCoverage:
    def __init__(self, scope: Scope, manifests: Sequence[Manifest], skipped: Sequence[Skipped]) -> None:
        self._scope = scope
        self._skipped = skipped
        self._refs: dict[Kind, list[Ref]] = defaultdict(list)
        for manifest in manifests:
            self._refs[manifest.ref.kind].append(manifest.ref)

    def doubt(self, ref: Ref) -> str | None:
        for other in self._refs[ref.kind]:
            name, namespace = same_text(ref.name, other.name), same_text(ref.namespace, other.namespace)
            if name is not False and namespace is not False:
                for answer in (name, namespace):
                    if isinstance(answer, Unknown):
                        return f"{ref.title} may be {other.title}: {answer.reason}"
        if has_placeholder(ref.name):
            return f"{ref.name} has no value"
        return self.doubt_all(ref.kind, ref.namespace) and f"{ref.title} is not in the inputs"

    def doubt_all(self, kind: Kind, namespace: str = "") -> str | None:
        for skipped in self._skipped:
            if skipped.kinds is None or kind.name in skipped.kinds:
                return f"{skipped.path} was not read"
        held = any(namespace in ("", ref.namespace) for ref in self._refs[kind])
        if self._scope == "complete" or (self._scope == "auto" and held):
            return None
        return f"the inputs may not hold every {kind.name}"
