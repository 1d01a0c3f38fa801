"""LimitRanges, as the API server stores them."""

from msgspec import Struct

from qlint.core.documents import KeyPath
from qlint.core.fields import map_at, maps_at, text_at
from qlint.core.manifests import Manifest
from qlint.kube.quantities import Resources, parse_resources


class Limit(Struct, frozen=True, kw_only=True):
    """One item of a LimitRange."""

    manifest: Manifest
    path: KeyPath
    type: str
    least: Resources
    most: Resources
    default_limits: Resources
    default_requests: Resources
    most_ratio: Resources


def parse_limit_range(manifest: Manifest) -> list[Limit]:
    limits = []
    for index, item in enumerate(maps_at(manifest.spec, "limits")):
        least, most, default_limits, default_requests, ratio = (
            parse_resources(map_at(item, field))
            for field in ("min", "max", "default", "defaultRequest", "maxLimitRequestRatio")
        )
        limit_type = text_at(item, "type")
        if limit_type == "Container":
            default_limits = most | default_limits
            default_requests = least | default_limits | default_requests
        limits.append(
            Limit(
                manifest=manifest,
                path=("spec", "limits", index),
                type=limit_type,
                least=least,
                most=most,
                default_limits=default_limits,
                default_requests=default_requests,
                most_ratio=ratio,
            )
        )
    return limits
