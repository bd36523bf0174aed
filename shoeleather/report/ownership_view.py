"""A report's ownership as its templates need it."""

from shoeleather.records.ownership import Chain, Ownership, Tie, TieKind
from shoeleather.rules.registers import wording

MOST_CHAINS = 4  # shown of one stake


class OwnershipView:
    particulars = staticmethod(wording.particulars)
    candidate_line = staticmethod(wording.candidate_line)
    identifier_of = staticmethod(wording.identifier_of)
    holding = staticmethod(wording.holding)
    most_chains = MOST_CHAINS

    def __init__(self, ownership: Ownership) -> None:
        self._ownership = ownership
        self._ties = {tie.id: tie for tie in ownership.ties}
        self.parties = {party.id: party for party in ownership.parties}
        current = [tie for tie in ownership.ties if tie.is_current]
        self.owners = [tie for tie in current if tie.kind != TieKind.OFFICER]
        self.officers = [tie for tie in current if tie.kind == TieKind.OFFICER]
        self.former = [tie for tie in ownership.ties if not tie.is_current]

    @property
    def own_officers(self) -> list[Tie]:
        return [tie for tie in self.officers if tie.company == self._ownership.parties[0].id]

    def route(self, chain: Chain) -> str:
        return wording.route(self._ownership, [chain])

    def working(self, chain: Chain) -> str:
        """Returns the bands that were multiplied, from the top down."""
        bands = [self._ties[tie_id].shares for tie_id in reversed(chain.tie_ids)]
        return " × ".join(f"({band})" for band in bands) if chain.shares and len(bands) > 1 else ""
