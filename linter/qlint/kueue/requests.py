"""What Kueue charges for one pod, and the bounds that it holds the pod to."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from msgspec.structs import replace

from qlint.core import kinds
from qlint.core.documents import KeyPath
from qlint.core.fields import labels_at, map_at, maps_at, value_at
from qlint.core.manifests import Manifest, Ref
from qlint.core.outcomes import Cause
from qlint.core.unknown import Count, Unknown, larger
from qlint.kube.limit_ranges import Limit, parse_limit_range
from qlint.kube.pods import Container, PodTemplate
from qlint.kube.quantities import MILLI, ONE, Resources, parse_resources, round_up, step_of
from qlint.kube.requests import add_to, pod_requests, request_path
from qlint.kube.selectors import equalities
from qlint.kube.taints import Toleration, parse_tolerations
from qlint.kueue.configuration import Configuration
from qlint.kueue.holds import LimitRangeViolated, RequestAboveLimit
from qlint.store.objects import Store

NODE_FAILURES = ("node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable")
"""The API server makes every Pod tolerate these for a while."""


class Defaults:
    """What a cluster's LimitRanges and RuntimeClasses add to a pod."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._limits: dict[str, list[Limit]] = defaultdict(list)
        for manifest in sorted(store.of_kind(kinds.LIMIT_RANGE), key=lambda item: item.ref.name):
            self._limits[manifest.ref.namespace] += parse_limit_range(manifest)

    def limits(self, namespace: str) -> Sequence[Limit]:
        return self._limits.get(namespace, ())

    def as_in_workload(self, template: PodTemplate, namespace: str) -> PodTemplate:
        """Unlike the API server, Kueue tries a LimitRange's default request before the pod's own limit."""
        if not template.overhead and (runtime := self._runtime_class(template)):
            template = replace(
                template, overhead=parse_resources(map_at(runtime.data, "overhead", "podFixed"))
            )
        for limit in self.limits(namespace):
            if limit.type == "Container":
                template = _each_container(template, _defaulted_by(limit))
            elif limit.type == "Pod" and template.pod_level:
                template = replace(template, pod_level=_defaulted_by(limit)(template.pod_level))
        if template.pod_level:
            template = replace(template, pod_level=_limits_as_requests(template.pod_level))
        return _each_container(template, _limits_as_requests)

    def as_real_pod(self, template: PodTemplate) -> PodTemplate:
        """What the API server has done to a Pod before Kueue sees it."""
        template = _each_container(template, _limits_as_requests)
        if (pod := template.pod_level) and pod.limits:
            summed = pod_requests(replace(template, overhead={}))
            own = {name: summed[name] for name in ("cpu", "memory") if name in summed}
            template = replace(template, pod_level=replace(pod, requests={**own, **pod.requests}))
        added = [
            Toleration(key, "Exists", "", "NoExecute")
            for key in NODE_FAILURES
            if not any(
                own.key in ("", key) and own.effect in ("", "NoExecute") for own in template.tolerations
            )
        ]
        selector = template.node_selector
        if runtime := self._runtime_class(template):
            at = (*template.path, "spec", "runtimeClassName")
            selector += equalities(labels_at(runtime.data, "scheduling", "nodeSelector"), at)
            added += parse_tolerations(maps_at(runtime.data, "scheduling", "tolerations"), at)
        return replace(template, node_selector=selector, tolerations=(*template.tolerations, *added))

    def _runtime_class(self, template: PodTemplate) -> Manifest | None:
        name = template.runtime_class
        return self._store.get(Ref(kinds.RUNTIME_CLASS, name)) if name else None


def _each_container(template: PodTemplate, change: Callable[[Container], Container]) -> PodTemplate:
    return replace(
        template,
        containers=tuple(map(change, template.containers)),
        init_containers=tuple(map(change, template.init_containers)),
    )


def _defaulted_by(limit: Limit) -> Callable[[Container], Container]:
    return lambda container: replace(
        container,
        requests={**limit.default_requests, **container.requests},
        limits={**limit.default_limits, **container.limits},
    )


def _limits_as_requests(container: Container) -> Container:
    if container.limits.keys() <= container.requests.keys():
        return container
    return replace(container, requests={**container.limits, **container.requests})


