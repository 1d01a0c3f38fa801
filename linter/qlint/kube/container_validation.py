"""Kubernetes' checks of one container that has passed its schema."""

import re
from collections.abc import Collection

from qlint.core.documents import Data, KeyPath
from qlint.core.fields import maps_at, text_at
from qlint.core.nearest import nearest
from qlint.core.unknown import has_placeholder
from qlint.kube.faults import (
    Fault,
    Faults,
    choice_faults,
    one_of_faults,
    range_faults,
    required_faults,
    shown,
    wrong_form,
)
from qlint.kube.resource_validation import resource_faults

RESTART_POLICIES = ("Always", "OnFailure", "Never")

_LONGEST_PORT_NAME = 15
_PROBE_HANDLERS = ("exec", "httpGet", "tcpSocket", "grpc")
_PROBE_TIMINGS = frozenset(
    {"initialDelaySeconds", "periodSeconds", "timeoutSeconds", "terminationGracePeriodSeconds"}
    | {"successThreshold", "failureThreshold"}
)
_VARIABLE_NAME = re.compile(r"[ -<>-~]+")
_VARIABLE_SOURCES = {
    "fieldRef": ("fieldPath",),
    "resourceFieldRef": ("resource",),
    "configMapKeyRef": ("name", "key"),
    "secretKeyRef": ("name", "key"),
}
_POD_FIELDS = (
    *("metadata.name", "metadata.namespace", "metadata.uid"),
    *("spec.nodeName", "spec.host", "spec.serviceAccountName"),
    *("status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs"),
)
_ONE_LABEL_OR_ANNOTATION = re.compile(r"metadata\.(?:labels|annotations)\['.+'\]")


def container_faults(
    container: Data, path: KeyPath, volumes: Collection[str], claims: Collection[str]
) -> Faults:
    """`volumes` and `claims` are the names that its pod declares."""
    if not container.get("image"):
        yield Fault((*path, "image"), "is required")
    for field, value in container.items():
        match field:
            case "name" | "image":
                pass
            case "resources":
                yield from resource_faults(value, (*path, field))
                for index, claim in enumerate(maps_at(value, "claims")):
                    yield from _undeclared(claim, (*path, field, "claims", index), claims, "resourceClaims")
            case "imagePullPolicy":
                yield from choice_faults(container, path, field, ("Always", "IfNotPresent", "Never"))
            case "restartPolicy":
                yield from choice_faults(container, path, field, RESTART_POLICIES)
            case "volumeMounts":
                yield from _mount_faults(maps_at(value), (*path, field), volumes)
            case "ports":
                for index, port in enumerate(maps_at(value)):
                    yield from _port_faults(port, (*path, field, index))
            case "env":
                for index, variable in enumerate(maps_at(value)):
                    yield from _variable_faults(variable, (*path, field, index))
            case "livenessProbe" | "readinessProbe" | "startupProbe":
                yield from one_of_faults(value, (*path, field), _PROBE_HANDLERS, _PROBE_TIMINGS)


def _undeclared(item: Data, path: KeyPath, declared: Collection[str], list_name: str) -> Faults:
    name = text_at(item, "name")
    if item and name not in declared and not any(map(has_placeholder, (name, *declared))):
        complaint = f"names {shown(name)}, which is not among the pod's {list_name}"
        yield Fault((*path, "name"), complaint, nearest(name, declared))


def _mount_faults(mounts: list[Data], path: KeyPath, volumes: Collection[str]) -> Faults:
    places: set[str] = set()
    for index, mount in enumerate(mounts):
        if not mount:
            continue
        yield from _undeclared(mount, (*path, index), volumes, "volumes")
        if (place := text_at(mount, "mountPath")) in places:
            yield Fault((*path, index, "mountPath"), f"repeats {shown(place)}")
        places.add(place)


def _port_faults(port: Data, path: KeyPath) -> Faults:
    yield from range_faults(port, path, "containerPort", 1, 65535)
    yield from choice_faults(port, path, "protocol", ("TCP", "UDP", "SCTP"))
    if len(name := text_at(port, "name")) > _LONGEST_PORT_NAME and not has_placeholder(name):
        yield wrong_form((*path, "name"), name, f"at most {_LONGEST_PORT_NAME} characters")


def _variable_faults(variable: Data, path: KeyPath) -> Faults:
    name = variable.get("name")
    if type(name) is str and not _VARIABLE_NAME.fullmatch(name) and not has_placeholder(name):
        yield wrong_form((*path, "name"), name, "printable ASCII characters other than '='")
    if "valueFrom" not in variable:
        return
    if variable.get("value"):
        yield Fault(path, "may have value or valueFrom, not both")
    elif type(sources := variable["valueFrom"]) is dict:
        yield from _source_faults(sources, (*path, "valueFrom"))


def _source_faults(sources: Data, path: KeyPath) -> Faults:
    yield from one_of_faults(sources, path, tuple(_VARIABLE_SOURCES))
    for source in filter(_VARIABLE_SOURCES.__contains__, sources):
        yield from required_faults(sources[source], (*path, source), _VARIABLE_SOURCES[source])
    field = text_at(sources, "fieldRef", "fieldPath")
    if field and not (
        field in _POD_FIELDS or _ONE_LABEL_OR_ANNOTATION.fullmatch(field) or has_placeholder(field)
    ):
        complaint = f"names {shown(field)}, which a variable cannot read from its pod"
        yield Fault((*path, "fieldRef", "fieldPath"), complaint, nearest(field, _POD_FIELDS))
