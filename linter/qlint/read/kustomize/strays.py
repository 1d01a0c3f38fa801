"""Queue files that lie among those that a kustomization lists, and that none lists."""

from collections.abc import Iterable, Iterator, Mapping

from qlint import relevance
from qlint.core.fields import text_at
from qlint.read.files import folder_of
from qlint.read.harvest import Harvest
from qlint.read.kustomize.forest import Tree
from qlint.read.kustomize.kustomizations import Kustomization
from qlint.read.notices import NotDeployed


def find_strays(roots: Iterable[Tree], plain: Mapping[str, Harvest]) -> Iterator[NotDeployed]:
    """Sample jobs are applied by hand, so only files that set queues up count."""
    listing: dict[str, Kustomization] = {}
    for member in (member for root in roots for member in root.members):
        # A generator plugin may read the other files.
        if not member.fields.get("generators"):
            for reference in member.references:
                if reference.role == "resource" and reference.state == "file":
                    listing.setdefault(folder_of(reference.path), member)
                    listing[member.folder] = member
    for path, harvest in plain.items():
        queues = [each for each in harvest.documents if each.data["kind"] in relevance.QUEUE_KINDS]
        if queues and (neighbour := listing.get(folder_of(path))):
            titles = tuple(f"{each.data['kind']} {text_at(each.data, 'metadata', 'name')}" for each in queues)
            yield NotDeployed(
                queues[0].origin.locate(("kind",)), titles, neighbour.origin.locate(("resources",), "key")
            )
