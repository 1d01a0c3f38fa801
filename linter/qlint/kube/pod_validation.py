"""Kubernetes' own checks of a Pod or a pod template that has passed its schema."""

from collections.abc import Collection

from qlint.core.documents import Data, KeyPath
from qlint.core.fields import map_at, maps_at, text_at
from qlint.core.nearest import nearest
from qlint.core.unknown import has_placeholder
from qlint.kube import names
from qlint.kube.faults import Fault, Faults, choice_faults, range_faults, shown, wrong_form
from qlint.kube.label_validation import (
    affinity_faults,
    key_faults,
    label_faults,
    metadata_faults,
    selector_faults,
    toleration_faults,
)
from qlint.kube.resource_validation import pod_level_faults, resource_faults

_CHOICES = {
    "restartPolicy": ("Always", "OnFailure", "Never"),
    "preemptionPolicy": ("PreemptLowerPriority", "Never"),
    "dnsPolicy": ("ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"),
}
_SUBDOMAINS = frozenset({"priorityClassName", "runtimeClassName", "serviceAccountName", "nodeName"})
_SIDECAR_FIELDS = ("lifecycle", "livenessProbe", "readinessProbe", "startupProbe")
_LONGEST_PORT_NAME = 15


def template_faults(template: Data, path: KeyPath, claimed_volumes: Collection[str] = ()) -> Faults:
    """`claimed_volumes` are those that the template's owner adds to each Pod."""
    if "metadata" in template:
        yield from metadata_faults(map_at(template, "metadata"), (*path, "metadata"))
    if maps_at(template, "spec", "ephemeralContainers"):
        yield Fault((*path, "spec", "ephemeralContainers"), "cannot be set in a pod template")
    yield from spec_faults(map_at(template, "spec"), (*path, "spec"), claimed_volumes)


def spec_faults(spec: Data, path: KeyPath, claimed_volumes: Collection[str] = ()) -> Faults:
    if not spec.get("containers"):
        yield Fault((*path, "containers"), "needs at least one container")
    volumes = {*claimed_volumes, *_volume_names(spec)} if "volumes" in spec else claimed_volumes
    seen: set[str] = set()
    for field, value in spec.items():
        if field in ("containers", "initContainers"):
            for index, container in enumerate(value):
                yield from _name_faults(container, (*path, field, index), seen)
                yield from _container_faults(container, (*path, field, index), volumes)
                if field == "initContainers" and "restartPolicy" not in container:
                    for hook in filter(container.__contains__, _SIDECAR_FIELDS):
                        yield Fault(
                            (*path, field, index, hook), "needs restartPolicy: Always in an init container"
                        )
        elif field in _CHOICES:
            yield from choice_faults(spec, path, field, _CHOICES[field])
        elif field in _SUBDOMAINS:
            if (value or field == "runtimeClassName") and not names.is_dns_subdomain(value):
                yield wrong_form((*path, field), value, names.DNS_SUBDOMAIN_FORM)
        else:
            yield from _block_faults(spec, path, field)


def _block_faults(spec: Data, path: KeyPath, field: str) -> Faults:
    at = (*path, field)
    match field:
        case "nodeSelector":
            yield from label_faults(spec[field], at)
        case "tolerations":
            yield from toleration_faults(spec[field], at)
        case "affinity":
            yield from affinity_faults(spec[field], at)
        case "resources":
            yield from pod_level_faults(spec, path)
        case "hostname" | "subdomain" if spec[field] and not names.is_dns_label(spec[field]):
            yield wrong_form(at, spec[field], names.DNS_LABEL_FORM)
        case "activeDeadlineSeconds":
            yield from range_faults(spec, path, field, 1)
        case "topologySpreadConstraints":
            for index, constraint in enumerate(spec[field]):
                yield from _spread_faults(constraint, (*at, index))
        case "schedulingGates":
            for index, gate in enumerate(spec[field]):
                yield from key_faults(gate, (*at, index), "name")
        case "volumes" | "resourceClaims":
            seen: set[str] = set()
            for index, item in enumerate(maps_at(spec, field)):
                if item:
                    yield from _name_faults(item, (*at, index), seen)


def _volume_names(spec: Data) -> list[str]:
    """A placeholder for the list, or for an item, stands in as a name."""
    volumes = spec["volumes"] if isinstance(spec["volumes"], list) else [spec["volumes"]]
    return [volume if isinstance(volume, str) else text_at(volume, "name") for volume in volumes]


def _name_faults(item: Data, path: KeyPath, seen: set[str]) -> Faults:
    name = text_at(item, "name")
    if name in seen:
        yield Fault((*path, "name"), f"repeats {shown(name)}")
    elif not names.is_dns_label(name):
        yield wrong_form((*path, "name"), name, names.DNS_LABEL_FORM)
    seen.add(name)


def _container_faults(container: Data, path: KeyPath, volumes: Collection[str]) -> Faults:
    if not container.get("image"):
        yield Fault((*path, "image"), "is required")
    if "resources" in container:
        yield from resource_faults(container["resources"], (*path, "resources"))
    if "imagePullPolicy" in container:
        yield from choice_faults(container, path, "imagePullPolicy", ("Always", "IfNotPresent", "Never"))
    if "restartPolicy" in container:
        yield from choice_faults(container, path, "restartPolicy", _CHOICES["restartPolicy"])
    if "volumeMounts" in container:
        yield from _mount_faults(maps_at(container, "volumeMounts"), (*path, "volumeMounts"), volumes)
    for index, port in enumerate(maps_at(container, "ports") if "ports" in container else ()):
        yield from range_faults(port, (*path, "ports", index), "containerPort", 1, 65535)
        yield from choice_faults(port, (*path, "ports", index), "protocol", ("TCP", "UDP", "SCTP"))
        if len(name := text_at(port, "name")) > _LONGEST_PORT_NAME and not has_placeholder(name):
            yield wrong_form(
                (*path, "ports", index, "name"), name, f"at most {_LONGEST_PORT_NAME} characters"
            )
    for index, variable in enumerate(maps_at(container, "env") if "env" in container else ()):
        if "valueFrom" in variable and variable.get("value"):
            yield Fault((*path, "env", index), "may have value or valueFrom, not both")


def _mount_faults(mounts: list[Data], path: KeyPath, volumes: Collection[str]) -> Faults:
    places: set[str] = set()
    for index, mount in enumerate(mounts):
        if not mount:
            continue
        name, place = text_at(mount, "name"), text_at(mount, "mountPath")
        if name not in volumes and not any(map(has_placeholder, (name, *volumes))):
            complaint = f"names {shown(name)}, which is not among the pod's volumes"
            yield Fault((*path, index, "name"), complaint, nearest(name, volumes))
        if place in places:
            yield Fault((*path, index, "mountPath"), f"repeats {shown(place)}")
        places.add(place)


def _spread_faults(constraint: Data, path: KeyPath) -> Faults:
    yield from range_faults(constraint, path, "maxSkew", 1)
    yield from range_faults(constraint, path, "minDomains", 1)
    yield from choice_faults(constraint, path, "whenUnsatisfiable", ("DoNotSchedule", "ScheduleAnyway"))
    yield from selector_faults(map_at(constraint, "labelSelector"), (*path, "labelSelector"))
