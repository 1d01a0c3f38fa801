"""Objects that are never stored."""

from collections.abc import Iterator, Sequence
from functools import partial

from qlint.core.documents import Part, dotted
from qlint.core.edits import Proposal, Remove, RenameKey, SetValue
from qlint.core.fields import value_at
from qlint.core.manifests import Manifest
from qlint.core.outcomes import Refusal
from qlint.kube.faults import shown
from qlint.plugin import Analysis, Mark, Problem, rule
from qlint.store.refusals import InvalidValue, UnknownField, UnservedVersion
from qlint_rules.api_server._examples import flavor, pod_group


def _problem(
    refusal: Refusal,
    affected: Sequence[Manifest],
    label: str,
    *,
    hint: str = "",
    part: Part = "value",
    proposals: Sequence[Proposal] = (),
) -> Problem:
    verb = "may be refused" if refusal.doubt else "is refused"
    return Problem(
        f"{refusal.subject.ref.title} {verb}: {refusal.detail}{hint and '; '}{hint}",
        Mark(refusal.subject, refusal.path, label, part),
        affects=affected,
        doubt=refusal.doubt,
        proposals=partial(iter, proposals),
    )


@rule(
    name="schema",
    severity="error",
    summary="A value has a type, form or size that the API server refuses, or a required one is missing.",
    why="""\
The object is never stored, so the sync fails and whatever refers to the object finds nothing.

qlint checks each kind's schema, every object's name, labels and annotations, and Kubernetes' own rules
for Pods, Jobs and their controllers. Mind what YAML does to a value without quotes: `true`, `on` and `12`
are no strings, and a custom resource takes `0.5` as a quantity only in quotes.

Outside `--scope complete`, workloads that have nothing to do with queues or gangs are not checked.""",
    failing=flavor("{nodeLabels: {spot: true}}"),
    passing=flavor('{nodeLabels: {spot: "true"}}'),
)
def schema(analysis: Analysis) -> Iterator[Problem]:
    for refusal, affected in analysis.causes(InvalidValue):
        written = value_at(refusal.subject.data, *refusal.path)
        if refusal.meant is None:
            missing = written is None and refusal.detail.endswith("is required")
            yield _problem(refusal, affected, f"{refusal.path[-1]} is missing" if missing else "refused")
            continue
        meant, field = shown(refusal.meant), dotted(refusal.path[-1:])
        edit = SetValue(refusal.subject, refusal.path, refusal.meant)
        proposal = Proposal(f"set {field} to {meant}", (edit,), safe=_is_respelling(written, refusal))
        label = f"add {field}: {meant}" if written is None else f"did you mean {meant}?"
        yield _problem(refusal, affected, label, proposals=[proposal])


def _is_respelling(written: object, refusal: InvalidValue) -> bool:
    """Only its quotes change, or the case of a fixed choice. A number's spelling is lost in reading."""
    if refusal.unlisted:
        return str(written).lower() == str(refusal.meant).lower()
    return isinstance(written, str) and written == shown(refusal.meant)


@rule(
    name="unknown-field",
    severity="error",
    summary="An object has a field that its kind does not have.",
    why="""\
`kubectl apply` refuses the object. A client that does not ask for strict validation stores it without the
field, and the setting silently has no effect.

The usual causes are a misspelling, a block indented at the wrong level, and a name from another API
version, such as `cohort` in a v1beta2 ClusterQueue. On the job kinds of other operators, a field like no
known one is only a warning outside `--scope complete`, since the operator may be newer than qlint.""",
    failing=flavor("{nodeLables: {pool: gpu}}"),
    passing=flavor("{nodeLabels: {pool: gpu}}"),
)
def unknown_field(analysis: Analysis) -> Iterator[Problem]:
    for refusal, affected in analysis.causes(UnknownField):
        hint, proposals = _advice(refusal)
        yield _problem(refusal, affected, hint or "unknown field", hint=hint, part="key", proposals=proposals)


def _advice(refusal: UnknownField) -> tuple[str, list[Proposal]]:
    subject, path, field = refusal.subject, refusal.path, refusal.path[-1]
    if refusal.meant:
        rename = Proposal(
            f"rename {field} to {refusal.meant}", (RenameKey(subject, path, refusal.meant),), True
        )
        if refusal.known_in:
            return f"{subject.version} calls it {refusal.meant}", [rename]
        return f"did you mean {refusal.meant}?", [rename]
    if refusal.belongs_in is not None:
        home = f"under {dotted(refusal.belongs_in)}" if refusal.belongs_in else "at the top level"
        moved = SetValue(subject, (*refusal.belongs_in, field), value_at(subject.data, *path))
        return f"it belongs {home}", [Proposal(f"move {field} {home}", (moved, Remove(subject, path)))]
    return f"{refusal.known_in} has it, {subject.version} does not" if refusal.known_in else "", []


@rule(
    name="api-version-unserved",
    severity="error",
    summary="The cluster does not serve the object's kind in this API version.",
    why="""\
Applying it fails with "no matches for kind". Alpha versions are dropped after a release or two, and a new
version exists only from the release that brings it. Fields may differ between versions, so check them
too.

`--kueue-version` and `--kubernetes-version` say which releases the cluster runs. Where neither they nor
the inputs say, a version that some supported release serves is at most a warning outside `--scope
complete`.""",
    failing=flavor(version="v1"),
    passing=flavor(),
)
def api_version_unserved(analysis: Analysis) -> Iterator[Problem]:
    for refusal, affected in analysis.causes(UnservedVersion):
        proposals = [
            Proposal(f"use {served}", (SetValue(refusal.subject, ("apiVersion",), served),))
            for served in reversed(refusal.served)
        ]
        yield _problem(refusal, affected, "not served", proposals=proposals)


@rule(
    name="refused",
    severity="error",
    summary="An admission webhook, a validation rule or an admission plugin refuses the object.",
    why="""\
Each value is well-formed, but together they break a rule of Kueue, Volcano or Kubernetes. The object is
never stored, so the sync fails and whatever refers to the object finds nothing. The message names the
rule.""",
    failing=pod_group("{basic: {}, gang: {minCount: 2}}"),
    passing=pod_group("{basic: {}}"),
)
def refused(analysis: Analysis) -> Iterator[Problem]:
    for refusal, affected in analysis.causes(Refusal):
        yield _problem(refusal, affected, "refused")
