"""The order in which one cycle handles the heads of a cohort tree."""

from collections.abc import Iterator, Sequence

from qlint.kueue.installation import Installation
from qlint.kueue.scheduler.contenders import Occupancy
from qlint.kueue.scheduler.nomination import Nomination
from qlint.kueue.scheduler.quota import Member, Share
from qlint.kueue.scheduler.shares import Shares

_Standing = tuple[bool, Share, int, int]


class Ordering:
    def __init__(self, installation: Installation, occupancy: Occupancy, shares: Shares) -> None:
        self._occupancy = occupancy
        self._shares = shares
        self._fair = installation.configuration.fair_sharing
        self._by_priority = installation.gate("PrioritySortingWithinCohort")
        self._lenders_first = installation.gate("FairSharingPrioritizeNonBorrowing")

    def of(self, nominations: Sequence[Nomination]) -> Iterator[Nomination]:
        """Lazy, since fair shares change with each head that is handled."""
        if len(nominations) == 1:
            return iter(nominations)
        if self._fair:
            return self._by_tournament(nominations)
        return iter(sorted(nominations, key=lambda one: (one.assignment.level, *self._seniority(one))))

    def _seniority(self, nomination: Nomination) -> tuple[int, int]:
        contender = nomination.contender
        return contender.queue_rank if self._by_priority else (0, contender.age)

    def _by_tournament(self, nominations: Sequence[Nomination]) -> Iterator[Nomination]:
        """Each cohort sends up the head that would leave its own branch with the lowest share."""
        # A queue has one head, so its own standing holds for the whole cycle.
        at_home = {one: self._standing(one, one.contender.member) for one in nominations}
        waiting: dict[Member, list[Nomination]] = {}
        for nomination in sorted(nominations, key=at_home.__getitem__, reverse=True):
            member = nomination.contender.member
            waiting.setdefault(member.parent or member, []).append(nomination)
        cohorts = {above: None for cohort in waiting for above in cohort.upwards()}
        lowest_first = sorted(cohorts, key=lambda cohort: cohort.height)
        for _ in nominations:
            sent_up: dict[Member | None, list[tuple[_Standing, Nomination]]] = {}
            for cohort in lowest_first:
                entrants = sent_up.get(cohort, []) + [
                    (at_home[one], one) for one in waiting.get(cohort, [])[-1:]
                ]
                if entrants:
                    winner = min(entrants, key=lambda entrant: entrant[0])[1]
                    sent_up.setdefault(cohort.parent, []).append((self._standing(winner, cohort), winner))
            winner = sent_up[None][0][1]
            waiting[winner.contender.member.parent or winner.contender.member].pop()
            yield winner

    def _standing(self, nomination: Nomination, member: Member) -> _Standing:
        holding = nomination.holding
        asked = [account.pair for account, amount in holding.charges.items() if amount]
        self._occupancy.charge(holding, 1)
        borrows, share = self._lenders_first and member.exceeds_quota(asked), self._shares.of(member)
        self._occupancy.charge(holding, -1)
        return borrows, share, *self._seniority(nomination)
