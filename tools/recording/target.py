"""The cluster that the contributor names, and the checks that keep every other cluster safe."""

import base64
import ipaddress
import os
import ssl
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import yaml
from msgspec import Struct

from qlint.core.documents import Data
from qlint.core.fields import map_at, maps_at, text_at
from tools.errors import ToolError


class Target(Struct, frozen=True):
    kubeconfig: Path
    context: str
    host: str
    port: int
    tls: ssl.SSLContext | None
    token: str


def load_target(kubeconfig: Path, context: str) -> Target:
    """Reads the file, and contacts nothing."""
    if _is_default(kubeconfig):
        raise ToolError(
            f"{kubeconfig} is the kubeconfig that kubectl uses by default. "
            "Recording deletes objects, so give the throw-away cluster a file of its own."
        )
    try:
        config = yaml.safe_load(kubeconfig.read_text(encoding="utf-8"))
        names = _entry(config, "context", context)
        cluster, user = (_entry(config, kind, text_at(names, kind)) for kind in ("cluster", "user"))
        server = urlsplit(text_at(cluster, "server"))
        host = server.hostname or ""
        if not _is_loopback(host):
            raise ValueError(
                f"the server of {context} is {host or 'not given'}, and only a loopback one is used"
            )
        tls = None if server.scheme == "http" else _tls(cluster, user, kubeconfig.parent)
        return Target(
            kubeconfig, context, host, server.port or (443 if tls else 80), tls, text_at(user, "token")
        )
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise ToolError(f"{kubeconfig}: {error}") from None


def _is_default(kubeconfig: Path) -> bool:
    defaults = [
        Path.home() / ".kube" / "config",
        *map(Path, os.environ.get("KUBECONFIG", "").split(os.pathsep)),
    ]
    return kubeconfig.exists() and any(each.is_file() and each.samefile(kubeconfig) for each in defaults)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _entry(config: object, kind: str, name: str) -> Data:
    for entry in maps_at(config, f"{kind}s"):
        if entry.get("name") == name:
            return map_at(entry, kind)
    raise ValueError(f"it has no {kind} named {name!r}")


def _tls(cluster: Data, user: Data, folder: Path) -> ssl.SSLContext:
    tls = ssl.create_default_context(cadata=_pem(cluster, "certificate-authority", folder) or None)
    if certificate := _pem(user, "client-certificate", folder):
        # The ssl module takes a client's key only from a file.
        with tempfile.TemporaryDirectory() as scratch:
            chain = Path(scratch, "client.pem")
            chain.write_text(f"{certificate}\n{_pem(user, 'client-key', folder)}")
            tls.load_cert_chain(chain)
    elif not text_at(user, "token"):
        raise ValueError("its user needs a token or a client certificate")
    return tls


def _pem(entry: Data, key: str, folder: Path) -> str:
    if data := text_at(entry, f"{key}-data"):
        return base64.b64decode(data).decode()
    return (folder / text_at(entry, key)).read_text() if text_at(entry, key) else ""
