"""Find what the inputs say about the Kueue that is installed."""

import re
from collections.abc import Iterable

from qlint.core import kinds
from qlint.core.documents import Data, KeyPath
from qlint.core.fields import map_at, maps_at, text_at, texts_at
from qlint.core.manifests import Manifest
from qlint.kueue.configuration import Configuration, Source, parse_configuration
from qlint.kueue.keys import read_boolean
from qlint_schemas.releases.kueue import Version, parse_version

CHART = "kueue"
CHART_CONFIGURATION: KeyPath = ("values", "managerConfig", "controllerManagerConfigYaml")

_CONTROLLER_IMAGE = re.compile(r"(?:^|/)kueue(?::([^@/]*))?(?:@.*)?$")
_VERSION_IN_TAG = re.compile(r"(?:v|release-)?(0\.[0-9]+(?:\.[0-9]+)?)(?:$|[-+])")
_OPERATOR_FRAMEWORK = "operators.coreos.com"
_OPERATOR = re.compile(r"kueue-operator\.v([0-9]{1,3}\.[0-9]{1,3}(?:\.[0-9]+)?)(?:-.*)?")
_GATES_FLAG = re.compile(r"--?feature-gates[= ](\S+)")


class Discovery:
    """Of two manifests that give the same setting, the later one counts."""

    def __init__(self, manifests: Iterable[Manifest]) -> None:
        self.configuration: Configuration | None = None
        self.version: tuple[Version, str] | None = None
        """With the words for where it was found."""
        self.gates: dict[str, bool] = {}
        """From the controller's command line."""
        self.operator: Manifest | None = None
        self.operator_version: str | None = None
        self.data_science_cluster: Manifest | None = None
        self.api_versions: set[tuple[str, str]] = set()
        """Each Kueue kind in the inputs, with each version that it is written in."""
        for manifest in manifests:
            self._read(manifest)

    def _read(self, manifest: Manifest) -> None:
        kind = manifest.ref.kind
        if kind.group == kinds.KUEUE:
            self.api_versions.add((kind.name, manifest.version))
        elif kind == kinds.KUEUE_CONFIGURATION:
            self.configuration = parse_configuration(manifest.data, Source(manifest))
        elif kind == kinds.CONFIG_MAP:
            for key in map_at(manifest.data, "data"):
                self._read_embedded(manifest, ("data", key))
        elif kind == kinds.DEPLOYMENT:
            for container in maps_at(manifest.spec, "template", "spec", "containers"):
                self._read_controller(container)
        elif kind == kinds.HELM_VALUES and manifest.data.get("chart") == CHART:
            self._read_chart(manifest)
        elif kind == kinds.OPENSHIFT_KUEUE:
            self.operator = manifest
        elif kind == kinds.DATA_SCIENCE_CLUSTER:
            self.data_science_cluster = manifest
        elif kind.group == _OPERATOR_FRAMEWORK:
            self._read_operator(manifest)

    def _read_operator(self, manifest: Manifest) -> None:
        """An OperatorCondition or a ClusterServiceVersion has the version in its name."""
        text = manifest.ref.name
        if manifest.ref.kind.name == "Subscription":
            channel = text_at(manifest.spec, "channel").removeprefix("stable-")
            text = f"{text_at(manifest.spec, 'name')}.{channel}"
        if found := _OPERATOR.fullmatch(text):
            self.operator_version = found[1]

    def _read_embedded(self, manifest: Manifest, path: KeyPath) -> None:
        text = text_at(manifest.data, *path)
        if path != CHART_CONFIGURATION and kinds.KUEUE_CONFIGURATION.group not in text:
            return
        from qlint.read.yaml_documents import parse_text

        for document in parse_text(text, manifest.origin.file):
            if document.data.get("kind") == kinds.KUEUE_CONFIGURATION.name:
                self.configuration = parse_configuration(document.data, Source(manifest, path, embedded=True))

    def _read_controller(self, container: Data) -> None:
        if not (image := _CONTROLLER_IMAGE.search(text_at(container, "image"))):
            return
        self._read_version(image[1] or "", "from its image")
        command = " ".join(texts_at(container, "command") + texts_at(container, "args"))
        for setting in ",".join(_GATES_FLAG.findall(command)).split(","):
            name, _, value = setting.partition("=")
            if isinstance(on := read_boolean(value), bool):
                self.gates[name] = on

    def _read_chart(self, manifest: Manifest) -> None:
        controller = map_at(manifest.data, "values", "controllerManager")
        self._read_version(text_at(manifest.data, "version"), "from its chart")
        self._read_version(text_at(controller, "manager", "image", "tag"), "from its image")
        for gate in maps_at(controller, "featureGates"):
            if isinstance(on := gate.get("enabled"), bool):
                self.gates[text_at(gate, "name")] = on
        if text_at(manifest.data, *CHART_CONFIGURATION):
            self._read_embedded(manifest, CHART_CONFIGURATION)
        elif self.configuration is None:
            self.configuration = Configuration(source=Source(manifest, CHART_CONFIGURATION, embedded=True))

    def _read_version(self, tag: str, place: str) -> None:
        if (found := _VERSION_IN_TAG.match(tag)) and (version := parse_version(found[1])):
            self.version = version, place
