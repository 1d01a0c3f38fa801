"""Preemption under fair sharing: Kueue's `fairPreemptions`."""

from collections import deque
from collections.abc import Collection, Iterator, Sequence

from qlint.kueue.scheduler.contenders import Contender, Holding, Victim
from qlint.kueue.scheduler.eviction import Eviction
from qlint.kueue.scheduler.quota import Member, Share
from qlint.kueue.scheduler.shares import Shares

FINAL_SHARE = "LessThanOrEqualToFinalShare"
INITIAL_SHARE = "LessThanInitialShare"

_Candidates = dict[Member, deque[Contender]]


class FairSearch:
    def __init__(
        self, eviction: Eviction, shares: Shares, strategies: Sequence[str], free_within_quota: bool
    ) -> None:
        self._eviction = eviction
        self._shares = shares
        self._strategies = strategies
        self._free_within_quota = free_within_quota
        self._home = eviction.preemptor.member
        self._own_branch = {member.parent: member for member in self._home.upwards()}
        self._incoming = Holding(eviction.charges)

    def run(self) -> list[Victim]:
        eviction = self._eviction
        # Shares are compared as they would be with the preemptor admitted.
        eviction.occupancy.charge(self._incoming, 1)
        by_right = self._free_within_quota and not self._home.exceeds_quota(eviction.contended)
        candidates = self._candidates(by_right)
        found = bool(candidates) and any(map(self._fits_without, self._victims(candidates, by_right)))
        eviction.occupancy.charge(self._incoming, -1)
        if found:
            eviction.spare_the_needless()
        victims = eviction.restore()
        return victims if found else []

    def _candidates(self, by_right: bool) -> _Candidates:
        eviction, home = self._eviction, self._home
        candidates = {home: deque(eviction.candidates(home, eviction.policies.within_queue))}
        if eviction.policies.reclaim != "Never":
            # No strategy takes from a sibling whose share is below the lowest that the preemptor can reach.
            lowest = (False, 0.0) if by_right else self._share_without(home, candidates[home])
            members = [home.root]
            for member in members:
                if member.children:
                    members += member.children
                elif member is home or (member.parent is home.parent and self._shares.of(member) < lowest):
                    continue
                elif member.exceeds_quota(eviction.contended):
                    candidates[member] = deque(eviction.candidates(member, eviction.policies.reclaim))
        return {member: others for member, others in candidates.items() if others}

    def _share_without(self, member: Member, others: Collection[Contender]) -> Share:
        with self._eviction.occupancy.without(others):
            return self._shares.of(member)

    def _fits_without(self, victim: Victim) -> bool:
        eviction = self._eviction
        eviction.remove(victim)
        eviction.occupancy.charge(self._incoming, -1)
        fits = eviction.fits()
        eviction.occupancy.charge(self._incoming, 1)
        return fits

    def _victims(self, candidates: _Candidates, by_right: bool) -> Iterator[Victim]:
        """The caller removes each before it asks for the next."""
        policies, first = self._eviction.policies, self._strategies[0]
        spared: _Candidates = {}
        for member in self._by_share(candidates):
            others = candidates[member]
            if member is self._home:
                yield Victim(others.popleft(), f"withinClusterQueue: {policies.within_queue}")
            elif by_right:
                yield Victim(others.popleft(), f"reclaimWithinCohort: {policies.reclaim}")
            else:
                own, rival = self._rivals(member)
                while others and not self._allows(first, own, rival, others[0]):
                    spared.setdefault(member, deque()).append(others.popleft())
                if others:
                    yield Victim(others.popleft(), f"fairSharing: {first}")
        if len(self._strategies) > 1:
            for member in self._by_share(spared):
                other = spared.pop(member)[0]
                if self._allows(INITIAL_SHARE, *self._rivals(member), other):
                    yield Victim(other, f"fairSharing: {INITIAL_SHARE}")

    def _rivals(self, member: Member) -> tuple[Member, Member]:
        """The two branches of the lowest common cohort: the preemptor's, and the one that `member` is in."""
        rival = next(above for above in member.upwards() if above.parent in self._own_branch)
        return self._own_branch[rival.parent], rival

    def _allows(self, strategy: str, own: Member, rival: Member, other: Contender) -> bool:
        own_share, initial = self._shares.of(own), self._shares.of(rival)
        if strategy != FINAL_SHARE or own_share > initial:
            return own_share < initial
        return own_share <= self._share_without(rival, (other,))

    def _by_share(self, candidates: _Candidates) -> Iterator[Member]:
        """Again and again, the queue with candidates that is reached by following the highest shares."""
        branches: dict[Member, list[Member]] = {}
        for queue in list(candidates):
            for member in queue.upwards():
                if member.parent is None:
                    break
                known = member.parent in branches
                branches.setdefault(member.parent, []).append(member)
                if known:
                    break

        def is_open(member: Member) -> bool:
            if not (branches.get(member) or candidates.get(member)):
                return False
            return self._own_branch.get(member.parent) is member or member.exceeds_quota(member.accounts)

        def rank(member: Member) -> tuple[Share, bool, bool, int, int]:
            others = candidates.get(member)
            priority, earliness = others[0].victim_rank if others else (0, 0)
            return (
                self._shares.of(member),
                member in branches,
                member is not self._home,
                -priority,
                -earliness,
            )

        root, evicted = self._home.root, -1
        ranked: set[Member] = set()
        while is_open(root):
            if evicted != len(self._eviction.victims):
                evicted, ranked = len(self._eviction.victims), set()
            member = root
            while below := branches.get(member):
                if member not in ranked:
                    below.sort(key=rank)
                    ranked.add(member)
                if is_open(below[-1]):
                    member = below[-1]
                else:
                    below.pop()
            if member in candidates:
                yield member
