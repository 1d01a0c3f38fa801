"""Volcano's objects in one cluster."""

from collections.abc import Iterable

from msgspec import Struct

from qlint.graph import Edge
from qlint.store.objects import Store
from qlint.volcano.installation import Installation


class Model(Struct, frozen=True):
    store: Store
    installation: Installation

    def edges(self) -> Iterable[Edge]:
        return ()


def build_model(store: Store, installation: Installation) -> Model:
    return Model(store, installation)
