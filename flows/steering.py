"""The agent strategy: a model decides when to search, analyse and write, with the pipeline's steps as its tools."""

from prompts.signatures import Move
from prompts.steps import next_move
from tasks.agent.steering import Notebook, Tools
from tasks.answer.answers import Answers, answer_all
from tasks.answer.models import Models
from tasks.collect.agenda import Agenda
from tasks.collect.collector import Collector
from tasks.run import Run, stage

WASTED_MOVES_IN_A_ROW = 3
MOVES_A_CYCLE = 12


@stage("let the agent search and analyse, cycle {cycle}")
def steer(
    run: Run, models: Models, collector: Collector, agenda: Agenda, answers: Answers, notebook: Notebook, cycle: int
) -> tuple[Answers, bool]:
    """Let it move until it asks for the report, runs out of moves or gets nowhere. Also says if it would go on."""
    answers = answer_all(run, models, collector.sources, agenda, answers)
    tools, made, wasted = Tools(models, collector, agenda, notebook, cycle, answers), list[Move](), 0
    while len(made) < MOVES_A_CYCLE and wasted < WASTED_MOVES_IN_A_ROW and run.limits.allows_search_or_read():
        shown = run.brief.goal, tools.progress(), list(notebook.journal)
        move = run.runner.one("choose the next move", next_move, models.assistant, *shown)
        if not move or move.tool in ("write", "finish"):
            return tools.answers, bool(move and move.tool == "write")
        was_useful = move not in made[-1:] and tools.make(move)
        made.append(move)
        wasted = 0 if was_useful else wasted + 1
        if not was_useful:
            notebook.tell(f"That {move.tool} was a repeat, or had a wrong number or query. Make another move.")
    return tools.answers, len(made) == MOVES_A_CYCLE
