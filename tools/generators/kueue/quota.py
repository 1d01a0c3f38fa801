"""Cohort trees and their quotas."""

from qlint.core.documents import Data

ResourceGroup = tuple[list[str], list[str]]
"""Resources, and the flavors that cover them."""
Key = tuple[str, str]
"""A flavor and a resource."""

_NO_LIMIT = 10**6


class Holder:
    """A ClusterQueue or a Cohort."""

    def __init__(self, name: str, parent: "Holder | None") -> None:
        self.name = name
        self.parent = parent
        self.groups: list[ResourceGroup] = []
        self.quota: dict[Key, dict[str, int]] = {}
        self._children: list[Holder] = []
        if parent:
            parent._children.append(self)

    def reach(self, key: Key) -> int:
        """Roughly the most that one workload can get here."""
        own = self._subtree(key)
        if not self.parent:
            return own
        limit = own + self.quota.get(key, {}).get("borrowingLimit", _NO_LIMIT)
        return min(limit, own - self._lent(key) + self.parent.reach(key))

    def resource_groups(self) -> list[Data]:
        return [
            {
                "coveredResources": resources,
                "flavors": [
                    {"name": flavor, "resources": [self._written(flavor, each) for each in resources]}
                    for flavor in flavors
                ],
            }
            for resources, flavors in self.groups
        ]

    def _written(self, flavor: str, resource: str) -> Data:
        amounts = self.quota[flavor, resource].items()
        return {"name": resource} | {key: f"{n}Gi" if resource == "memory" else n for key, n in amounts}

    def _subtree(self, key: Key) -> int:
        return self.quota.get(key, {}).get("nominalQuota", 0) + sum(
            each._lent(key) for each in self._children
        )

    def _lent(self, key: Key) -> int:
        return min(self._subtree(key), self.quota.get(key, {}).get("lendingLimit", _NO_LIMIT))