def in_thousandths(template: PodTemplate) -> PodTemplate:
    """The API server rounds each container of its own kinds up, before anything is summed."""

    def rounded(amounts: Resources) -> Resources:
        return {name: round_up(n, MILLI) if isinstance(n, int) else n for name, n in amounts.items()}

    containers = template.containers + template.init_containers
    if len(containers) == 1:
        return template
    return _each_container(
        template, lambda one: replace(one, requests=rounded(one.requests), limits=rounded(one.limits))
    )


def charged(template: PodTemplate, configuration: Configuration) -> Resources:
    requests = pod_requests(template, limits_fill=False)
    if configuration.excluded_prefixes:
        requests = {n: v for n, v in requests.items() if not n.startswith(configuration.excluded_prefixes)}
    if not configuration.transformations:
        return requests
    kept: dict[str, Count] = {}
    made: dict[str, Count] = {}
    for name, amount in requests.items():
        rule = configuration.transformations.get(name)
        if rule is None or rule.retain:
            kept[name] = amount
        if rule is not None:
            scaled = _times(amount, requests.get(rule.multiply_by, ONE))
            add_to(made, {output: _times(scaled, factor) for output, factor in rule.outputs.items()})
    add_to(kept, {name: larger(amount, 0) for name, amount in made.items()})
    return kept


def _times(amount: Count, factor: Count) -> Count:
    product = amount * factor
    return product if isinstance(product, Unknown) else round_up(product, ONE) // ONE


def bound_holds(template: PodTemplate, source: Manifest, limits: Sequence[Limit]) -> Iterator[Cause]:
    """For a template as it is in the Workload."""
    containers = (*template.init_containers, *template.containers)
    for container in containers:
        yield from _above_limit(container, container.name, source, limits)
    if template.pod_level:
        yield from _above_limit(template.pod_level, "", source, limits)
    for limit in limits:
        if limit.type == "Container":
            for container in containers:
                yield from _container_out_of_range(container, source, limit)
        elif limit.type == "Pod":
            for resource, amount in pod_requests(template, limits_fill=False).items():
                path = request_path(template, resource)
                yield from _out_of_range("", resource, amount, source, path, limit)


def _above_limit(
    container: Container, name: str, source: Manifest, limits: Sequence[Limit]
) -> Iterator[RequestAboveLimit]:
    for resource, limit in container.limits.items():
        request = container.requests.get(resource, limit)
        if isinstance(request, int) and isinstance(limit, int) and _exceeds(request, limit, resource):
            limit_path = (*container.path, "resources", "limits", resource)
            written = value_at(source.data, *limit_path) is not None
            defaults = (item.manifest for item in limits if item.default_limits.get(resource) == limit)
            yield RequestAboveLimit(
                subject=source,
                path=(*container.path, "resources", "requests", resource),
                container=name,
                resource=resource,
                request=request,
                limit=limit,
                limit_path=limit_path,
                limit_range=None if written else next(defaults, None),
            )


def _container_out_of_range(container: Container, source: Manifest, limit: Limit) -> Iterator[Cause]:
    for resource in {**limit.least, **limit.most}:
        for field, amounts in (("requests", container.requests), ("limits", container.limits)):
            path = (*container.path, "resources", field, resource)
            faults = list(_out_of_range(container.name, resource, amounts.get(resource), source, path, limit))
            yield from faults
            if faults:
                break


def _out_of_range(
    container: str, resource: str, amount: Count | None, source: Manifest, path: KeyPath, limit: Limit
) -> Iterator[LimitRangeViolated]:
    bounds: dict[Literal["min", "max"], Resources] = {"min": limit.least, "max": limit.most}
    for side, amounts in bounds.items():
        bound = amounts.get(resource)
        if not isinstance(amount, int) or not isinstance(bound, int):
            continue
        if _exceeds(amount, bound, resource) if side == "max" else _exceeds(bound, amount, resource):
            yield LimitRangeViolated(
                subject=source,
                path=path,
                container=container,
                resource=resource,
                amount=amount,
                bound=bound,
                side=side,
                limit_range=limit.manifest,
                bound_path=(*limit.path, side, resource),
            )


def _exceeds(amount: int, bound: int, resource: str) -> bool:
    return amount > bound and amount > round_up(bound, step_of(resource))
