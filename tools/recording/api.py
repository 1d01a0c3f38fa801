"""Just enough of a Kubernetes client."""

import http.client
import json
import threading
import time
from typing import NamedTuple, Self

from qlint.core.documents import Data
from qlint.core.fields import text_at
from tools.errors import ToolError, Unsound
from tools.recording.target import Target

THROW_AWAY_LABEL = "qlint/throw-away"
MARKED_NAMESPACE = "/api/v1/namespaces/kube-system"
STRICT = "?fieldValidation=Strict"

_TIMEOUT = 90.0
_IDLE_SECONDS = 30
"""The server drops a connection that has been idle for much longer."""


class Reply(NamedTuple):
    status: int
    body: Data

    @property
    def ok(self) -> bool:
        return self.status < 300

    @property
    def message(self) -> str:
        return text_at(self.body, "message")


class Api:
    """Each thread keeps a connection of its own."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.headers = {"Authorization": f"Bearer {target.token}"} if target.token else {}
        self._links: dict[int, tuple[http.client.HTTPConnection, float]] = {}
        self._served: dict[str, dict[str, Data]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while self._links:
            self._links.popitem()[1][0].close()

    def require_throw_away(self) -> None:
        """A loopback address may be a tunnel to a cluster that matters, so the cluster itself must say."""
        target = self.target
        try:
            namespace = self.must("GET", MARKED_NAMESPACE)
        except Unsound as error:
            raise ToolError(f"cannot use the cluster of {target.context}: {error}") from None
        if text_at(namespace, "metadata", "labels", THROW_AWAY_LABEL) != "true":
            raise ToolError(
                f"the cluster of {target.context} is not marked as throw-away, and recording wipes it. "
                f"If nothing in it matters, run: kubectl --kubeconfig {target.kubeconfig} "
                f"--context {target.context} label namespace kube-system {THROW_AWAY_LABEL}=true"
            )

    def connect(self, timeout: float | None) -> http.client.HTTPConnection:
        target = self.target
        if target.tls is None:
            return http.client.HTTPConnection(target.host, target.port, timeout=timeout)
        return http.client.HTTPSConnection(target.host, target.port, timeout=timeout, context=target.tls)

    def call(self, method: str, path: str, body: Data | None = None) -> Reply:
        media = "application/merge-patch+json" if method == "PATCH" else "application/json"
        link, used = self._links.pop(threading.get_ident(), (self.connect(_TIMEOUT), 0.0))
        payload = None if body is None else json.dumps(body)
        if time.monotonic() - used > _IDLE_SECONDS:
            link.close()
        try:
            link.request(method, path, payload, {**self.headers, "Content-Type": media})
            response = link.getresponse()
            text = response.read().decode(errors="replace")
        except (OSError, http.client.HTTPException) as error:
            link.close()
            raise Unsound(f"{method} {path}: {error}") from None
        self._links[threading.get_ident()] = link, time.monotonic()
        return Reply(response.status, json.loads(text) if text.startswith("{") else {"message": text})

    def must(self, method: str, path: str, body: Data | None = None) -> Data:
        reply = self.call(method, path, body)
        if not reply.ok:
            raise Unsound(f"{method} {path}: {reply.message}")
        return reply.body

    def create(self, obj: Data, query: str = STRICT) -> Reply:
        if collection := self.collection(obj):
            return self.call("POST", collection + query, obj)
        return Reply(
            404, {"message": f'no matches for kind "{obj["kind"]}" in version "{obj["apiVersion"]}"'}
        )

    def drop_finalizers(self, obj: Data) -> None:
        self.call("PATCH", self.path(obj), {"metadata": {"finalizers": None}})

    def namespace(self, obj: Data) -> str:
        """Empty for a cluster-scoped object."""
        resource, given = self._resource(obj), str(obj["metadata"].get("namespace") or "")
        if resource is None:
            return given
        return (given or "default") if resource["namespaced"] else ""

    def collection(self, obj: Data) -> str:
        """Empty if the server has no such kind."""
        resource, namespace = self._resource(obj), self.namespace(obj)
        scope = f"/namespaces/{namespace}" if namespace else ""
        return f"{root_of(obj['apiVersion'])}{scope}/{resource['name']}" if resource else ""

    def path(self, obj: Data) -> str:
        return f"{self.collection(obj)}/{obj['metadata']['name']}"

    def label(self, obj: Data) -> str:
        """As a case's `expect` names it."""
        name = obj["metadata"].get("name") or obj["metadata"]["generateName"]
        return "/".join(str(part) for part in (obj["kind"], self.namespace(obj), name) if part)

    def _resource(self, obj: Data) -> Data | None:
        root = root_of(obj["apiVersion"])
        if obj["kind"] not in self._served.get(root, {}):
            listed = self.call("GET", root).body.get("resources", [])
            self._served[root] = {each["kind"]: each for each in listed if "/" not in each["name"]}
        return self._served[root].get(obj["kind"])


def root_of(api_version: str) -> str:
    return "/api/v1" if api_version == "v1" else f"/apis/{api_version}"
