"""The reading step: from paths to the documents that matter."""

import re
from collections.abc import Mapping, Sequence

from qlint import relevance
from qlint.core.documents import Document
from qlint.core.inputs import Inputs, Notice, Skipped
from qlint.core.options import Options
from qlint.core.progress import Progress, no_progress
from qlint.read.decoding import as_utf8, decode
from qlint.read.discovery import discover
from qlint.read.files import FileSource


def read_inputs(
    source: FileSource,
    options: Options,
    paths: Sequence[str],
    *,
    variables: Mapping[str, str] | None = None,
    helm_values: Sequence[str] = (),
    progress: Progress = no_progress,
) -> Inputs:
    from qlint.read.yaml_documents import parse

    found = discover(source, paths, options.exclude, options.configured_exclude)
    documents: list[Document] = []
    notices: list[Notice] = []
    skipped = []
    contents = {
        path: as_utf8(source.read(path))
        for path, named in found.files.items()
        if named or path.lower().endswith((".yaml", ".yml", ".json"))
    }
    concerned = {path for path, content in contents.items() if relevance.concerns_queues(content)}
    kinds = relevance.SUPPORTING_KINDS
    if options.settings.scope == "complete":
        kinds |= relevance.WORKLOAD_KINDS
    wanted = re.compile(rf"kind: ({'|'.join(kinds)})\b".encode())
    for path, content in contents.items():
        if path in concerned or found.files[path] or (concerned and wanted.search(content)):
            parsed = parse(decode(content), path, variables)
            documents += [each for each in parsed.documents if {"kind", "apiVersion"} <= each.data.keys()]
            if parsed.failure:
                skipped.append(Skipped(path, "it does not parse"))
                if not parsed.is_template:
                    notices.append(parsed.failure)
    return Inputs(
        documents=documents,
        notices=notices,
        skipped=skipped,
        projects=frozenset(found.projects),
        files_seen=len(contents),
        files_read=len(concerned),
    )
