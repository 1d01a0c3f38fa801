"""Taints and tolerations."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from qlint.core.documents import Data, KeyPath
from qlint.core.fields import text_at
from qlint.core.unknown import Answer, all_of, any_of, has_placeholder, same_text, unfilled
from qlint.kube.selectors import Requirement


class Taint(Struct, frozen=True):
    key: str
    value: str
    effect: str
    path: KeyPath = ()

    @property
    def repels(self) -> bool:
        return self.effect != "PreferNoSchedule"

    def __str__(self) -> str:
        return f"{self.key}={self.value}:{self.effect}" if self.value else f"{self.key}:{self.effect}"


class Toleration(Struct, frozen=True):
    key: str
    operator: str
    value: str
    effect: str
    path: KeyPath = ()

    def tolerates(self, taint: Taint) -> Answer:
        return all_of(
            (
                not self.effect or same_text(self.effect, taint.effect),
                not self.key or same_text(self.key, taint.key),
                self._takes(taint.value),
            )
        )

    def _takes(self, value: str) -> Answer:
        if self.operator in ("", "Equal"):
            return same_text(self.value, value)
        if self.operator in ("Gt", "Lt"):
            return Requirement(self.key, self.operator, (self.value,)).matches({self.key: value})
        return unfilled(self.operator) if has_placeholder(self.operator) else self.operator == "Exists"


def parse_taints(items: Iterable[Data], path: KeyPath) -> tuple[Taint, ...]:
    return tuple(
        Taint(text_at(item, "key"), text_at(item, "value"), text_at(item, "effect"), (*path, index))
        for index, item in enumerate(items)
    )


def parse_tolerations(items: Iterable[Data], path: KeyPath) -> tuple[Toleration, ...]:
    return tuple(
        Toleration(
            text_at(item, "key"),
            text_at(item, "operator"),
            text_at(item, "value"),
            text_at(item, "effect"),
            (*path, index),
        )
        for index, item in enumerate(items)
    )


def tolerated(taint: Taint, tolerations: Sequence[Toleration]) -> Answer:
    """Whether pods with these tolerations get past the taint."""
    return not taint.repels or any_of(toleration.tolerates(taint) for toleration in tolerations)


def all_tolerated(taints: Iterable[Taint], tolerations: Sequence[Toleration]) -> Answer:
    return all_of(tolerated(taint, tolerations) for taint in taints)


def toleration_for(taint: Taint) -> Data:
    """The narrowest toleration that gets past a taint, as a manifest writes it."""
    match = {"value": taint.value} if taint.value else {"operator": "Exists"}
    return {"key": taint.key, **match, "effect": taint.effect}
