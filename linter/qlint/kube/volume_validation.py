"""Kubernetes' checks of a pod's volume, for the sources that batch jobs use."""

from qlint.core.documents import Data, KeyPath
from qlint.core.fields import value_at
from qlint.kube.faults import Fault, Faults, one_of_faults, required_faults, shown
from qlint.kube.quantities import parse_quantity

_REQUIRED_FIELDS = {
    "configMap": ("name",),
    "csi": ("driver",),
    "downwardAPI": (),
    "emptyDir": (),
    "ephemeral": ("volumeClaimTemplate",),
    "hostPath": ("path",),
    "nfs": ("server", "path"),
    "persistentVolumeClaim": ("claimName",),
    "projected": (),
    "secret": ("secretName",),
}
_SOURCES = tuple(_REQUIRED_FIELDS)


def volume_faults(volume: Data, path: KeyPath) -> Faults:
    # A volume with no source is an emptyDir.
    yield from one_of_faults(volume, path, _SOURCES, needed=False)
    for source in filter(_REQUIRED_FIELDS.__contains__, volume):
        yield from required_faults(volume[source], (*path, source), _REQUIRED_FIELDS[source])
    size = value_at(volume, "emptyDir", "sizeLimit")
    if size is not None:
        amount = parse_quantity(size)
        if amount is None or (isinstance(amount, int) and amount < 0):
            yield Fault((*path, "emptyDir", "sizeLimit"), f"must be a size such as 16Gi, not {shown(size)}")
