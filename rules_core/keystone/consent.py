"""Moves that need the table's agreement. Nothing else in the game moves while one waits."""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar

from rules_core.decisions import Decision, yes_or_no
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.keystone.state import Keystone, Proposal
from rules_core.table import DIRECTOR

_BY_NAME: dict[str, "Proposed"] = {}


class ProposalMade(Event):
    proposal: Proposal

    def apply(self, state: Keystone) -> Keystone:
        return state.but(proposal=self.proposal)


class ProposalAnswered(Event):
    seat: str
    agreed: bool

    def apply(self, state: Keystone) -> Keystone:
        assert state.proposal is not None
        voters = tuple(seat for seat in state.proposal.voters if seat != self.seat)
        still_open = self.agreed and state.proposal.unanimous and voters
        return state.but(proposal=state.proposal.but(voters=voters) if still_open else None)

    def tell(self, state: Keystone) -> str:
        return "" if self.agreed else f"Turned down by {state.seats[self.seat].name}. Nothing is spent."


class Proposed(Move[Keystone]):
    """One other seat speaks for the table, unless the move is `unanimous`."""

    unanimous: ClassVar[bool] = False

    def __init__(self) -> None:
        _BY_NAME[self.name] = self

    def enact(self, play: Play[Keystone], answer: Answer) -> None:
        raise NotImplementedError

    def concerned(self, state: Keystone, answer: Answer) -> Iterable[str]:
        """The seats that have a say."""
        if self.unanimous:
            return state.writers
        return () if answer.seat == DIRECTOR else state.seats

    def summary(self, state: Keystone, answer: Answer) -> str:
        return ": ".join(filter(None, [answer.decision.prompt, answer.get("name"), answer.get("fact")]))

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        concerned = dict.fromkeys(self.concerned(play.state, answer))
        voters = tuple(seat for seat in concerned if seat != answer.seat and not play.state.seats[seat].assistant)
        if not voters:
            self.enact(play, answer)
            return
        # Lists, because that is what the log gives back.
        values: dict[str, Any] = {k: list(v) if isinstance(v, tuple) else v for k, v in answer.values.items()}
        proposal = Proposal(
            move=self.name,
            seat=answer.seat,
            actor=answer.decision.actor,
            values=values,
            summary=self.summary(play.state, answer),
            voters=voters,
            unanimous=self.unanimous,
        )
        play.emit(ProposalMade(proposal=proposal))


class Consent(Move[Keystone]):
    rule = "consent"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if proposal := state.proposal:
            prompt = f"Proposed by {state.seats[proposal.seat].name}. {proposal.summary}"
            for seat in proposal.voters:
                yield self.ask(seat, prompt, yes_or_no("agree", "Agreed", default=True))

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        proposal, agreed = play.state.proposal, answer["agree"] == "yes"
        assert proposal is not None
        play.emit(ProposalAnswered(seat=answer.seat, agreed=agreed))
        if agreed and play.state.proposal is None:
            move = _BY_NAME[proposal.move]
            move.enact(play, Answer(move.ask(proposal.seat, proposal.summary, actor=proposal.actor), proposal.values))
