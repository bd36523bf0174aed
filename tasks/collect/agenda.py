"""What a job has set out to learn: its plan as revised so far, and the searches that would widen each question."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

from shoeleather.records import Source
from shoeleather.records.tables import UserTable
from shoeleather.report.render import render
from shoeleather.text.plurals import counted
from tasks.collect.frontier import Frontier
from tasks.plan.connectors import lookups_for_added
from tasks.plan.previous import Previous
from tasks.plan.questions import Inquiry, Plan
from tasks.plan.table_questions import dossier_questions, row_questions, users_table
from tasks.run import Run


class Agenda:
    def __init__(self, run: Run, plan: Plan, frontier: Frontier, previous: Previous | None = None) -> None:
        self._run, self._versions = run, count(1)
        self.plan, self.frontier = plan, frontier
        self.previous = previous
        """Only a watch's run has one."""
        self.table: UserTable | None = None
        self.hints: dict[str, list[str]] = defaultdict(list)
        """Queries that widen the search of what has been read, by question."""

    def begin(self) -> None:
        """Queues the plan's searches and lookups, and stores it."""
        run, plan = self._run, self.plan
        run.problems.reject(plan.rejected)
        self.frontier.add_lookups(plan.lookups)
        for question in plan.questions:
            suggested = self.previous.queries.get(question.id, []) if self.previous else []
            if run.brief.web:
                self.frontier.add_queries(question.id, question.queries[: run.depth.queries] + suggested)
            self.hints[question.id] = suggested or _own_hints(question)
        self._store()
        source = (
            f" from the {plan.playbook.name} playbook, about {' and '.join(plan.subjects)}" if plan.playbook else ""
        )
        run.folder.log("intake", "planned", f"Planned {counted(len(plan.questions), 'question')}{source}.")

    def add_questions(self, added: Sequence[Inquiry]) -> None:
        """The revised plan gets the depth's pages afresh."""
        run = self._run
        self.frontier.pages_left = run.depth.pages
        for question in added:
            self.plan.add(question)
            self.add_hints(question.id, _own_hints(question))
            if run.brief.web:
                self.frontier.add_queries(question.id, question.queries)
        self.plan.lookups += self.frontier.add_lookups(lookups_for_added(added, self.plan, run.brief))
        self._store()
        run.folder.log("intake", "planned", f"Planned again, with {counted(len(added), 'new question')}.")

    def add_tables(self, sources: Mapping[str, Source]) -> None:
        """Adds a question for each key of the user's table, and for each file that is owed a dossier."""
        brief, added = self._run.brief, []
        if not self.table and (table := users_table(self._run.folder, brief)):
            self.table, added = table, row_questions(table, brief.share_leads)
        if brief.corpus_dossier:
            added += dossier_questions(sources, self.plan.questions, brief.questions)
        if added:
            self.add_questions(added)

    def add_hints(self, question_id: str, queries: Iterable[str]) -> list[str]:
        """Returns those that are new."""
        new = [query for query in dict.fromkeys(queries) if query not in self.hints[question_id]]
        self.hints[question_id] = self.hints[question_id] + new
        return new

    def _store(self) -> None:
        stored = self.plan.model_copy(update={"rejected": []})
        self._run.folder.store_version("plan", next(self._versions), stored, render("plan.md", plan=self.plan))


def _own_hints(question: Inquiry) -> list[str]:
    """A model's query holds words that its question lacks. Code's queries do not."""
    return list(question.queries) if question.asked_by == "model" else []
