"""An object's verdict in a word or two, also for a node that is only named."""

from typing import TYPE_CHECKING

from qlint.core import kinds
from qlint.core.manifests import Ref
from qlint.core.outcomes import FAULTY, Outcome

if TYPE_CHECKING:
    from qlint.analysis import Analysis

MISSING = "missing"


def verdict_text(outcome: Outcome) -> str:
    return f"{outcome.verdict} ({outcome.reason})" if outcome.reason else outcome.verdict


def outcome_of(ref: Ref, analysis: "Analysis") -> Outcome | None:
    return next(filter(None, map(analysis.outcomes.get, analysis.declared([ref]))), None)


def state_of(ref: Ref, analysis: "Analysis") -> str:
    """Its verdict, or what stands in for one. It is empty where there is nothing to say."""
    if ref in (analysis.graph.ring_above(ref) or ()):
        return "in a cycle"
    if outcome := outcome_of(ref, analysis):
        return "" if outcome.verdict == "accepted" else outcome.verdict
    if (
        analysis.graph.is_declared(ref)
        or ref.kind == kinds.COHORT
        or ref in analysis.volcano.state.tree.queues
    ):
        return ""
    return "not in the inputs" if analysis.store.doubt(ref) else MISSING


def is_fault(state: str) -> bool:
    return state in FAULTY or state in (MISSING, "in a cycle")


def above(ref: Ref, analysis: "Analysis") -> list[Ref]:
    """The group, queue or parent that it hangs from. A job under two schedulers has two."""
    graph = analysis.graph
    return [*graph.targets(ref, "queue"), *graph.targets(ref, "group"), *graph.targets(ref, "parent")]


def below(ref: Ref, analysis: "Analysis") -> list[Ref]:
    graph = analysis.graph
    return [*graph.children(ref), *graph.sources(ref, "group"), *graph.sources(ref, "queue")]
