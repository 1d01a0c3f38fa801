"""What an `apiVersion` and `kind` that nobody serves were probably meant to be."""

from qlint.core.manifests import Manifest
from qlint.core.nearest import is_misspelling
from qlint.core.outcomes import Refusal
from qlint.core.unknown import has_placeholder
from qlint.core.wording import listed
from qlint.kube.faults import Fault
from qlint.store.concerns import SCHEDULER_GROUPS
from qlint.store.refusals import UnservedVersion, invalid_value
from qlint_schemas.catalog import kinds_of


def unserved(manifest: Manifest, group: str) -> UnservedVersion:
    """`group` is the one that has the manifest's kind."""
    name = manifest.ref.kind.name
    served = tuple(f"{group}/{version}".removeprefix("/") for version in kinds_of(group)[name])
    detail = f"{name} is served as {listed(served, 'or')}, not as {manifest.api_version}"
    return UnservedVersion(subject=manifest, path=("apiVersion",), detail=detail, served=served)


def mistaken_kind(manifest: Manifest) -> Refusal | None:
    """For a kind with no schema, in a scheduler's group. One that is merely new passes."""
    name, group = manifest.ref.kind.name, manifest.api_version.partition("/")[0]
    if group not in SCHEDULER_GROUPS or has_placeholder(name):
        return None
    for home in (group, *SCHEDULER_GROUPS):
        if name in kinds_of(home):
            return unserved(manifest, home)
    meant = next((known for known in kinds_of(group) if is_misspelling(name, known)), None)
    return (
        invalid_value(manifest, Fault(("kind",), f"{name} does not exist in {group}", meant))
        if meant
        else None
    )
