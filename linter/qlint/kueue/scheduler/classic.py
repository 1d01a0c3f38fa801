"""Classic preemption: Kueue's `classicalPreemptions`."""

from collections.abc import Iterator
from itertools import chain

from qlint.core.unknown import Unknown
from qlint.kueue.scheduler.contenders import Contender, Victim
from qlint.kueue.scheduler.eviction import Eviction
from qlint.kueue.scheduler.quota import Member


class ClassicSearch:
    def __init__(self, eviction: Eviction) -> None:
        self._eviction = eviction
        self._policies = eviction.policies
        self._reclaims = self._policies.reclaim != "Never" and eviction.preemptor.member.parent is not None
        self._entitled = self._entitlements() if self._reclaims else {}
        self._may_stay = self._reclaims and self._may_stay_within_quota()
        by_priority = self._may_stay or self._policies.while_borrowing != "Never"
        self._borrowers = {
            True: self._borrowing_queues(True),
            False: self._borrowing_queues(False) if by_priority else set(),
        }

    def run(self) -> list[Victim]:
        eviction = self._eviction
        for borrowing in self._attempts():
            for victim in self._candidates(borrowing):
                eviction.remove(victim)
                if eviction.fits(borrowing):
                    eviction.spare_the_needless(borrowing)
                    return eviction.restore()
            eviction.restore()
        return []

    def _entitlements(self) -> dict[Member, bool]:
        """For each cohort above: whether the preemptor's branch of it has the quota for the request."""
        entitled, holds = {}, False
        remaining = list(self._eviction.charges.items())
        for member in self._eviction.preemptor.member.upwards():
            if member.parent:
                holds = holds or all(one.usage + amount <= one.subtree for one, amount in remaining)
                entitled[member.parent] = holds
                remaining = [
                    (one.parent, one.beyond_local(amount)) for one, amount in remaining if one.parent
                ]
        return entitled

    def _attempts(self) -> list[bool]:
        """Whether the preemptor may end up borrowing, for each attempt in turn."""
        if not self._may_stay:
            return [True]
        eviction = self._eviction
        accounts = eviction.preemptor.member.accounts
        forbidden = self._policies.while_borrowing == "Never"
        if forbidden and any(accounts[pair].usage >= accounts[pair].subtree for pair in eviction.contended):
            return [True]
        if next(self._elsewhere(entitled=True), None):
            return [True, False]
        if not next(self._elsewhere(entitled=False), None):
            return [True]
        return [False, True] if forbidden else [True, False]

    def _may_stay_within_quota(self) -> bool:
        """If not, an attempt without borrowing fails whoever is evicted, and can be left out."""
        eviction = self._eviction
        return all(
            (excess := one.usage + amount - one.subtree) <= 0
            or excess <= eviction.occupancy.evictable_at_home(eviction.preemptor, one)
            for one, amount in eviction.charges.items()
        )

    def _candidates(self, borrowing: bool) -> Iterator[Victim]:
        if not self._reclaims:
            return self._eviction.at_home()
        reclaim = f"reclaimWithinCohort: {self._policies.reclaim}"
        by_right = (Victim(other, reclaim) for other in self._elsewhere(entitled=True))
        return chain(by_right, self._by_priority(borrowing, reclaim), self._eviction.at_home())

    def _by_priority(self, borrowing: bool, reclaim: str) -> Iterator[Victim]:
        policies, highest = self._policies, self._eviction.preemptor.priority - 1
        if policies.while_borrowing == "Never" and borrowing:
            return
        threshold = policies.max_priority_threshold
        if threshold is not None and not isinstance(threshold, Unknown):
            highest = min(highest, threshold)
        for other in self._elsewhere(entitled=False):
            if policies.while_borrowing != "Never" and other.priority <= highest:
                yield Victim(other, f"borrowWithinCohort: {policies.while_borrowing}")
            elif borrowing:
                return
            else:
                yield Victim(other, reclaim)

    def _elsewhere(self, entitled: bool) -> Iterator[Contender]:
        """Those of other queues whose branch is over its quota, all the way up to the common cohort."""
        if not (queues := self._borrowers[entitled]):
            return
        eviction, home = self._eviction, self._eviction.preemptor.member
        for other in eviction.occupancy.evictable(home.root, eviction.preemptor, self._policies.reclaim):
            if other.member in queues and not other.pairs.isdisjoint(eviction.contended):
                # The victims so far may have brought the branch back within its quota.
                member = other.member
                while (
                    member.parent
                    and member not in self._entitled
                    and member.exceeds_quota(eviction.contended)
                ):
                    member = member.parent
                if member in self._entitled:
                    yield other

    def _borrowing_queues(self, entitled: bool) -> set[Member]:
        """Before anybody is removed. Usage only falls during a search, so no other comes to borrow."""
        home, contended = self._eviction.preemptor.member, self._eviction.contended
        cohorts = [cohort for cohort, holds in self._entitled.items() if holds is entitled]
        found: set[Member] = set()
        for cohort in cohorts:
            accounts = [cohort.accounts[pair] for pair in contended if pair in cohort.accounts]
            over = {one.member for account in accounts for one in account.children if one.usage > one.subtree}
            over.discard(home)
            cohorts += [member for member in over if member.children and member not in self._entitled]
            found |= over
        return {member for member in found if not member.children}
