"""What the user says about one cluster. `None` leaves a setting to the inputs, or else to its default."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from qlint.core.manifests import UNSET_NAMESPACE

Scope = Literal["auto", "partial", "complete"]
Platform = Literal["kubernetes", "openshift"]
VolcanoPlugin = Literal["hierarchical-capacity", "capacity", "proportion", "none"]


class Settings(Struct, frozen=True, kw_only=True):
    scope: Scope = "auto"
    namespace: str | None = None
    kueue_version: str | None = None
    kubernetes_version: str | None = None
    kubernetes_gates: Mapping[str, bool] = {}
    platform: Platform | None = None
    operator_version: str | None = None
    """Of the Red Hat build of Kueue."""
    openshift_ai_version: str | None = None
    volcano_queue_depth: int | None = None
    volcano_namespace_queue_depth: int | None = None
    volcano_namespace_queues: bool | None = None
    """The NamespaceQueue feature gate."""
    volcano_plugin: VolcanoPlugin | None = None

    @property
    def fallback_namespace(self) -> str:
        """Where an object that names no namespace goes."""
        return self.namespace or ("default" if self.scope == "complete" else UNSET_NAMESPACE)
