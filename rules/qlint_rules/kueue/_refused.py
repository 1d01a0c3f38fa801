"""The wording and the plain fixes that all of Kueue's refusals share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from qlint.core.documents import Part
from qlint.core.fields import value_at
from qlint.kube.faults import shown
from qlint.kueue import keys
from qlint.kueue.refusals import KueueRefusal
from qlint.plugin import Analysis, Manifest, Mark, Problem, Proposal, Remove, SetValue
from qlint_rules.kueue._dangling import held_up

RefusalT = TypeVar("RefusalT", bound=KueueRefusal)


def plain_proposals(refusal: KueueRefusal) -> Iterator[Proposal]:
    subject, path = refusal.subject, refusal.path
    field = next((step for step in reversed(path) if isinstance(step, str)), "").removeprefix(keys.PREFIX)
    if refusal.instead is not None:
        written = value_at(subject.data, *path)
        is_name = isinstance(written, str) and (isinstance(path[-1], int) or field.lower().endswith("name"))
        change = f"change {written}" if is_name else f"set {field}"
        value = refusal.instead if isinstance(refusal.instead, str) else shown(refusal.instead)
        yield Proposal(f"{change} to {value}", (SetValue(subject, path, refusal.instead),))
    if refusal.removable:
        what = f"this entry of {field}" if isinstance(path[-1], int) else field
        yield Proposal(f"remove {what}", (Remove(subject, path),))


def refused(
    analysis: Analysis,
    refusal_type: type[RefusalT],
    label: str = "refused",
    proposals: Callable[[RefusalT], Iterable[Proposal]] = plain_proposals,
) -> Iterator[Problem]:
    for refusal, affected in analysis.causes(refusal_type):
        yield refusal_problem(refusal, affected, label, partial(proposals, refusal))


def refusal_problem(
    refusal: KueueRefusal,
    affected: Sequence[Manifest],
    label: str,
    proposals: Callable[[], Iterable[Proposal]],
    related: Sequence[Mark] = (),
) -> Problem:
    subject = refusal.subject
    # A fault in a TrainJob's runtime refuses the job, and not the runtime.
    victim = subject if subject in affected else affected[0]
    if not refusal.made:
        fate = "may be refused" if refusal.doubt else "is refused"
    elif refusal.made == "Workload":
        fate = "is held and gets no Workload"
    else:
        fate = f"makes {refusal.made}s that are refused"
    part: Part = "key" if isinstance(value_at(subject.data, *refusal.path), dict | list) else "value"
    return Problem(
        f"{victim.ref.title} {fate}: {refusal.detail}",
        Mark(subject, refusal.path, label, part),
        related=[*related, *held_up(affected, subject)],
        affects=affected,
        doubt=refusal.doubt,
        proposals=proposals,
    )
