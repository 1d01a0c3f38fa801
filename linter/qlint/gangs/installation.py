"""The Kubernetes that a cluster runs: its release and its feature gates."""

import re
from collections.abc import Mapping

from msgspec import Struct

from qlint.core.cluster import Cluster
from qlint.core.errors import QlintError
from qlint_schemas.releases.kubernetes import ASSUMED_ON, RELEASES, Feature, Release


class Installation(Struct, frozen=True, kw_only=True):
    release: Release
    stated: bool
    """The user named the release."""
    complete: bool
    gate_settings: Mapping[str, bool]

    @property
    def doubt(self) -> str | None:
        """Why what only another release takes may pass all the same."""
        if self.stated or self.complete:
            return None
        return f"Kubernetes {self.release.name} is only assumed; --kubernetes-version names the release"

    def closed_gate(self, feature: Feature) -> str | None:
        """The first gate that keeps a feature of this release off."""
        gates = self.release.gates.get(feature, ())
        return next((gate for gate in gates if not self.gate_settings.get(gate, gate in ASSUMED_ON)), None)

    def has(self, feature: Feature) -> bool:
        return feature in self.release.gates and not self.closed_gate(feature)

    @property
    def assumption(self) -> str:
        gates = dict.fromkeys(gate for gates in self.release.gates.values() for gate in gates)
        on = [gate for gate in gates if self.gate_settings.get(gate, gate in ASSUMED_ON)]
        source = "as asked" if self.stated else "assumed"
        return f"Kubernetes {self.release.name} ({source}) with {', '.join(on) or 'no gate for gangs'} on"


def read_installation(cluster: Cluster) -> Installation:
    settings = cluster.settings
    stated = settings.kubernetes_version
    return Installation(
        release=RELEASES[-1] if stated is None else _release(stated),
        stated=stated is not None,
        complete=settings.scope == "complete",
        gate_settings=settings.kubernetes_gates,
    )


def _release(text: str) -> Release:
    found = re.fullmatch(r"v?(\d+\.\d+)(\.\d+([-+].*)?)?", text)
    for release in RELEASES:
        if found and found[1] == release.name:
            return release
    raise QlintError(
        f"{text!r} is no supported Kubernetes version; use {RELEASES[0].name} to {RELEASES[-1].name}"
    )
