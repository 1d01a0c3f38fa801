"""Settings that never reach Kueue, or that stop it from starting."""

from collections.abc import Iterator
from functools import partial

from qlint.core import kinds
from qlint.core.documents import KeyPath
from qlint.core.fields import map_at
from qlint.core.nearest import is_misspelling, nearest
from qlint.core.unknown import has_placeholder
from qlint.core.wording import did_you_mean
from qlint.kueue.configuration import SECTIONS_READ, Source
from qlint.kueue.discovery import CHART, CHART_CONFIGURATION
from qlint.kueue.jobs import job_kinds
from qlint.plugin import Analysis, Manifest, Mark, Problem, Proposal, RenameKey, SetValue, rule
from qlint_rules.kueue._job_samples import configuration
from qlint_rules.kueue._samples import QUEUES, documents
from qlint_schemas.releases.kueue import CHART_VALUES, FRAMEWORKS

_CONFIGURATION_SECTIONS = frozenset(
    {*SECTIONS_READ, "admissionFairSharing", "multiKueue", "waitForPodsReady"}
)


def _helm_release(*values: str) -> str:
    head = """apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: kueue, namespace: kueue-system}
spec:
  chart:
    spec: {chart: kueue, version: 0.19.2, sourceRef: {kind: HelmRepository, name: kueue}}
  values:
"""
    return head + "".join(f"    {line}\n" for line in values)


@rule(
    name="helm-value-unread",
    severity="warning",
    summary="Kueue's Helm chart is given a value that it never reads.",
    why="""Helm takes any value in silence, so Kueue runs without the setting. The chart takes Kueue's whole
Configuration as one string, `managerConfig.controllerManagerConfigYaml`, which replaces the default one.

Only sections of the Configuration and misspellings of the chart's own top-level values are reported.
""",
    failing=_helm_release("integrations: {frameworks: [batch/job, pod]}"),
    passing=_helm_release(
        "managerConfig:",
        "  controllerManagerConfigYaml: |",
        *(
            f"    {line}"
            for line in configuration("integrations: {frameworks: [batch/job, pod]}").splitlines()
        ),
    ),
)
def helm_value_unread(analysis: Analysis) -> Iterator[Problem]:
    for release in analysis.store.of_kind(kinds.HELM_VALUES):
        if release.data.get("chart") != CHART:
            continue
        for holder, known in (
            (CHART_CONFIGURATION[:1], CHART_VALUES),
            (CHART_CONFIGURATION[:2], CHART_CONFIGURATION[2:]),
        ):
            for key in map_at(release.data, *holder).keys() - set(known):
                yield from _unread(release, (*holder, key), [str(name) for name in known])


def _unread(release: Manifest, path: KeyPath, known: list[str]) -> Iterator[Problem]:
    key, name = str(path[-1]), ".".join(map(str, path[1:]))
    mark = Mark(release, path, "never read", "key")
    if key in _CONFIGURATION_SECTIONS:
        home = (
            "controllerManager.featureGates"
            if key == "featureGates"
            else ".".join(map(str, CHART_CONFIGURATION[1:]))
        )
        yield Problem(f"Kueue's chart never reads the value {name}; it belongs in {home}", mark)
    elif (meant := nearest(key, known)) and is_misspelling(key, meant):
        rename = Proposal(f"rename {key} to {meant}", (RenameKey(release, path, meant),))
        message = f"Kueue's chart never reads the value {name}; did you mean {meant}?"
        yield Problem(message, mark, proposals=partial(iter, [rename]))


@rule(
    name="integration-unknown",
    severity="error",
    summary="Kueue's Configuration lists an integration that the release does not have.",
    why="""The controller refuses its Configuration and does not start, so its webhooks fail and nothing is
admitted. Names are in lower case, most with their API group: `ray.io/rayjob`.

Where the release is not known, an integration that any supported release has is not reported.
""",
    failing=documents(configuration("integrations: {frameworks: [batch/job, ray.io/RayJob]}"), QUEUES),
    passing=documents(configuration("integrations: {frameworks: [batch/job, ray.io/rayjob]}"), QUEUES),
)
def integration_unknown(analysis: Analysis) -> Iterator[Problem]:
    installation = analysis.kueue.model.installation
    source, release = installation.configuration.source, installation.release
    if source is None or installation.openshift:
        return
    known = {adapter.framework for adapter in job_kinds().values()} - FRAMEWORKS.keys()
    known.update(FRAMEWORKS if installation.other_releases else release.frameworks)
    for index, name in enumerate(installation.configuration.frameworks or ()):
        if name in known or has_placeholder(name):
            continue
        meant = None if name in FRAMEWORKS else nearest(name, release.frameworks)
        path = source.path_to("integrations", "frameworks", index)
        yield Problem(
            f"Kueue {release} does not start with the integration {name}, which it does not have"
            + did_you_mean(meant),
            Mark(source.manifest, path, f"{name} is unknown"),
            doubt="a newer Kueue may have it" if installation.other_releases and not meant else None,
            proposals=partial(_respell, source, path, name, meant),
        )


def _respell(source: Source, path: KeyPath, name: str, meant: str | None) -> Iterator[Proposal]:
    if meant and not source.embedded:
        edit = SetValue(source.manifest, path, meant)
        yield Proposal(f"change {name} to {meant}", (edit,), safe=name.lower() == meant)
