"""The Kueue that a cluster runs: its release, its feature gates and its Configuration."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from qlint.core.cluster import Cluster
from qlint.core.errors import QlintError
from qlint.core.kinds import KUEUE_CONFIGURATION, Kind
from qlint.core.settings import Settings
from qlint.kueue.configuration import Configuration
from qlint.kueue.discovery import Discovery
from qlint.kueue.openshift import (
    OpenShiftAI,
    PlatformCoverage,
    kueue_of_operator,
    operator_configuration,
    read_openshift_ai,
)
from qlint_schemas.releases.kueue import NEWEST, Release, Version, parse_version, release, releases
from qlint_schemas.releases.openshift import KUEUE_OF_OPERATOR

_NO_CONFIGURATION = "Kueue's Configuration is not in the inputs"


class Installation(Struct, frozen=True, kw_only=True):
    release: Release
    release_source: str | None
    """Where the release was read, in words. `None` if it is assumed."""
    other_releases: tuple[Release, ...] = ()
    """Those that the cluster may run instead, newest first."""
    configuration: Configuration
    dispute: str | None = None
    """Set where the inputs have rival settings, so that none of them counts."""
    gate_settings: Mapping[str, bool] = {}
    openshift: bool = False
    operator_version: str | None = None
    openshift_ai: OpenShiftAI | None = None

    def gate(self, name: str) -> bool:
        return self.gate_settings.get(name, name in self.release.gates)

    def lists(self, framework: str) -> bool:
        """Whether that integration is switched on by name."""
        listed = self.configuration.frameworks
        return framework in (self.release.default_frameworks if listed is None else listed)

    def lists_external(self, kind: Kind) -> bool:
        """Whether another controller queues that kind. Red Hat's operator names it by its plural."""
        external = self.configuration.external_kinds
        return bool(external) and (kind in external or Kind(kind.group, f"{kind.name.lower()}s") in external)

    @property
    def selector_binds_all(self) -> bool:
        """Whether the managed namespaces also limit the jobs that have a queue label."""
        return self.openshift or self.gate("ManagedJobsNamespaceSelectorAlwaysRespected")

    @property
    def ignores_undeclared(self) -> bool:
        """Whether a request passes where its ClusterQueue does not cover the resource."""
        return self.configuration.quota_check_strategy == "IgnoreUndeclared" and (
            self.gate("QuotaCheckStrategy")
        )

    @property
    def assumptions(self) -> tuple[str, ...]:
        platform = " on OpenShift AI" if self.openshift_ai else " on OpenShift" if self.openshift else ""
        settings = "the settings in the inputs" if self.configuration.source else "its default settings"
        return (f"Kueue {self.release} ({self.release_source or 'assumed'}){platform} with {settings}",)

    def with_platform_objects(self, cluster: Cluster) -> Cluster:
        """The cluster, in which the queues that the platform creates are no longer known to be absent."""
        if self.openshift_ai is None:
            return cluster
        return replace(cluster, coverage=PlatformCoverage(cluster.coverage, self.openshift_ai))


def read_installation(cluster: Cluster) -> Installation:
    settings, found = cluster.settings, Discovery(cluster.manifests)
    operator_version = _checked_operator(settings.operator_version) or found.operator_version
    ai = read_openshift_ai(found.data_science_cluster, settings)
    signs = bool(ai or found.operator or operator_version)
    openshift = signs if settings.platform is None else settings.platform == "openshift"
    configuration = found.configuration or Configuration()
    if openshift and (found.operator or not found.configuration):
        configuration = operator_configuration(found.operator, ai)
    dispute = None if configuration.source else cluster.coverage.dispute(KUEUE_CONFIGURATION)
    if configuration.source is None and settings.scope != "complete":
        configuration = replace(configuration, doubt=dispute or _NO_CONFIGURATION)
    version, source = _version(settings, found, operator_version, openshift)
    certain = source is not None or settings.scope == "complete"
    return Installation(
        release=release(version),
        release_source=source,
        other_releases=() if certain else _other_releases(version, found, openshift),
        configuration=configuration,
        dispute=dispute,
        gate_settings={**configuration.gates, **found.gates},
        openshift=openshift,
        operator_version=operator_version,
        openshift_ai=ai if openshift else None,
    )


def _checked_operator(asked: str | None) -> str | None:
    if asked is not None and kueue_of_operator(asked) is None:
        known = ", ".join(KUEUE_OF_OPERATOR)
        raise QlintError(f"{asked!r} is no known version of the Kueue operator; use one of {known}")
    return asked


def _version(
    settings: Settings, found: Discovery, operator_version: str | None, openshift: bool
) -> tuple[Version, str | None]:
    if settings.kueue_version is not None:
        return _supported(settings.kueue_version), "as asked"
    if openshift and operator_version and (of_operator := kueue_of_operator(operator_version)):
        return _supported(of_operator), f"from operator {operator_version}"
    if found.version:
        return found.version
    # An operator that the table lacks is a newer one.
    newest_known = openshift and operator_version is None
    return _supported(KUEUE_OF_OPERATOR[max(KUEUE_OF_OPERATOR)]) if newest_known else NEWEST, None


def _supported(text: str) -> Version:
    if version := parse_version(text):
        return version
    known = releases()
    raise QlintError(f"{text!r} is no supported Kueue version; use {known[-1]} to {known[0]}")


def _other_releases(assumed: Version, found: Discovery, openshift: bool) -> tuple[Release, ...]:
    """Those that serve every API version in the inputs, or all of them if none does."""
    others = [other for other in releases() if other.version != assumed]
    if openshift:
        others = [other for other in others if str(other) in KUEUE_OF_OPERATOR.values()]
    serving = [
        other
        for other in others
        if all(version in other.served_versions(kind) for kind, version in found.api_versions)
    ]
    return tuple(serving or others)
