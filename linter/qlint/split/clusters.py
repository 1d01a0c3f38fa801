"""From documents to clusters."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from qlint.core.cluster import Cluster
from qlint.core.inputs import Inputs, Skipped
from qlint.core.manifests import Manifest, identify
from qlint.core.options import NamedCluster, Options
from qlint.split.assembly import Assembly
from qlint.split.context import Context, told_apart
from qlint.split.groups import Group, divide, whole
from qlint.split.nodes import without_stray_nodes
from qlint.split.parts import Leaves, Rivalries
from qlint.split.places import Place, leaf_of, outwards, place_of


def split(
    inputs: Inputs, context_inputs: Inputs, options: Options, named: NamedCluster | None = None
) -> list[Cluster]:
    """With `named`, the inputs are that cluster's and are never divided."""
    settings = named.settings if named else options.settings
    documents, context_documents = told_apart(
        inputs.documents,
        context_inputs.documents,
        named.paths if named else options.paths,
        (*options.context, *(named.context if named else ())),
    )
    context = [
        identify(document, order, settings.fallback_namespace, context=True)
        for order, document in enumerate(context_documents)
    ]
    leaves: dict[Place, list[Manifest]] = defaultdict(list)
    for order, document in enumerate(documents, len(context)):
        leaves[leaf_of(document)].append(identify(document, order, settings.fallback_namespace))
    if named:
        groups = [(replace(whole((), leaves), name=named.name), list(inputs.skipped))]
    else:
        groups = list(_find_groups(leaves, inputs, options))
    leaf_by_manifest = {manifest: leaf for leaf, manifests in leaves.items() for manifest in manifests}
    assembly = Assembly(settings, options, Context(context), leaf_by_manifest, guessed=named is None)
    clusters = [assembly.cluster(group, [*skipped, *context_inputs.skipped]) for group, skipped in groups]
    return sorted(clusters, key=lambda cluster: cluster.name)


def _find_groups(leaves: Leaves, inputs: Inputs, options: Options) -> Iterator[tuple[Group, list[Skipped]]]:
    """Each group, with the skipped inputs that might have added to it."""
    complete = options.settings.scope == "complete"
    if not leaves or (complete and not Rivalries(leaves).among_roots()):
        yield whole((), leaves), list(inputs.skipped)
        return
    borders = frozenset() if complete else frozenset(map(place_of, inputs.projects))
    projects: dict[Place, dict[Place, Sequence[Manifest]]] = defaultdict(dict)
    for leaf, manifests in leaves.items():
        projects[_innermost(borders, leaf)][leaf] = manifests
    skipped_in: dict[Place, list[Skipped]] = defaultdict(list)
    for skipped in inputs.skipped:
        skipped_in[_innermost(borders, place_of(skipped.path))].append(skipped)
    given = {place_of(path) for path in options.paths}
    for project, all_leaves in projects.items():
        own = all_leaves if complete else without_stray_nodes(all_leaves, given)
        for group in divide(project, own, Rivalries(own)) if own else ():
            yield group, [skipped for skipped in skipped_in[project] if _concerns(skipped, group)]


def _innermost(folders: Collection[Place], place: Place) -> Place:
    return next((folder for folder in outwards(place) if folder in folders), ()) if folders else ()


def _concerns(skipped: Skipped, group: Group) -> bool:
    part = _innermost(group.foreign, place_of(skipped.path))
    return part not in group.foreign or part in group.places
