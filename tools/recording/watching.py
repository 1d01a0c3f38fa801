"""A copy of some of the cluster's objects, kept up to date by watches."""

import contextlib
import http.client
import json
import socket
import threading
from collections.abc import Callable, Iterable

from qlint.core.documents import Data
from qlint.core.fields import maps_at
from tools.errors import Unsound
from tools.recording.api import Api

_RETRY_SECONDS = 0.5


class Watcher:
    def __init__(self, api: Api, collections: Iterable[str], on_event: Callable[[str, Data], None]) -> None:
        """`on_event` gets each event's type and object, before the copy changes."""
        self.objects: dict[str, Data] = {}
        """By label."""
        self._api = api
        self._on_event = on_event
        self._closed = threading.Event()
        self._sockets: dict[str, socket.socket] = {}
        for collection in collections:
            threading.Thread(target=self._watch, args=(collection,), daemon=True).start()

    def of_kind(self, *kinds: str) -> list[Data]:
        return [obj for obj in list(self.objects.values()) if obj["kind"] in kinds]

    def close(self) -> None:
        self._closed.set()
        for each in list(self._sockets.values()):
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def _watch(self, collection: str) -> None:
        version = "0"
        while not self._closed.is_set():
            link = self._api.connect(None)
            with contextlib.closing(link), contextlib.suppress(OSError, http.client.HTTPException, Unsound):
                link.request(
                    "GET", f"{collection}?watch=1&resourceVersion={version}", headers=self._api.headers
                )
                self._sockets[collection] = link.sock
                with link.getresponse() as response:
                    # Any other status means that the server's watch cache is still starting.
                    for line in response if response.status == 200 else ():
                        version = self._take(json.loads(line))
            self._closed.wait(_RETRY_SECONDS)

    def _take(self, event: Data) -> str:
        """Returns the version from which to go on."""
        obj = event["object"]
        if event["type"] == "ERROR":
            return "0"
        self._on_event(event["type"], obj)
        if event["type"] == "DELETED":
            self.objects.pop(self._api.label(obj), None)
        else:
            self.objects[self._api.label(obj)] = obj
        return str(obj["metadata"]["resourceVersion"])


def condition(obj: Data | None, kind: str) -> Data:
    return next((each for each in maps_at(obj, "status", "conditions") if each["type"] == kind), {})
