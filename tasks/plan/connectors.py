"""Chooses the lookups of a plan. Their queries go to outside services, so only the brief may shape them."""

import re
from collections.abc import Iterator, Mapping, Sequence

from connectors.lookup import Connector, has_name
from connectors.lookup.spec import Access
from prompts import steps
from prompts.signatures import Choice
from prompts.steps import Assistant
from shoeleather.brief import Brief
from shoeleather.errors import UsageError
from shoeleather.records.ownership import Ownership
from shoeleather.settings import Settings
from shoeleather.settings.playbooks import as_typed
from shoeleather.text.lexicon import STATE_CODES
from shoeleather.text.names import find_names
from shoeleather.text.terms import STOP_WORDS, has_legal_form, terms
from tasks.plan.lookups import REGISTERS, Lookup, permitted
from tasks.plan.questions import Inquiry, Plan
from tasks.vetting import Rejection, vet_label

_ASKING = set(
    terms("find list search show tell give look research investigate records about many much say says said mention")
)
_WORD = r"\w(?:[\w.&'’-]*\w)?"
_LONGEST_PHRASE = 3  # words that may stand for a name
_OWN_NAME_WORDS = 3  # a name so long is not the service's: Edgar Allan Poe


def calls_for(spec: Connector, text: str) -> bool:
    for name in find_names(text):
        if len(name.split()) >= _OWN_NAME_WORDS and name.lower() not in spec.cues:
            text = text.replace(name, _without(name, [spec.name]))
    return bool(_cues_in(text, [*spec.cues, *spec.topics]) or spec.recognise(text))


def lookups_about(
    spec: Connector, text: str, question_id: str | None, subjects: Sequence[str], insists: bool = False
) -> list[Lookup]:
    """What the connector itself recognises in the text; and its names or keywords, with each choice that it cues."""
    known = spec.recognise(text)
    cued = [spec.cued_options[cue] for cue in _cues_in(text, list(spec.cued_options))]
    if spec.takes == "name":
        # A goal's other names are only its subject's setting, but a question may be about someone else.
        names = _names(spec, text) if question_id or not subjects else []
        names = [*subjects, *(name for name in names if not any(has_name(subject, name) for subject in subjects))]
        if not (names or known):
            phrases = _phrases(spec, text)
            is_plain = len(phrases) == 1 and len(phrases[0].split()) <= _LONGEST_PHRASE
            names = [" ".join(phrases)] if insists or (is_plain and (cued or text.islower())) else []
        queries = [name for name in names if not any(has_name(query, name) for query, _ in known)]
    else:
        queries = [] if known else list(subjects) or [" ".join(_phrases(spec, text)) or text]
    asked = [*known, *((query, options) for query in queries if query for options in cued or [{}])]
    return [
        Lookup(connector=spec.name, query=q, options={k: as_typed(v) for k, v in o.items()}, question_id=question_id)
        for q, o in asked
    ]


def _names(spec: Connector, text: str) -> list[str]:
    """With what stands in quotation marks. "In Ohio" names no party."""
    quoted = re.findall(r'["“]([^"“”]*\w[^"“”]*)["”]', text)
    # Other cues may be part of a name, as "foundation" is.
    bare = _without(_without(text, quoted), list(spec.cued_options))
    about_service = set(terms(" ".join([*_cues_in(text, spec.cues), spec.name, spec.publisher]))) | _ASKING
    names = [*quoted, *(name for name in find_names(bare) if not set(terms(name)) <= about_service)]
    return [name for name in names if not (name in STATE_CODES and f" in {name}" in text)]


def _phrases(spec: Connector, text: str) -> list[str]:
    """The runs of telling words, without those that only called for the service."""
    service = [*spec.cues, *spec.cued_options, spec.name, spec.publisher.removeprefix("The ")]
    runs: list[list[str]] = [[]]
    for word in re.findall(rf"{_WORD}|,", _without(text, service)):
        if word.lower() in STOP_WORDS or set(terms(word)) <= _ASKING:
            runs.append([])
        else:
            runs[-1].append(word)
    return [" ".join(run) for run in runs if run]


def _cues_in(text: str, cues: Sequence[str]) -> list[str]:
    return [cue for cue in cues if re.search(_any_of([cue]), text)]


def _without(text: str, phrases: Sequence[str]) -> str:
    return re.sub(_any_of(phrases), ",", text) if phrases else text


def _any_of(cues: Sequence[str]) -> str:
    return rf"(?i)(?<!\w)(?:{'|'.join(map(re.escape, sorted(cues, key=len, reverse=True)))})s?(?!\w)"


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
    for choice in steps.choose_sources(assistant, brief.goal, texts, services, most):
        if lookup := _vetted(choice, {spec.name: spec for spec in specs}, questions, known, plan.rejected):
            yield lookup


def _described(spec: Connector) -> str:
    options = "; ".join(f"{name}: {values}" for name, values in spec.option_values.items())
    described = f"{spec.name} ({spec.takes}): {spec.description}"
    return f"{described}. Options: {options}" if options else described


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
