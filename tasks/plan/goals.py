"""Reading a goal as people type it: whom it is about, which playbook suits it, and what it asks outright."""

import re
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from connectors.models.embeddings import Embeddings
from shoeleather.brief import Brief
from shoeleather.rules.identity.clues import is_place
from shoeleather.settings.playbooks import NO_PLAYBOOK, SHIPPED_PLAYBOOKS, Playbook, Topic, load_playbook
from shoeleather.text.lexicon import INSTITUTIONS, LEGAL_FORM
from shoeleather.text.name_matching import has_name
from shoeleather.text.names import find_names
from shoeleather.text.terms import STOP_WORDS, has_legal_form, terms, without_legal_form, words

MAX_SUBJECT_WORDS = 6
MIN_TOPIC_SIMILARITY = 0.55
TOPIC_MARGIN = 0.06  # a topic that is nearly as close as the closest is asked about too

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
    rf"[:;?!(]|,(?! {LEGAL_FORM}(?![\w-]))|\s[-–—]\s|\.$"
    rf"|['’]s\b(?!(?: (?-i:[A-Z])\w*)* {LEGAL_FORM}(?![\w-]))"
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
_STORY = re.compile(
    r"""(?:please\s)?(?:(?:tell|give|show)\sme\s|(?:find\sout|explain|write|build|make)\s|what(?:\sis|['’]s)\s)?
    (?: what(?:\shas|['’]s)?(?:\sreally)?\s?(?:ever\s)?(?:happened|went\swrong|became|become)
        \s(?:to|at|with|in|of|during)
      | (?:(?:the|an?)\s)?(?:(?:brief|short|full|whole)\s)?
        (?:history|time\s?line|chronology|story|rise\sand\sfall|(?:down)?fall|collapse)(?:\sof\sevents)?
        (?:\s(?:of|for|at|in|behind)|:)
    )\s(?P<after>.+)
    | (?:what|when)\sdid\s(?P<knower>.+?)\s(?:first\s)?(?:know|learn)\b.*\band\s(?:when|what)\b.*
    | (?P<before>.+?)(?:['’]s?|:|\s[-–—])\s(?:(?:an?|the)\s)?(?:history|story|what\shappened)\W*
    | (?P<titled>.+?)(?:['’]s?|:|\s[-–—])?\s(?:an?\s)?(?:time\s?line|chronology)\W*
    """,
    re.IGNORECASE | re.VERBOSE,
)
_BEFORE_A_PARTY = re.compile(
    r"\s(?:of|against|for|at|by|on|about|with|into|to|from|in|behind|involving|facing|regarding|concerning)\s", re.I
)
_AFTER_A_PARTY = re.compile(rf"['’]s?\s|:\s|\s[-–—]\s|(?<=\s)(?P<form>{LEGAL_FORM}\.?),?\s", re.IGNORECASE)
_ASKS_FOR_ANY = re.compile(r"(?:please )?(?:(?:is|are|were|was) there|ha(?:s|ve) there been|find|show(?: me)?) ", re.I)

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
        if playbook and playbook.subjects == 1 and (party := _party_asked_about(goal, playbook, embeddings)):
            return playbook, [party]
        return playbook, (subjects_of(goal, playbook) or [goal]) if playbook else []
    if story_of(goal):
        return None, []
    if not _REQUEST.match(goal) and goal.partition(" of ")[0].lower() not in INSTITUTIONS:
        for matter, party in _matters_and_parties(goal):
            if is_place(party):
                return None, []
            playbook = load_playbook("person" if _is_person(party, goal, embeddings) else "company", home)
            if _topics_like(matter, playbook, embeddings):
                return playbook, [party]
            if any(re.search(pattern, matter.strip(), re.IGNORECASE) for pattern in playbook.goals):
                return playbook, [party]  # "Red flags for Acme Ltd"
            if not _may_be_one_name(goal) and (has_legal_form(party) or find_names(goal) == [goal]):
                return None, []  # a specific question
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
    if not brief.subject or (playbook and not playbook.about) or (not playbook and story_of(brief.goal)):
        return playbook, subjects
    named = [name for name in find_names(f"On {brief.goal}") if name in subjects and not _REQUEST.match(name)]
    if named and not has_name(brief.subject, named[0]):
        return playbook, subjects
    if not brief.playbook and (playbook or not re.match(_ASKS, brief.goal, re.IGNORECASE)):
        is_person = "born" in brief.identifiers or _is_person(brief.subject, brief.goal, embeddings)
        playbook = load_playbook("person" if is_person and "registration" not in brief.identifiers else "company", home)
    return playbook, [brief.subject] if playbook else []


def story_of(goal: str) -> str | None:
    """Whom or what the goal wants the story of, as in "What happened to Acme?". None if it wants no story."""
    if not (story := _STORY.fullmatch(goal.strip())):
        return None
    told = story["after"] or story["knower"] or story["before"] or story["titled"]
    if not story["after"] and (_REQUEST.match(told) or re.match(_ASKS, told, re.IGNORECASE)):
        return None
    phrase = _without_article(_END_OF_SUBJECT.split(told)[0])
    return _subject_in(told, anywhere=False) or (phrase if terms(phrase) else None)


