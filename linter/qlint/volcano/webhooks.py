"""What Volcano's webhooks do to one object."""

from collections.abc import Iterable

from qlint.core.documents import Data
from qlint.core.manifests import Manifest
from qlint.core.outcomes import Refusal
from qlint.store.objects import Store
from qlint.volcano.installation import Installation


class Webhooks:
    def __init__(self, installation: Installation) -> None:
        self._installation = installation

    def repair(self, manifest: Manifest, store: Store) -> Data | None:
        return None

    def validate(self, manifest: Manifest, store: Store) -> Iterable[Refusal]:
        return ()
