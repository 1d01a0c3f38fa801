"""The first half of a run: from a source of files to clusters."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from qlint.core.cluster import Cluster
from qlint.core.inputs import Inputs
from qlint.core.options import NamedCluster, Options
from qlint.core.progress import Progress, no_progress
from qlint.read.codeflare.origin import ScriptOrigin
from qlint.read.inputs import read_inputs
from qlint.read.sources import FileSource
from qlint.split.selection import chosen, configured_clusters


class Request(Struct, frozen=True):
    source: FileSource
    options: Options
    progress: Progress = no_progress
    earlier: Sequence[Cluster] = ()
    """The clusters of the revision before. What only they hold is known to be deleted."""
    is_past: bool = False
    """It is put to an earlier revision, which need not have the clusters that were asked for."""


def read_clusters(request: Request) -> tuple[Inputs, list[Cluster]]:
    """The steps `read` and `split`: once for each configured cluster, or once for all paths."""
    options = request.options
    parts, clusters = [], []
    for named in configured_clusters(options) if options.clusters else (None,):
        inputs = read_paths(request, named.paths if named else options.paths, named)
        parts.append(inputs)
        context_paths = (*options.context, *(named.context if named else ()))
        context = read_paths(request, context_paths, named, is_context=True) if context_paths else Inputs()
        if inputs.documents or context.documents:
            from qlint.split.clusters import split

            clusters += split(inputs, context, options, named)
    inputs = _joined(parts)
    if not options.clusters:
        clusters = _second_guessed(clusters, request) if clusters else []
        clusters = chosen(clusters, options.only_clusters, must_exist=not request.is_past)
    if request.earlier:
        from qlint.split.deletions import with_deletions

        clusters = with_deletions(clusters, inputs, request.earlier)
    return inputs, list(map(_as_scripts_send, clusters))


def read_paths(
    request: Request, paths: Sequence[str], named: NamedCluster | None, *, is_context: bool = False
) -> Inputs:
    options = request.options
    return read_inputs(
        request.source,
        options,
        paths,
        variables=options.variables_in(named),
        helm_values=(*options.helm_values, *(named.helm_values if named else ())),
        progress=request.progress,
        settings=named.settings if named else None,
        is_context=is_context,
    )


def _second_guessed(clusters: Sequence[Cluster], request: Request) -> list[Cluster]:
    """Clusters that qlint found by itself may go on outside the paths, or share their jobs with rivals."""
    from qlint.split.clusters import split
    from qlint.split.surroundings import Surroundings

    def clusters_in(paths: Sequence[str]) -> list[Cluster]:
        return split(read_paths(request, paths, None), Inputs(), replace(request.options, paths=tuple(paths)))

    clusters = list(map(Surroundings(request.source, request.options, clusters_in).informed, clusters))
    if not any(cluster.disputed for cluster in clusters):
        return clusters
    from qlint.rivals import with_doomed_jobs_moved

    return with_doomed_jobs_moved(clusters)


def _as_scripts_send(cluster: Cluster) -> Cluster:
    if not any(isinstance(manifest.origin, ScriptOrigin) for manifest in cluster.manifests):
        return cluster
    from qlint.codeflare.sending import settle_scripts

    return settle_scripts(cluster)


def _joined(parts: Sequence[Inputs]) -> Inputs:
    if len(parts) == 1:
        return parts[0]
    return Inputs(
        documents=[document for part in parts for document in part.documents],
        notices=[notice for part in parts for notice in part.notices],
        skipped=list(dict.fromkeys(skipped for part in parts for skipped in part.skipped)),
        projects=frozenset().union(*(part.projects for part in parts)),
        mentioning_qlint=[file for part in parts for file in part.mentioning_qlint],
        files_seen=sum(part.files_seen for part in parts),
        files_read=sum(part.files_read for part in parts),
    )
