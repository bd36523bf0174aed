"""Reading a goal as people type it: whom it is about, which playbook suits it, and what it asks outright."""

import re
from pathlib import Path
from statistics import mean

from config.playbooks import NO_PLAYBOOK, SHIPPED_PLAYBOOKS, Playbook, load_playbook
from connectors.models.embeddings import Embeddings
from shoeleather.brief import Brief
from shoeleather.text.lexicon.capitals import LEGAL_FORM
from shoeleather.text.name_matching import has_name
from shoeleather.text.names import find_names
from shoeleather.text.terms import STOP_WORDS, has_legal_form, terms

MAX_SUBJECT_WORDS = 6

_REQUEST = re.compile(
    r""".*?\b(?:due[ -]diligence|kyc|kyb|background(?:er)?|dossier|profile|vetting|biography|comparison|differences?)
        (?:\s(?:check|report|review|research))?(?:\s(?:on|of|for|into|about|between)\b|:)?
      | .*?\b(?:known?|me|out)\sabout\b
      | (?:please\s)?(?:investigate|research|vet|look\sinto|check\sout|dig\sinto
        |who\sis|compare|track|follow|monitor|watch)\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_END_OF_SUBJECT = re.compile(
    rf"[:;?!(]|,(?! {LEGAL_FORM}(?![\w-]))|\s[-–—]\s|\.$|['’]s\b"
    r"|\s(?:before|ahead|for|as|to|with|who|which|that|in|on|including|and (?:its|his|her|their|any))\b",
    re.IGNORECASE,
)
_BETWEEN_SUBJECTS = re.compile(
    rf",?\s(?:vs\.?|versus|and|or|with|against|to)\s|,\s(?!{LEGAL_FORM}(?![\w-]))", re.IGNORECASE
)
_ASKS = r"(?:who|whom|whose|what|when|where|which|why|how|whether|is|are|was|were|has|have|had|does|do|did|can|will)\b"
_BETWEEN_PARTS = re.compile(rf"(?<=\?)\s+|;\s+|(?::|\.|\s[-–—]|,? and|,)\s+(?={_ASKS})", re.IGNORECASE)
_BILL_NUMBER = re.compile(r"\b(?:[HS]B|HR|H\.R\.) ?\d+\b")
_PERSONAL = re.compile(
    r"\b(?:mrs?|ms|dr|sir|dame|professor|senator|councill?or|mayor|minister|governor|judge|candidate|nominee)\b", re.I
)

# The embedding model knows what names of each kind look like.
_PEOPLE = (
    "Maria Gonzalez",
    "David Thompson",
    "Chinedu Okeke",
    "Li Wei",
    "Priya Sharma",
    "Ivan Petrov",
    "Ahmed Al-Sayed",
)
_COMPANIES = ("Apex Logistics", "Northwind Energy", "Brightline Software", "Harbor Foods", "Meridian Capital")
_PERSON_MARGIN = 0.08


def choose_playbook(
    goal: str, wanted: str | None, embeddings: Embeddings | None, home: Path | None = None
) -> tuple[Playbook | None, list[str]]:
    """The playbook and its subjects."""
    if wanted:
        playbook = None if wanted.strip().lower() == NO_PLAYBOOK else load_playbook(wanted, home)
        return playbook, (subjects_of(goal, playbook) or [goal]) if playbook else []
    is_only_a_name = find_names(goal) == [goal.rstrip(".")] and not re.match(_ASKS, goal, re.IGNORECASE)
    for playbook in (load_playbook(name, home) for name in SHIPPED_PLAYBOOKS):
        suits = any(re.search(pattern, goal, re.IGNORECASE) for pattern in playbook.goals)
        subjects = subjects_of(goal, playbook) if suits or (is_only_a_name and playbook.about) else []
        if len(subjects) < min(playbook.subjects, 2):
            continue
        if playbook.about != "person" or _is_person(subjects[0], goal, embeddings):
            return playbook, subjects
    return None, []


def choose_for(brief: Brief, embeddings: Embeddings | None, home: Path | None) -> tuple[Playbook | None, list[str]]:
    """The brief's subject stands in where the goal names nobody, or gives only a part of the name."""
    playbook, subjects = choose_playbook(brief.goal, brief.playbook, embeddings, home)
    if not brief.subject or (playbook and not playbook.about):
        return playbook, subjects
    named = [name for name in find_names(f"On {brief.goal}") if name in subjects and not _REQUEST.match(name)]
    if named and not has_name(brief.subject, named[0]):
        return playbook, subjects
    if not brief.playbook and (playbook or not re.match(_ASKS, brief.goal, re.IGNORECASE)):
        is_person = "born" in brief.identifiers or _is_person(brief.subject, brief.goal, embeddings)
        playbook = load_playbook("person" if is_person and "registration" not in brief.identifiers else "company", home)
    return playbook, [brief.subject] if playbook else []


def subjects_of(goal: str, playbook: Playbook) -> list[str]:
    request = _REQUEST.match(goal)
    rest = goal[request.end() :].strip() if request else goal
    if not terms(_END_OF_SUBJECT.split(rest)[0]):  # "Acme Ltd: due diligence"
        rest = goal
    if playbook.subject_nouns and (numbered := _BILL_NUMBER.search(rest)):
        return [numbered[0]]
    if described := _described(rest, playbook.subject_nouns):
        return [described]
    phrases = _BETWEEN_SUBJECTS.split(re.split(r"[;?(]|\s[-–—]\s", rest)[0]) if playbook.subjects > 1 else [rest]
    subjects = (_subject_in(phrase, anywhere=playbook.subjects == 1) for phrase in phrases)
    return list(dict.fromkeys(filter(None, subjects)))[: playbook.subjects]


def goal_parts(goal: str, subjects: list[str]) -> list[str]:
    """The questions in a goal. With subjects, a playbook covers the rest of it, so only real questions count."""
    parts = [part.strip() for part in _BETWEEN_PARTS.split(goal) if terms(part)]
    asked = [part for part in parts if re.match(_ASKS, part, re.IGNORECASE)]
    if subjects:
        asked = [part for part in asked if not _REQUEST.match(part)]
    elif len(asked) < 2 or len(asked) < len(parts):
        return [goal]
    about = " and ".join(subjects or find_names(parts[0])[:1])
    if not about:
        return [goal]
    return [naming(part[0].upper() + part[1:].rstrip("?.") + "?", about) for part in asked]


def naming(question: str, subject: str) -> str:
    """Cut from its goal, "who owns it?" must still say what it is about."""
    return question if set(terms(subject)[:1]) <= set(terms(question)) else f"{subject}: {question}"


def _described(text: str, nouns: list[str]) -> str | None:
    """The words that lead up to a noun, as in "the clean air bill" or "House Bill 12"."""
    match = re.search(rf"\b(?:{'|'.join(map(re.escape, nouns))})\b(?: \d+\b)?", text, re.IGNORECASE) if nouns else None
    if not match:
        return None
    phrase = [match.group()]
    for word in reversed(text[: match.start()].split()[-MAX_SUBJECT_WORDS:]):
        if word.lower() in (*STOP_WORDS, "new", "proposed", "draft") or re.search(r"['’]s$|[,:;]$", word):
            break
        phrase.insert(0, word)
    return " ".join(phrase) if len(terms(" ".join(phrase))) > 1 else None


def _subject_in(text: str, anywhere: bool) -> str | None:
    phrase = re.sub(r"^(?:the|a|an) ", "", _END_OF_SUBJECT.split(text)[0].strip(" \"“”'"), flags=re.IGNORECASE)
    is_short = 0 < len(phrase.split()) <= MAX_SUBJECT_WORDS and not re.match(_ASKS, phrase, re.IGNORECASE)
    if (
        is_short
        and has_legal_form(phrase)
        and (phrase.islower() or phrase[0].isupper())
        and not _REQUEST.search(phrase)
    ):
        return phrase
    phrase = re.sub(rf"^{_ASKS} ", "", phrase, flags=re.IGNORECASE)
    if names := find_names(f"On {phrase}") or (find_names(f"On {text}") if anywhere and not is_short else []):
        return max(names, key=has_legal_form)
    # Typed without capitals.
    return phrase if is_short and terms(phrase) and not STOP_WORDS & set(phrase.split()) else None


def _is_person(name: str, goal: str, embeddings: Embeddings | None) -> bool:
    if has_legal_form(name) or not 1 <= len(name.split()) <= 4:
        return False
    if _PERSONAL.search(goal) or goal.lower().startswith("who is"):
        return True
    if not embeddings or len(name.split()) == 1:
        return False
    people, companies = (mean(embeddings.similarities(name, examples)) for examples in (_PEOPLE, _COMPANIES))
    return people - companies > _PERSON_MARGIN
