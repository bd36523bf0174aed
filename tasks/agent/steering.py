"""The tools of the agent strategy. Their long results stay in the job's notes/, and the agent gets a summary."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from textwrap import shorten
from typing import NamedTuple

from prompts.signatures import Move
from shoeleather.records import Attempt, Origin
from shoeleather.report.render import render
from shoeleather.store.files import write_atomically
from shoeleather.store.folder import JobFolder
from shoeleather.text.plurals import counted
from shoeleather.text.terms import terms
from tasks.answer.answers import Answers, answer_all
from tasks.answer.models import Models
from tasks.collect.agenda import Agenda
from tasks.collect.collector import Collector
from tasks.evidence import Excerpt
from tasks.plan.questions import Inquiry
from tasks.vetting import is_instruction, one_line, vet_label

ENTRIES_INDEXED = 8
INDEX_WIDTH = 70
LONGEST_ENTRY = 700


class Result(NamedTuple):
    text: str
    excerpt: Excerpt | None = None


@dataclass
class Notebook:
    folder: JobFolder
    journal: list[str] = field(default_factory=list)
    _notes: list[list[str]] = field(default_factory=list)
    _quoted: dict[tuple[int, int], Excerpt] = field(default_factory=dict)

    def tell(self, summary: str) -> None:
        self.journal.append(one_line(summary))
        self.folder.log("agent", "moved", summary.partition("\n")[0])

    def keep(self, summary: str, results: Sequence[Result]) -> None:
        results = [result for result in results if not is_instruction(result.text)]
        self._notes.append(entries := [one_line(result.text) for result in results])
        number = len(self._notes)
        self._quoted |= {(number, at): result.excerpt for at, result in enumerate(results, 1) if result.excerpt}
        write_atomically(
            self.folder.path / "notes" / f"{number:04}.md", render("note.md", summary=summary, entries=entries)
        )
        index = [f"({at}) {_cut(entry, INDEX_WIDTH)}" for at, entry in enumerate(entries[:ENTRIES_INDEXED], 1)]
        self.tell(f"{summary}\nNote {number} has {len(entries)} entries: {' '.join(index)}" if entries else summary)

    def read(self, note: int, entry: int) -> bool:
        """Returns whether there is such an entry."""
        entries = self._notes[note - 1] if 1 <= note <= len(self._notes) else []
        if is_there := 1 <= entry <= len(entries):
            self.tell(f"Read entry {entry} of note {note}.\n{_cut(entries[entry - 1], LONGEST_ENTRY)}")
        return is_there

    def cite(self, note: int, entry: int) -> Excerpt | None:
        """Returns the quote of that entry, if it is one."""
        if excerpt := self._quoted.get((note, entry)):
            self.tell(f"Cited entry {entry} of note {note}.")
        return excerpt and excerpt.model_copy(update={"answers": True})


@dataclass
class Tools:
    """What the agent may do in one cycle."""

    models: Models
    collector: Collector
    agenda: Agenda
    notebook: Notebook
    cycle: int
    answers: Answers

    @property
    def questions(self) -> list[Inquiry]:
        return [question for question in self.agenda.plan.questions if not question.is_private]

    def progress(self) -> list[str]:
        return [f"{question.text} ({self.answers.shareable[question.id].status})" for question in self.questions]

    def make(self, move: Move) -> bool:
        """Returns whether the move did anything."""
        if move.tool == "read":
            return self.notebook.read(move.note, move.entry)
        if not (question := dict(enumerate(self.questions, 1)).get(move.question)):
            return False
        if move.tool == "search":
            return self._search(question, move)
        if move.tool == "cite":
            if excerpt := self.notebook.cite(move.note, move.entry):
                self.answers.notes.picks[question.id].append(excerpt)
            return bool(excerpt)
        evidence, sources = self.answers.shareable[question.id], self.collector.sources.index.sources
        summary = f"it is {evidence.status}, with {counted(len(evidence.answering), 'passage')}"
        entries = [Result(f"{one.text} ({sources[one.source].title})", one) for one in evidence.excerpts]
        self.notebook.keep(f"Analysed question {move.question}: {summary}.", entries)
        return True

    def _search(self, question: Inquiry, move: Move) -> bool:
        collector, frontier, run = self.collector, self.collector.frontier, self.collector.run
        # Like any model's query, it may hold no address, and no figure that the model was not shown.
        known = [run.brief.goal, *(question.text for question in self.questions), *self.notebook.journal]
        query, before = vet_label("query", move.query, known, run.problems.rejected), len(collector.sources.attempts)
        if not (query and self.agenda.add_hints(question.id, [query])):
            return False
        if run.brief.web and frontier.pages_left:
            frontier.add_results(collector.search(frontier.replace_queries(question.id, query), self.cycle))
            collector.take_in_pages(frontier.take_pages())
        self.answers = answer_all(run, self.models, collector.sources, self.agenda, self.answers)
        summary, entries = (
            self._new_pages(collector.sources.attempts[before:]) if run.brief.web else self._in_files(query)
        )
        self.notebook.keep(f"Searched for “{query}”, for question {move.question}: {summary}.", entries)
        return True

    def _new_pages(self, attempts: Sequence[Attempt]) -> tuple[str, list[Result]]:
        index, is_private = self.collector.sources.index, self.collector.sources.keeps_private
        sources = [index.sources[digest] for digest in dict.fromkeys(a.source for a in attempts if a.source)]
        shown = [source for source in sources if source.origin == Origin.PUBLIC or not is_private]
        summary = counted(len(shown), "new source")
        if failures := sum(attempt.fell_short for attempt in attempts):
            summary += f", and {failures} could not be checked"
        return summary, [
            Result(f"{s.title}: {passage.body}") for s in shown for passage in index.passages_of(s.sha256)[:1]
        ]

    def _in_files(self, query: str) -> tuple[str, list[Result]]:
        """Finds passages whoever they are about. The model that reads sees them too, and says whose matter each is."""
        self.answers.notes.searches.append(query)
        index = self.collector.sources.index
        passages = index.search(terms(query), self.collector.run.depth.hits)
        return counted(len(passages), "passage"), [
            Result(f"{p.body} ({index.sources[p.source].title})") for p in passages
        ]


def _cut(text: str, width: int) -> str:
    return shorten(text, width, placeholder="…") if " " in text[:width] else text[:width]
