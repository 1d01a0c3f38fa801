"""Amounts as the views show them."""

from qlint.core.documents import Data
from qlint.core.outcomes import Ceiling
from qlint.core.unknown import Count, Unknown
from qlint.kube.quantities import format_quantity


def amount_text(amount: Count | None, resource: str) -> str:
    return "no limit" if amount is None else format_quantity(amount, resource)


def amount_json(amount: Count | None, resource: str) -> str | None:
    if isinstance(amount, Unknown):
        return "unknown"
    return None if amount is None else format_quantity(amount, resource)


def ceiling_identity(ceiling: Ceiling, cluster: str) -> Data:
    flavor = {} if ceiling.flavor is None else {"flavor": ceiling.flavor}
    return {"object": str(ceiling.queue), "cluster": cluster, **flavor, "resource": ceiling.resource}


def ceiling_amounts(ceiling: Ceiling) -> Data:
    return {
        "own": amount_json(ceiling.own, ceiling.resource),
        "max": amount_json(ceiling.most, ceiling.resource),
    }


def resource_label(flavor: str | None, resource: str) -> str:
    return f"{resource} on {flavor}" if flavor else resource


def count_text(count: Count) -> str:
    return "?" if isinstance(count, Unknown) else f"{count:,}"
