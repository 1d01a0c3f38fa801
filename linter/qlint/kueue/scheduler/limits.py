"""Which field sets the most that a queue can get."""

from qlint.kueue.scheduler.quota import Account
from qlint.kueue.trials import Limit, LimitField


class Limits:
    """Remembers what it finds on the way, so that asking for every queue stays linear."""

    def __init__(self) -> None:
        self._ends: dict[Account, tuple[Account, Account | None]] = {}
        self._keepers: dict[Account, list[tuple[Account, Account]]] = {}

    def of(self, account: Account) -> Limit:
        if account.cap is not None and account.potential == account.cap:
            return _limit("borrowingLimit", account)
        end, keeper = self._end(account)
        if end.parent:
            return _limit("borrowingLimit", end)
        if keeper:
            return _limit("lendingLimit", keeper)
        return _limit("nominalQuota", account if account.potential == account.subtree else end)

    def _end(self, account: Account) -> tuple[Account, Account | None]:
        """The lowest account above whose borrowing limit binds, or else the root's.

        With it comes the account beside the way there that keeps most quota back.
        """
        way = []
        while account not in self._ends:
            if account.parent is None or account.potential == account.cap:
                self._ends[account] = (account, None)
            else:
                way.append(account)
                account = account.parent
        end, keeper = self._ends[account]
        for below in reversed(way):
            beside = next((one for child, one in self._top_keepers(account) if child is not below), None)
            if beside and (keeper is None or beside.local > keeper.local):
                keeper = beside
            self._ends[below], account = (end, keeper), below
        return end, keeper

    def _top_keepers(self, account: Account) -> list[tuple[Account, Account]]:
        """The two children under which most is kept back, each with the account that keeps it."""
        if account not in self._keepers:
            subtree = [account.top]
            for one in subtree:
                subtree += one.children
            for one in reversed(subtree):
                found = [(child, child) for child in one.children if child.local]
                found += [
                    (child, self._keepers[child][0][1])
                    for child in one.children
                    if not child.local and self._keepers[child]
                ]
                self._keepers[one] = sorted(found, key=lambda entry: -entry[1].local)[:2]
        return self._keepers[account]


def _limit(field: LimitField, account: Account) -> Limit:
    member = account.member
    path = (*account.quota.path, field) if account.quota else None
    return Limit(field, member.ref, member.holder.manifest if member.holder else None, path)
