"""Apply a cluster's manifests as the API server would take them."""

from collections.abc import Sequence
from itertools import chain, islice

from msgspec import Struct
from msgspec.structs import astuple, replace

from qlint.core import kinds
from qlint.core.cluster import Cluster
from qlint.core.limits import REFUSALS
from qlint.core.manifests import Manifest
from qlint.core.outcomes import Refusal
from qlint.core.unknown import Unknown, has_placeholder, unfilled
from qlint.kube.object_validation import object_faults
from qlint.store.cleared import Cleared
from qlint.store.concerns import concerns_queues, is_third_party, is_workload
from qlint.store.field_hints import may_be_an_addition
from qlint.store.kind_hints import mistaken_kind, unserved
from qlint.store.objects import Store, Webhook
from qlint.store.pod_admission import PodAdmission
from qlint.store.refusals import invalid_value
from qlint.store.schema import kind_schema
from qlint.store.unfinished import excused
from qlint_schemas.catalog import kinds_of

_MAY_BE_NEWER = "its operator may be newer than the release that qlint knows"


class _Checked(Struct, frozen=True):
    manifest: Manifest
    """As a mutating webhook may have left it."""
    refusals: tuple[Refusal, ...] = ()
    unknown: Unknown | None = None


def apply(cluster: Cluster, webhooks: Sequence[Webhook], cleared: Cleared | None = None) -> Store:
    """Supporting objects and queues go first and workloads last, each in input order."""
    server = _ApiServer(Store(cluster), webhooks, cleared or Cleared())
    workloads = []
    for manifest in cluster.manifests:
        kind = manifest.ref.kind
        if kind.name not in kinds_of(kind.group):
            server.pass_through(manifest)
        elif is_workload(kind):
            workloads.append(manifest)
        else:
            server.submit(manifest)
    for manifest in workloads:
        server.submit(manifest)
    return server.store


class _ApiServer:
    def __init__(self, store: Store, webhooks: Sequence[Webhook], cleared: Cleared) -> None:
        self.store = store
        self._webhooks = webhooks
        self._cleared = cleared
        self._pod_admission = PodAdmission(store)

    def pass_through(self, manifest: Manifest) -> None:
        """A kind with no schema is stored untouched, unless it is a slip for one of a scheduler's."""
        if manifest.ref.name and (refusal := mistaken_kind(manifest)):
            self.store.refuse(manifest, (refusal,))
        else:
            self.store.add(manifest)

    def submit(self, manifest: Manifest) -> None:
        store = self.store
        if not manifest.ref.name:
            if concerns_queues(manifest, store):
                store.nameless.append(manifest)
            return
        manifest, refusals, unknown = astuple(self._check(manifest))
        if (refusals or unknown is not None) and not concerns_queues(manifest, store):
            # Its faults are not qlint's to report. Others may still refer to a supporting object.
            if not is_workload(manifest.ref.kind):
                store.add(manifest)
            return
        if unknown is None and _in_doubt(refusals):
            for hook in self._webhooks:
                refusals += tuple(hook.validate(manifest, store))
        if refusals and store.settings.scope != "complete":
            refusals, unfinished = excused(refusals)
            unknown = unfinished if unknown is None else unknown
        if refusals:
            store.refuse(manifest, refusals)
        if not _in_doubt(refusals):
            return
        if unknown is None:
            store.add(manifest)
        else:
            store.unsettle(manifest, unknown)

    def _check(self, manifest: Manifest) -> _Checked:
        """All but the validating webhooks."""
        kind = manifest.ref.kind
        if manifest.version not in kinds_of(kind.group)[kind.name]:
            return self._unserved(manifest)
        if manifest in self._cleared:
            return _Checked(manifest)
        schema = kind_schema(kind, manifest.version)
        refusals: tuple[Refusal, ...] = ()
        if not (fits_as_written := schema.accepts(manifest.data)):
            manifest = self._repaired(manifest)
            if not schema.accepts(manifest.data):
                from qlint.store.schema_errors import diagnose

                diagnosis = diagnose(manifest)
                refusals = tuple(map(self._weighed, diagnosis.refusals))
                if diagnosis.unsettled is not None or not _in_doubt(refusals):
                    return _Checked(manifest, refusals, diagnosis.unsettled)
        data = manifest.data
        if kind == kinds.POD:
            data = self._pod_admission.with_defaults(manifest)
            if by_plugins := tuple(self._pod_admission.refusals(manifest, data)):
                return _Checked(manifest, by_plugins)
        for fault in islice(chain(schema.repeated_items(data), object_faults(manifest.ref, data)), REFUSALS):
            refusals += (invalid_value(manifest, fault),)
        # A repair, and a Pod's defaults, depend on the rest of the cluster.
        if fits_as_written and kind != kinds.POD and not refusals:
            self._cleared.add(manifest)
        return _Checked(manifest, refusals)

    def _repaired(self, manifest: Manifest) -> Manifest:
        for hook in self._webhooks:
            if (data := hook.repair(manifest, self.store)) is not None:
                manifest = replace(manifest, data=data)
        return manifest

    def _doubt(self, manifest: Manifest) -> str | None:
        certain = self.store.settings.scope == "complete" or not is_third_party(manifest.ref.kind)
        return None if certain else _MAY_BE_NEWER

    def _weighed(self, refusal: Refusal) -> Refusal:
        return (
            replace(refusal, doubt=self._doubt(refusal.subject)) if may_be_an_addition(refusal) else refusal
        )

    def _unserved(self, manifest: Manifest) -> _Checked:
        if has_placeholder(manifest.version):
            return _Checked(manifest, unknown=unfilled(manifest.version))
        doubt = self._doubt(manifest)
        refusal = replace(unserved(manifest, manifest.ref.kind.group), doubt=doubt)
        unknown = Unknown(f"qlint does not know {manifest.api_version}") if doubt else None
        return _Checked(manifest, (refusal,), unknown)


def _in_doubt(refusals: tuple[Refusal, ...]) -> bool:
    """None of them is certain, which holds for none at all."""
    return not refusals or all(refusal.doubt for refusal in refusals)
