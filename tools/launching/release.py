"""Installing the parts of Kueue's release manifest that a Kueue outside the cluster needs."""

import gzip
from collections.abc import Iterable
from pathlib import Path

import yaml

from qlint.core.documents import Data
from qlint.core.fields import map_at
from tools.errors import ToolError
from tools.launching.certificates import HOST, encoded
from tools.manifests import load_all, make
from tools.recording.api import Api
from tools.recording.kueue.settings import CONFIG_KEY, RELEASE_KEY

_CRD = "CustomResourceDefinition"
_ANYTHING = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
# A stand-in for the cluster autoscaler's. Without it, Kueue leaves its provisioning check controller off.
_PROVISIONING = make(
    "apiextensions.k8s.io/v1",
    _CRD,
    "provisioningrequests.autoscaling.x-k8s.io",
    {
        "group": "autoscaling.x-k8s.io",
        "scope": "Namespaced",
        "names": {"kind": "ProvisioningRequest", "plural": "provisioningrequests"},
        "versions": [{"name": "v1", "served": True, "storage": True, "schema": _ANYTHING}],
    },
)


def read_release(manifest: Path, crd_folders: Iterable[Path]) -> list[Data]:
    """The CRDs, each once, and then the release's other objects."""
    release = _read(manifest)
    others = [
        obj for folder in crd_folders for file in sorted(folder.rglob("*.yaml*")) for obj in _read(file)
    ]
    crds = {obj["metadata"]["name"]: obj for obj in (_PROVISIONING, *others, *release) if obj["kind"] == _CRD}
    return [*crds.values(), *(obj for obj in release if obj["kind"] != _CRD)]


def install(api: Api, objects: list[Data], certificates: Path, webhook_port: int) -> None:
    def to_loopback(client: Data) -> None:
        client["url"] = f"https://{HOST}:{webhook_port}{client.pop('service')['path']}"
        client["caBundle"] = encoded(certificates / "ca.crt")

    for obj in objects:
        if conversion := map_at(obj, "spec", "conversion", "webhook"):
            to_loopback(conversion["clientConfig"])
        elif obj["kind"].endswith("WebhookConfiguration"):
            for hook in obj["webhooks"]:
                to_loopback(hook["clientConfig"])
                hook["timeoutSeconds"] = 30
        elif obj["kind"] == "Secret":
            obj["data"] = {
                name: encoded(certificates / name) for name in ("ca.crt", "ca.key", "tls.crt", "tls.key")
            }
        elif obj["kind"] == "ConfigMap":
            obj["data"][RELEASE_KEY] = obj["data"][CONFIG_KEY]
        elif obj["kind"] not in (_CRD, "Namespace"):
            continue
        api.must("POST", api.collection(obj), obj)


def _read(path: Path) -> list[Data]:
    try:
        content = path.read_bytes()
        return load_all((gzip.decompress(content) if path.suffix == ".gz" else content).decode())
    except (OSError, UnicodeError, yaml.YAMLError) as error:
        raise ToolError(f"{path}: {error}") from None
