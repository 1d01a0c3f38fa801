"""What a file is, by its name."""

import re
from typing import Literal

from qlint.read.helm.charts import CHART_FILE
from qlint.read.kustomize.kustomizations import FILE_NAMES

FileType = Literal["manifest", "kustomization", "chart", "script", "host"]
"""A `host` is in another language, and may have manifests inside it."""

HOSTS = {
    **dict.fromkeys(("md", "mdx", "markdown", "adoc", "rst"), "a page of documentation"),
    **dict.fromkeys(("sh", "bash", "zsh"), "a shell script"),
    **dict.fromkeys(("tftpl", "tpl", "tmpl", "gotmpl", "j2", "jinja", "jinja2", "template"), "a template"),
    **dict.fromkeys(("tf", "jsonnet", "libsonnet", "cue"), "another tool's source"),
}
_BY_SUFFIX: dict[str, FileType] = {
    **dict.fromkeys(("yaml", "yml", "json"), "manifest"),
    **dict.fromkeys(("py", "ipynb"), "script"),
    **dict.fromkeys(HOSTS, "host"),
}
_BY_NAME: dict[str, FileType] = {**dict.fromkeys(FILE_NAMES, "kustomization"), CHART_FILE: "chart"}
_MANIFEST_START = re.compile(rb"""\A\s*[{\[]|^(?:apiVersion|kind):""", re.MULTILINE)


def suffix_of(path: str) -> str:
    return path.rpartition(".")[2].lower()


def type_of(path: str) -> FileType | None:
    return _BY_NAME.get(path.rpartition("/")[2]) or _BY_SUFFIX.get(suffix_of(path))


def looks_like_manifest(content: bytes) -> bool:
    """For a file that was named, and whose name says nothing."""
    return _MANIFEST_START.search(content) is not None
