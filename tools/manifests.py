"""Kubernetes objects as plain data, and as YAML."""

import re
from collections.abc import Iterable
from typing import Any

import yaml

from qlint.core.documents import Data

KUEUE_API = "kueue.x-k8s.io/v1beta2"
VOLCANO_API = "scheduling.volcano.sh/v1beta1"
VOLCANO_BATCH_API = "batch.volcano.sh/v1alpha1"
VOLCANO_GROUP_NAME = "scheduling.k8s.io/group-name"
GPU = "nvidia.com/gpu"

_NO_STRING_TO_KUBECTL = re.compile(r"[yYnN]|[-+]?[\d._]+([eE][-+]?\d+)?")


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.Node:
        style = "|" if "\n" in text else "'" if _NO_STRING_TO_KUBECTL.fullmatch(text) else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)


def dump_all(objects: Iterable[Data]) -> str:
    return yaml.dump_all(objects, Dumper=_Dumper, sort_keys=False, default_flow_style=None, width=160)


def load_all(text: str) -> list[Data]:
    return [each for each in yaml.load_all(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)) if each]


def present(**fields: Any) -> Data:
    """The fields that are neither `None` nor empty."""
    return {key: value for key, value in fields.items() if value not in (None, {}, [])}


def make(api_version: str, kind: str, name: str, spec: Data | None = None, **metadata: Any) -> Data:
    head = {"apiVersion": api_version, "kind": kind, "metadata": present(name=name, **metadata)}
    return head | present(spec=spec)
