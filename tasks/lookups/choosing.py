"""The lookups of a plan. Their queries go to outside services, so only the brief may shape them."""

from collections.abc import Iterator, Mapping, Sequence

from connectors.lookup import Connector, has_name
from connectors.lookup.spec import Access
from prompts import steps as investigating
from prompts.signatures import Choice
from prompts.steps import Assistant
from shoeleather.brief import Brief
from shoeleather.errors import UsageError
from shoeleather.records.ownership import Ownership
from shoeleather.settings import Settings
from shoeleather.text.terms import has_legal_form, terms
from tasks.intake.planning import Inquiry, Plan
from tasks.lookups.cueing import calls_for, lookups_about
from tasks.lookups.lookup import Lookup
from tasks.lookups.permitted import permitted
from tasks.ownership.replies import REGISTERS
from tasks.vetting import Rejection, vet_label

# Of those that cues call for, and again of a model's.
MAX_CHOSEN = {"quick": 4, "standard": 12, "deep": 40}


def choose_lookups(plan: Plan, brief: Brief, settings: Settings, assistant: Assistant) -> list[Lookup]:
    allowed, most = permitted(brief), MAX_CHOSEN[brief.depth]
    specs, plan.lookups_left_out = allowed.open_to_planner, []
    asked = _asked(plan, brief)
    ready = [spec for spec in specs.values() if not Access(spec, settings).lack]
    chosen = [*_of_playbook(plan, specs), *_cued(asked, plan, brief), *_of_model(plan, brief, ready, assistant, most)]
    for spec in (spec for spec in allowed.named.values() if all(spec.name != one.connector for one in chosen)):
        for text, question_id in asked:
            chosen += lookups_about(spec, text, question_id, plan.subjects, insists=True)
    return _distinct(_untraced(chosen, plan, brief))


def registers_for(plan: Plan, brief: Brief) -> list[str]:
    """Returns the registers in which the subject's ownership is followed. With none, it is not."""
    if len(plan.subjects) != 1 or not (plan.playbook and any(topic.registers for topic in plan.playbook.topics)):
        return []
    return [name for name in REGISTERS if name in permitted(brief).open_to_planner]


def unmixed(lookups: Sequence[Lookup], ownership: Ownership | None) -> list[Lookup]:
    """Keeps the services that go by a name from giving the records of a company that is not the subject."""
    kept = []
    for one in lookups:
        if ownership and has_name(ownership.name, one.query):
            if ownership.candidates and one.connector == "opencorporates":  # it would give them all
                continue
            if ownership.parties and one.connector == "sec_facts" and not has_legal_form(one.query):
                one = one.model_copy(update={"query": ownership.parties[0].name})  # Compass Ltd is not Compass Inc
        kept.append(one)
    return kept


def _untraced(lookups: Sequence[Lookup], plan: Plan, brief: Brief) -> list[Lookup]:
    """Asked by name alone, one register could give the record of a company that is not the subject."""
    traced = registers_for(plan, brief)
    return [one for one in lookups if one.connector not in traced or not has_name(plan.subjects[0], one.query)]


def lookups_for_added(added: Sequence[Inquiry], plan: Plan, brief: Brief) -> list[Lookup]:
    """For the questions that the user asks afterwards."""
    return _cued([(question.text, question.id) for question in added if question.asked_by == "user"], plan, brief)


def _cued(asked: Sequence[tuple[str, str | None]], plan: Plan, brief: Brief) -> list[Lookup]:
    specs = permitted(brief).open_to_planner.values()
    cued = [
        lookup
        for text, question_id in asked
        for spec in specs
        if calls_for(spec, text)
        for lookup in lookups_about(spec, text, question_id, plan.subjects)
    ]
    distinct, most = _distinct(_untraced(cued, plan, brief)), MAX_CHOSEN[brief.depth]
    plan.lookups_left_out += distinct[most:]
    return distinct[:most]


def _distinct(lookups: Sequence[Lookup]) -> list[Lookup]:
    first: dict[str, Lookup] = {}
    return [lookup for lookup in lookups if first.setdefault(lookup.address.casefold(), lookup) is lookup]


def _asked(plan: Plan, brief: Brief) -> list[tuple[str, str | None]]:
    """What the user wrote, each with its question. With questions of their own, the goal may be only a title."""
    own = [(question.text, question.id) for question in plan.questions if question.asked_by in ("user", "goal")]
    return [*own, (brief.goal, None)] if plan.subjects else list(own)


def _of_playbook(plan: Plan, specs: Mapping[str, Connector]) -> Iterator[Lookup]:
    for question in plan.questions:
        for source in question.topic.sources if question.topic and question.subject else []:
            if source.name in specs:
                how = source.model_dump(include={"options", "screens"})
                yield Lookup(connector=source.name, query=question.subject or "", question_id=question.id, **how)


def _of_model(plan: Plan, brief: Brief, specs: list[Connector], assistant: Assistant, most: int) -> Iterator[Lookup]:
    questions = [question for question in plan.questions if not (question.topic and question.topic.is_collection)]
    known = ["\n".join([brief.goal, *brief.notes, *brief.questions])]
    # A small context holds only the start of the list.
    specs = sorted(specs, key=lambda spec: -len(set(terms(known[0])) & set(terms(spec.description))))
    texts, services = [question.text for question in questions], [_described(spec) for spec in specs]
    for choice in investigating.choose_sources(assistant, brief.goal, texts, services, most):
        if lookup := _vetted(choice, {spec.name: spec for spec in specs}, questions, known, plan.rejected):
            yield lookup


def _described(spec: Connector) -> str:
    options = "; ".join(f"{name}: {values}" for name, values in spec.option_values.items())
    return f"{spec.name} ({spec.takes}): {spec.description}" + f". Options: {options}" * bool(options)


def _vetted(
    choice: Choice,
    specs: Mapping[str, Connector],
    questions: Sequence[Inquiry],
    known: list[str],
    rejected: list[Rejection],
) -> Lookup | None:
    name = choice.service.strip().lower()
    given = [vet_label("option", option, known, rejected) for option in choice.options if option.strip()]
    query = vet_label("query", choice.query, known, rejected)
    options = {key.strip(): value.strip() for key, _, value in (option.partition("=") for option in given if option)}
    try:
        if name not in specs:
            raise UsageError("it is not among the services that were offered")
        specs[name].checked(options)
    except UsageError as error:
        rejected.append(Rejection(kind="lookup", text=f"{name}: {choice.query}", reasons=[str(error)]))
        return None
    question_id = questions[choice.question - 1].id if 1 <= choice.question <= len(questions) else None
    return (
        Lookup(connector=name, query=query, options=options, question_id=question_id) if query and all(given) else None
    )
