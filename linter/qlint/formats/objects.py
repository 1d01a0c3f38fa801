"""The clusters' objects and files, for `qlint render` and `qlint clusters`."""

import json
import re
from collections.abc import Sequence
from io import StringIO
from typing import Any

from qlint.core.cluster import Cluster
from qlint.core.documents import Data
from qlint.core.fields import map_at
from qlint.core.kinds import HELM_VALUES
from qlint.core.manifests import UNSET_NAMESPACE, Manifest
from qlint.core.wording import counted
from qlint.formats.escaping import escaped, printable
from qlint.formats.json import document
from qlint.formats.terminal import Style

# kubectl reads YAML 1.1, where more words and numbers are not strings than in 1.2.
_NEEDS_QUOTES = re.compile(r"(?i:y|n|yes|no|on|off)|[-+.]?[0-9][0-9a-fA-FxXoO_.+-]*|<<|.*[^ -~].*", re.DOTALL)


def render_objects(clusters: Sequence[Cluster], form: str) -> str:
    own = {
        (id(manifest.data), manifest.ref): manifest
        for cluster in clusters
        for manifest in cluster.manifests
        if not manifest.context and manifest.ref.kind != HELM_VALUES
    }
    if form == "json":
        items = [_with_namespace(manifest) for manifest in own.values()]
        return json.dumps({"apiVersion": "v1", "kind": "List", "items": items}, indent=2) + "\n"
    return _yaml(list(own.values()))


def _with_namespace(manifest: Manifest) -> Data:
    if manifest.ref.namespace in ("", UNSET_NAMESPACE):
        return manifest.data
    metadata = {**map_at(manifest.data, "metadata"), "namespace": manifest.ref.namespace}
    return {**manifest.data, "metadata": metadata}


def _yaml(manifests: Sequence[Manifest]) -> str:
    from ruamel.yaml.main import YAML
    from ruamel.yaml.representer import RoundTripRepresenter

    class Representer(RoundTripRepresenter):
        def ignore_aliases(self, data: Any) -> bool:
            return True

        def represent_text(self, text: str) -> Any:
            quotes = '"' if _NEEDS_QUOTES.fullmatch(text) else None
            return self.represent_scalar("tag:yaml.org,2002:str", text, style=quotes)

    Representer.add_representer(str, Representer.represent_text)
    writer, stream = YAML(), StringIO()
    writer.Representer, writer.width = Representer, 1_000_000
    for manifest in manifests:
        stream.write(f"---\n# {printable(manifest.origin.file)}:{manifest.origin.line}\n")
        writer.dump(_with_namespace(manifest), stream)
    # Only a string in double quotes can hold such a character, and there its escape means the same.
    return "\n".join(map(escaped, stream.getvalue().split("\n")))


def render_cluster_files(clusters: Sequence[Cluster], form: str, style: Style) -> str:
    files = [sorted({manifest.origin.file for manifest in cluster.manifests}) for cluster in clusters]
    if form == "json":
        rows = [{"name": cluster.name, "files": own} for cluster, own in zip(clusters, files, strict=True)]
        return document(clusters=rows)
    lines = [] if clusters else ["There is no cluster: nothing in the inputs concerns queues."]
    for cluster, own in zip(clusters, files, strict=True):
        size = f"{counted(len(cluster.manifests), 'object')}, scope {cluster.settings.scope}"
        lines.append(f"{style.paint(printable(cluster.name), 'strong')} ({size})")
        lines += [f"  - {printable(file)}" for file in own]
    return "\n".join(lines) + "\n"
