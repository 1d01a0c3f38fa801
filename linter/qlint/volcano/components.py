"""The flags of Volcano's three programs, from their Deployments or from the chart's values."""

from collections.abc import Iterator, Mapping
from typing import Literal

from msgspec import Struct

from qlint.core.documents import Data, KeyPath
from qlint.core.fields import map_at, maps_at, text_at, texts_at
from qlint.core.manifests import Manifest
from qlint.core.unknown import Count, has_placeholder, unfilled

Program = Literal["admission", "controllers", "scheduler"]

CHART_WEBHOOKS = frozenset(
    {
        "/jobs/mutate",
        "/jobs/validate",
        "/cronjobs/validate",
        "/podgroups/validate",
        "/queues/mutate",
        "/queues/validate",
        "/namespacequeues/validate",
    }
)
CHART_VALUES: KeyPath = ("values", "custom")

_IMAGES: dict[str, Program] = {
    "vc-webhook-manager": "admission",
    "vc-controller-manager": "controllers",
    "vc-scheduler": "scheduler",
}
_CHART_GATES: dict[Program, str] = {
    "admission": "admission_feature_gates",
    "controllers": "controller_feature_gates",
    "scheduler": "scheduler_feature_gates",
}
_CONTAINERS: KeyPath = ("spec", "template", "spec", "containers")
_FALSE = ("0", "f", "false")


class Flag(Struct, frozen=True):
    value: str
    path: KeyPath


class Component(Struct, frozen=True):
    program: Program
    manifest: Manifest
    path: KeyPath
    """Where a flag that is missing would go."""
    flags: Mapping[str, tuple[Flag, ...]]

    def flag(self, name: str) -> Flag | None:
        given = self.flags.get(name)
        return given[-1] if given else None

    def number(self, name: str, default: int) -> Count:
        flag = self.flag(name)
        if flag and has_placeholder(flag.value):
            return unfilled(flag.value)
        return int(flag.value) if flag and flag.value.isdecimal() and len(flag.value) < 20 else default

    def is_off(self, name: str) -> bool:
        flag = self.flag(name)
        return flag is not None and flag.value.lower() in _FALSE

    @property
    def namespace_queues(self) -> bool:
        """The feature gate. A placeholder among the gates may turn it on."""
        written = ",".join(flag.value for flag in self.flags.get("feature-gates", ()))
        gates = dict(gate.replace(" ", "").partition("=")[::2] for gate in written.split(","))
        value = gates.get("NamespaceQueue", gates.get("AllAlpha"))
        return has_placeholder(written) if value is None else value.lower() not in _FALSE


def deployed_components(deployment: Manifest) -> Iterator[Component]:
    for index, container in enumerate(maps_at(deployment.data, *_CONTAINERS)):
        image = text_at(container, "image").rpartition("/")[2].partition("@")[0].partition(":")[0]
        if program := _IMAGES.get(image):
            path = (*_CONTAINERS, index)
            yield Component(program, deployment, (*path, "args"), _container_flags(container, path))


def _container_flags(container: Data, path: KeyPath) -> dict[str, tuple[Flag, ...]]:
    words = [
        (word, (*path, field, index))
        for field in ("command", "args")
        for index, item in enumerate(texts_at(container, field))
        for word in item.replace(", ", ",").split()
    ]
    flags: dict[str, tuple[Flag, ...]] = {}
    for (word, at), (following, _) in zip(words, [*words[1:], ("-", ())], strict=False):
        if word.startswith("--"):
            name, equals, value = word[2:].partition("=")
            if not equals:
                value = "true" if following.startswith("-") else following
            flags[name] = (*flags.get(name, ()), Flag(value.strip("'\""), at))
    return flags


def chart_components(values: Manifest) -> Iterator[Component]:
    """What the chart would pass to each program."""
    custom = map_at(values.data, *CHART_VALUES)

    def passed(key: str) -> tuple[Flag, ...]:
        return (Flag(str(custom[key]), (*CHART_VALUES, key)),) if custom.get(key) is not None else ()

    enabled = tuple(
        Flag("NamespaceQueue=true", flag.path)
        for flag in passed("namespace_queue_enable")
        if custom["namespace_queue_enable"]
    )
    webhooks = passed("enabled_admissions") or (Flag(",".join(CHART_WEBHOOKS), CHART_VALUES),)
    if enabled:
        webhooks = (Flag(f"{webhooks[0].value},/namespacequeues/validate", webhooks[0].path),)
    for program, gates in _CHART_GATES.items():
        flags = {
            "feature-gates": passed(gates) + enabled,
            "max-namespacequeue-depth": passed("namespace_queue_max_depth"),
            "scheduler-name": passed("scheduler_name"),
            "enabled-admission": webhooks,
        }
        yield Component(program, values, (*CHART_VALUES, "namespace_queue_enable"), flags)
