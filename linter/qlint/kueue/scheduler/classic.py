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
        if not self._reclaims:
            return [True]
        eviction = self._eviction
        accounts = eviction.preemptor.member.accounts
        forbidden = self._policies.while_borrowing == "Never"
        if forbidden and any(accounts[pair].usage >= accounts[pair].subtree for pair in eviction.contended):
            return [True]
        if not self._may_stay_within_quota():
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
            one.usage + amount <= one.subtree + eviction.occupancy.evictable_at_home(eviction.preemptor, one)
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
        if entitled not in self._entitled.values():
            return
        eviction, home = self._eviction, self._eviction.preemptor.member
        # Usage only falls during a search, so a queue that is passed over once stays passed over.
        passed = {home}
        for other in eviction.occupancy.evictable(home.root, eviction.preemptor, self._policies.reclaim):
            member = other.member
            if member in passed or other.pairs.isdisjoint(eviction.contended):
                continue
            while member not in self._entitled and member.parent and member.exceeds_quota(eviction.contended):
                member = member.parent
            if self._entitled.get(member) is entitled:
                yield other
            else:
                passed.add(other.member)
