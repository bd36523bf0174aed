"""The steps that are one call to a chat model. Each fits its inputs to the context, and returns unchecked text."""

from collections.abc import Sequence

from prompts.asker import STEP_TIERS, Asker, numbered
from prompts.signatures import (
    Calculate,
    Choice,
    ChooseSources,
    Clarify,
    Criticise,
    Doubt,
    FillCells,
    Filling,
    FollowUp,
    Guess,
    Hypothesise,
    Move,
    Perspectives,
    Plan,
    PlannedQuestion,
    Proposal,
    Review,
    Sceptic,
    Steer,
    Translate,
)

FEWEST_SERVICES = 10  # that a long list of questions leaves room for

CALCULATE = "calculate"


class Assistant(Asker):
    """An asker that also has the steps that clarify, plan, follow up and translate."""

    def clarify(self, goal: str, limit: int) -> list[str]:
        reply = self.ask("clarify", Clarify, limit, goal=goal)
        return reply.clarifications[:limit] if reply else []

    def plan(
        self, goal: str, perspectives: Sequence[str], already_asked: Sequence[str], limit: int
    ) -> list[PlannedQuestion]:
        views = numbered(perspectives)
        asked = "\n".join(self.fitting("plan", already_asked, goal + views)) or "nothing"
        reply = self.ask("plan", Plan, limit, goal=goal, perspectives=views, already_asked=asked)
        return reply.questions[:limit] if reply else []

    def follow_up(self, question: str, quotes: Sequence[str], limit: int) -> list[str]:
        shown = numbered(self.fitting("follow up", quotes, question)) or "none yet"
        reply = self.ask("follow up", FollowUp, limit, question=question, quotes=shown)
        return reply.queries[:limit] if reply else []

    def translate(self, quote: str) -> tuple[str, str] | None:
        """The English, and the model's name."""
        reply = self.ask("translate", Translate, 1, quote=quote)
        return (reply.english, self._gate.tiers[STEP_TIERS["translate"]].label) if reply else None


def perspectives(asker: Asker, goal: str, limit: int) -> list[str]:
    reply = asker.ask("perspectives", Perspectives, limit, goal=goal)
    return reply.perspectives[:limit] if reply else []


def hypothesise(asker: Asker, goal: str, questions: Sequence[str], limit: int) -> list[Guess]:
    """Questions are numbered from 1. A guess about one that was not shown is dropped."""
    shown = asker.fitting("hypothesise", questions, goal)
    reply = shown and asker.ask("hypothesise", Hypothesise, limit, goal=goal, questions=numbered(shown))
    return [guess for guess in reply.hypotheses[:limit] if 1 <= guess.question <= len(shown)] if reply else []


def choose_sources(
    asker: Asker, goal: str, questions: Sequence[str], services: Sequence[str], limit: int
) -> list[Choice]:
    step = "choose sources"
    asked = numbered(asker.fitting(step, questions, goal + "\n".join(services[:FEWEST_SERVICES])))
    shown = "\n".join(asker.fitting(step, services, goal + asked))
    reply = shown and asker.ask(step, ChooseSources, limit, goal=goal, questions=asked, services=shown)
    return reply.lookups[:limit] if reply else []


def doubt(asker: Asker, question: str, quotes: Sequence[str], earlier: Sequence[str]) -> Doubt | None:
    raised = "\n".join(earlier) or "none"
    shown = numbered(asker.fitting("doubt", quotes, question + raised)) or "none yet"
    reply = asker.ask("doubt", Sceptic, 1, question=question, quotes=shown, earlier_doubts=raised)
    return reply.doubts[0] if reply and reply.doubts else None


def criticise(asker: Asker, sections: Sequence[str]) -> dict[int, Review]:
    """By each section's place, from 0."""
    reviews: dict[int, Review] = {}
    done = 0
    while shown := asker.fitting("criticise", sections[done:], ""):
        reply = asker.ask("criticise", Criticise, len(shown), sections=numbered(shown))
        given = reply.reviews if reply else []
        reviews |= {done + review.section - 1: review for review in given if 1 <= review.section <= len(shown)}
        done += len(shown)
    return reviews


def fill_cells(asker: Asker, subject: str, columns: Sequence[str], sentences: Sequence[str]) -> list[Filling]:
    """Columns and sentences are numbered from 1. A cell that points at neither is dropped."""
    listed = numbered(columns)
    shown = asker.fitting("fill", sentences, subject + listed)
    reply = shown and asker.ask(
        "fill", FillCells, len(columns), subject=subject, columns=listed, sentences=numbered(shown)
    )
    cells = reply.cells if reply else []
    return [cell for cell in cells if 1 <= cell.column <= len(columns) and 1 <= cell.sentence <= len(shown)]


def propose(asker: Asker, goal: str, quotes: Sequence[str], limit: int, refused: Sequence[str] = ()) -> list[Proposal]:
    """Asks for arithmetic. The model names figures, and never types one into its code."""
    listed = numbered(refused) or "none"
    shown = asker.fitting(CALCULATE, quotes, Calculate.instructions + goal + listed)
    reply = shown and asker.ask(CALCULATE, Calculate, limit, goal=goal, quotes=numbered(shown), refused=listed)
    return reply.calculations[:limit] if reply else []


def next_move(asker: Asker, goal: str, questions: Sequence[str], journal: Sequence[str]) -> Move | None:
    """It sees the latest of the journal, and as many questions as leave room for that."""
    listed = numbered(asker.fitting("steer", questions, goal + "".join(journal[-2:])))
    latest = reversed(asker.fitting("steer", journal[::-1], goal + listed))
    reply = asker.ask("steer", Steer, 1, goal=goal, questions=listed, journal="\n".join(latest) or "nothing yet")
    return reply.move if reply else None