def topics_asked(goal: str, subject: str, playbook: Playbook, embeddings: Embeddings | None) -> list[str]:
    """The names of the topics that a goal such as "Debts of Acme Ltd" singles out."""
    request = _REQUEST.match(goal)
    before, named, after = goal[request.end() if request else 0 :].partition(subject)
    if not named or re.match(_ASKS, _ASKS_FOR_ANY.sub("", before).strip(), re.IGNORECASE):
        return []
    if request and not re.match(r"['’]s?\s", after):
        after = ""  # "..., chair of Acme" and "... before we sign" ask for nothing
    return _topics_like(f"{_ASKS_FOR_ANY.sub('', before)} {after}", playbook, embeddings)


def _party_asked_about(goal: str, playbook: Playbook, embeddings: Embeddings | None) -> str | None:
    for matter, party in _matters_and_parties(goal):
        if _topics_like(matter, playbook, embeddings) or (has_legal_form(party) and not _may_be_one_name(goal)):
            return party
    return None


def _matters_and_parties(goal: str) -> Iterator[tuple[str, str]]:
    """Each way to read a goal as a matter and a party: "Debts of Acme", "Acme's debts" or "Acme Ltd debts"."""
    goal = _ASKS_FOR_ANY.sub("", goal.strip().rstrip("?!"), count=1)
    if re.match(_ASKS, goal, re.IGNORECASE):
        return
    readings = [
        (goal[cut.end() :], goal[: cut.end("form") if cut["form"] else cut.start()])
        for cut in _AFTER_A_PARTY.finditer(goal)
    ]
    for cut in _BEFORE_A_PARTY.finditer(goal):
        party = _END_OF_SUBJECT.split(goal[cut.end() :])[0]
        readings.append((goal[: cut.start()] + goal[cut.end() + len(party) :], party))
    readings += [(goal.removeprefix(name), name) for name in find_names(f"On {goal}")[:1] if goal.startswith(name)]
    for matter, phrase in readings:
        party = re.sub(rf"^{_PERSONAL.pattern}\.? ", "", _without_article(phrase), flags=re.IGNORECASE)
        is_rest_of_name = has_legal_form(f"The {matter.strip()}") or matter.strip().lower() in INSTITUTIONS
        if terms(matter) and not is_rest_of_name and _is_a_name(party):
            yield matter, party


def _is_a_name(phrase: str) -> bool:
    """Whether it is one name and nothing more. Without capitals, only a legal form shows that."""
    if not 0 < len(phrase.split()) <= MAX_SUBJECT_WORDS:
        return False
    if phrase.islower() or phrase.isupper():
        inner = _BEFORE_A_PARTY.search(phrase.lower())
        is_one = not inner or phrase.lower()[: inner.start()].split()[-1] in INSTITUTIONS
        return is_one and (has_legal_form(phrase) or (phrase.isupper() and " " not in phrase))
    bare = without_legal_form(phrase)
    return find_names(f"On {bare}") == [bare.rstrip(".")] and not re.match(r"\w+s of ", phrase)


def _may_be_one_name(goal: str) -> bool:
    """ "House of Fraser Ltd" is a name, where "Permits of Acme Ltd" and "Permit for Acme Ltd" are not."""
    return bool(re.fullmatch(r"(?:\w*[^\Ws] of|\w+ of the) [^'’:?\d]+", goal, re.IGNORECASE))


def _topics_like(matter: str, playbook: Playbook, embeddings: Embeddings | None) -> list[str]:
    """The topics closest in meaning to each thing listed. A year makes it a specific question, which no topic is."""
    if re.search(r"\d{4}", matter):
        return []
    topics = [topic for topic in playbook.topics if not topic.is_collection]
    found: list[str] = []
    for listed in re.split(r",|\band\b|\bor\b", matter.lower()):
        asked = " ".join(word for word in words(listed) if word not in STOP_WORDS and word != "against")
        scores = {topic.name: _similarity(asked, topic, embeddings) for topic in topics if asked}
        least = max(MIN_TOPIC_SIMILARITY, max(scores.values(), default=0) - TOPIC_MARGIN)
        found += sorted((name for name in scores if scores[name] >= least), key=lambda name: -scores[name])
    return list(dict.fromkeys(found))


def _similarity(asked: str, topic: Topic, embeddings: Embeddings | None) -> float:
    texts = [text.replace("{subject}", "").strip() for text in (topic.name, topic.question, *topic.queries)]
    if embeddings:
        return max(embeddings.similarities(asked, [text for text in texts if text]))
    return float(set(terms(asked)) <= set(terms(" ".join(texts))))


def _without_article(phrase: str) -> str:
    return re.sub(r"^(?:the|a|an) ", "", phrase.strip(" \"“”'"), flags=re.IGNORECASE)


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
    if (story := _STORY.fullmatch(goal)) and story["knower"] and not subjects:
        return [goal]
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
    phrase = _without_article(_END_OF_SUBJECT.split(text)[0])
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
