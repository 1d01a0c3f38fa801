"""The objects that belong together, and how much of the real cluster they are."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from msgspec import Struct

from qlint.core.kinds import Kind
from qlint.core.manifests import Manifest, Ref
from qlint.core.outcomes import Cause
from qlint.core.settings import Settings


class Coverage(Protocol):
    """Whether an absence from the inputs proves an absence from the cluster.

    An answer of `None` means that it does. Any other is a clause that says what is missing.
    """

    def doubt(self, ref: Ref) -> str | None:
        """Why `ref` may exist although no manifest of this cluster defines it."""

    def doubt_all(self, kind: Kind, namespace: str = "") -> str | None:
        """Why there may be more objects of a kind than the manifests show."""

    def dispute(self, kind: Kind, namespace: str = "") -> str | None:
        """Why objects of a kind that the inputs do define were left out: rivals disagree about them.

        Kueue's settings, in any form, count as its Configuration, and Volcano's as a ConfigMap.
        """


class Cluster(Struct, frozen=True, eq=False):
    name: str
    """The configured name, or the relative path of the root that stands for it."""
    manifests: Sequence[Manifest]
    """In input order. A later definition of an object replaces an earlier one."""
    settings: Settings
    coverage: Coverage
    overridden: Sequence[tuple[Manifest, Manifest]] = ()
    """Each context object that was left out, with the repository's own definition of it."""
    script_faults: Sequence[Cause] = ()
    """What the CodeFlare SDK finds wrong when it looks at this cluster, before it sends anything."""
    disputed: Mapping[Ref, str] = {}
    """What its objects name and other clusters define in different ways, with the reason for the doubt."""
