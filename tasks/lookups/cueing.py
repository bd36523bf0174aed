"""What the user's own words ask of one connector."""

import re
from collections.abc import Sequence

from connectors.lookup import Connector, has_name
from shoeleather.settings.playbooks import as_typed
from shoeleather.text.lexicon import STATE_CODES
from shoeleather.text.names import find_names
from shoeleather.text.terms import STOP_WORDS, terms
from tasks.lookups.lookup import Lookup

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
