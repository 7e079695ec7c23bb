"""The limit on the work of one search."""

from clawc import limits

# One state counts for this many moves, so that a search through large states ends as soon.
MOVES_A_STATE = 8


class OverBudgetError(Exception):
    """The search would pass its limit of states."""


class Budget:
    def __init__(self, states: int = limits.SEARCH_STATES) -> None:
        self.moves_left = states * MOVES_A_STATE

    def spend(self, moves: int) -> None:
        self.moves_left -= moves
        if self.moves_left < 0:
            raise OverBudgetError
