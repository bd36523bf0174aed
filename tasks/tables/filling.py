"""The evidence for the open cells of one key of the user's table."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from shoeleather.markdown import plain
from shoeleather.records import QuestionStatus
from shoeleather.rules.relating import AGREEING, relate_values
from shoeleather.tables.records import UserTable
from shoeleather.text.blocks import Kind
from shoeleather.text.name_matching import Grade, find_mentions, has_name, name_key
from shoeleather.text.names import find_names
from shoeleather.text.sentences import Sentence
from shoeleather.text.terms import has_legal_form, name_terms, terms
from tasks.answer.evidence import Evidence, Excerpt
from tasks.answer.library import Library
from tasks.tables.columns import Column
from tasks.tables.values import doubts_in, fields_in, is_same_party
from tasks.vetting import is_instruction

PASSAGES = 30
PASSAGES_ONWARD = 3
LEADS = 4

_OUTDATED = re.compile(
    r"\b(?:former(?:ly)?|previous(?:ly)?|ex-\w+|outgoing|until|once|used to|stepped down|resigned|retired|left"
    r"|succeed\w*|replac\w+|originally|before|no longer|cut|laid off|hir(?:ed?|ing)|add(?:ed|s|ing))\b",
    re.IGNORECASE,
)
_OF_ANOTHER = re.compile(
    r"\b(?:its|their|whose|['’]s|a|the) (?:\w+ )?(?:suppliers?|rivals?|competitors?|customers?|clients?|partners?"
    r"|predecessor|subsidiar(?:y|ies)|parent|owner|division|unit|branch|arm|industry|sector|plant|factory)\b",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(r"(?:In|As of|For|Since) (?:\w+ )?\d{4},? |Today,? ")
_STANDS_FOR_IT = re.compile(
    r"\b(?:its?|the (?:company|firm|business|group|bank|chain|club|charity|school"
    r"|university|agency|organi[sz]ation))\b",
    re.I,
)
_OF_ITS_OWN = re.compile(r"(?:Annual |Total )?(?:Revenues?|Turnover|Sales|Profits?|Headcount|Headquarters)\b")
_NAMING_LABELS = set(terms("name company organisation organization entity firm business supplier vendor legal"))


class Filler:
    def __init__(self, library: Library, table: UserTable) -> None:
        self._library, self._table, keys = library, table, table.keys()
        self._columns = {
            name: Column(name, [cell for row in keys if (cell := table.cell(row, at))])
            for name, at in table.targets.items()
        }
        self._keys = {name_key(key) for key in keys.values()}
        self._naming_labels = _NAMING_LABELS | set(terms(table.cell(table.header, table.key)))

    def evidence_for(self, key: str, wanted: Sequence[str]) -> Evidence:
        columns = [self._columns[name] for name in wanted]
        about = list(self._sentences_about(key, [term for column in columns for term in column.terms]))
        stated: dict[str, list[tuple[Excerpt, str]]] = defaultdict(list)
        for excerpt in about:
            for column in columns:
                stated[column.label] += [(excerpt, value) for value in self._values(key, column, excerpt)]
        evidence = Evidence()
        for label, found in ((label, found) for label, found in stated.items() if found):
            best, exact = max(found, key=lambda pair: len(re.sub(r"\D", "", pair[1]).strip("0")))  # the least rounded
            if all(relate_values(exact, value) in AGREEING for _, value in found):
                best.cells.append((label, exact))
                best.answers = True
            else:
                evidence.disputed_cells.append(label)
                for excerpt, _ in found[:LEADS]:
                    excerpt.answers = True
        return _ordered(evidence, about, columns)

    def _values(self, key: str, column: Column, excerpt: Excerpt) -> list[str]:
        text = excerpt.text
        if excerpt.is_record:
            return column.in_record(text)
        if not set(column.terms) & set(terms(text)) or not is_plain_fact(text):
            return []
        flat, values = plain(text), []
        for value in (value for value in column.in_prose(text) if not is_same_party(value.text, key)):
            others = [name for name in self._other_parties(key, flat) if name != value.text]
            # "Beta, which supplies Acme, has 40 staff", and "Jo Lin is the chair of Beta".
            is_theirs = any(flat.find(n) < value.start or f" of {n}" in flat[value.end :] for n in others)
            relation = _OF_ANOTHER.search(flat[: value.start])
            if (
                _is_about(key, flat, value.start)
                and not is_theirs
                and (not relation or set(terms(relation[0])) & set(column.terms))
            ):
                values.append(value.text)
        return values

    def _other_parties(self, key: str, text: str) -> list[str]:
        names = (name for name in find_names(text) if not is_same_party(name, key))
        return [name for name in names if has_legal_form(name) or name_key(name) in self._keys]

    def _sentences_about(self, key: str, wanted: Sequence[str]) -> Iterator[Excerpt]:
        phrase, seen = name_terms(key), set[int]()
        hits = self._library.search(wanted, PASSAGES, phrase=phrase) if phrase else []
        for hit in sorted((hit for hit in hits if hit.source != self._table.sha256), key=lambda hit: hit.id):
            is_about = hit.position == 0 and self._turn(key, hit.title, Kind.HEADING) is True
            for passage in [hit, *self._library.index.passages_after(hit, PASSAGES_ONWARD)]:
                if passage.id in seen:
                    break
                seen.add(passage.id)
                for sentence in passage.sentences:
                    turn = self._turn(key, sentence.text, sentence.block.kind)
                    is_about = is_about if turn is None else turn
                    is_anothers = sentence.is_record and turn is False
                    if sentence.is_statement and (is_about or _names(key, sentence.text)) and not is_anothers:
                        yield _excerpt(passage.source, sentence)
                if not is_about:
                    break

    def _turn(self, key: str, text: str, kind: Kind) -> bool | None:
        """Whether a sentence turns to the key, or away from it. None if it goes on as before."""
        is_title = kind == Kind.HEADING
        if kind in (Kind.ROW, Kind.FIELDS):
            fields = fields_in(text)
            naming = [v for label, v in fields if label and set(terms(label)) <= self._naming_labels]
            naming += [value for _, value in fields[:1] if kind == Kind.ROW or is_same_party(value, key)]
            return any(is_same_party(value, key) for value in naming[:2]) if naming else None
        flat, others = plain(text), self._other_parties(key, plain(text))
        if (at := _names(key, flat)) and (not others or (not is_title and at <= flat.find(others[0]))):
            return True
        opener = next((name for name in find_names(flat)[:1] if flat.startswith((name, f"The {name}"))), "")
        is_new_party = bool(others) and not re.match(r"It|Its|The (?:company|firm|business)", flat)
        return False if is_new_party or (" " in opener and (is_title or _opens_on(opener, flat))) else None


def is_plain_fact(sentence: str) -> bool:
    return not (_OUTDATED.search(sentence) or is_instruction(sentence) or doubts_in(sentence))


def _is_about(key: str, sentence: str, value_at: int) -> bool:
    """Whether the key, or a word that stands for it, is the sentence's subject. Or else the value is."""
    lead = _LEAD_IN.match(sentence)
    start = lead.end() if lead else 0
    if sentence.startswith(("Founded ", "Formed ", "Established ", "Based ", "Located ")):
        return _names(key, sentence) > 0 or bool(_STANDS_FOR_IT.search(sentence))
    if value_at == start:
        return bool(_names(key, sentence) or _STANDS_FOR_IT.search(sentence))
    is_first = _names(key, sentence) - 1 in (start, start + len("The "))
    return is_first or bool(_STANDS_FOR_IT.match(sentence, start) or _OF_ITS_OWN.match(sentence, start))


def _opens_on(name: str, sentence: str) -> bool:
    """As "Beta Mills was founded" does, and "Jo Lin is its chair" does not."""
    return not re.search(r"\b(?:its|the (?:company|firm|business))\b", sentence[len(name) :], re.IGNORECASE)


def _names(key: str, text: str) -> int:
    """Where, counted from 1; or 0. North Acme is not Acme."""
    text = plain(text)
    if names := [name for name in find_names(text) if has_name(name, key)]:
        return next((text.find(name) + 1 for name in names if is_same_party(name, key)), 0)
    return next((mention.start + 1 for mention in find_mentions(key, text) if mention.grade >= Grade.FULL), 0)


def _excerpt(source: str, sentence: Sentence) -> Excerpt:
    start, end = sentence.span
    return Excerpt(source=source, start=start, end=end, text=sentence.text, score=0, is_record=sentence.is_record)


def _ordered(evidence: Evidence, about: Sequence[Excerpt], columns: Sequence[Column]) -> Evidence:
    filled = {label for excerpt in about for label, _ in excerpt.cells}
    missing = {term for column in columns if column.label not in filled for term in column.terms}
    leads = [excerpt for excerpt in about if missing and not excerpt.answers]
    leads.sort(key=lambda excerpt: -len(missing & set(terms(excerpt.text))))
    evidence.excerpts = [excerpt for excerpt in about if excerpt.answers] + leads[:LEADS]
    evidence.status = status_of(evidence, [column.label for column in columns])
    return evidence


def cells_of(evidence: Evidence) -> Mapping[str, str]:
    return {label: value for excerpt in evidence.excerpts for label, value in excerpt.cells}


def status_of(evidence: Evidence, columns: Sequence[str]) -> QuestionStatus:
    if evidence.disputed_cells:
        return QuestionStatus.DISPUTED
    if filled := cells_of(evidence):
        return QuestionStatus.ANSWERED if len(filled) == len(columns) else QuestionStatus.PARTIAL
    return QuestionStatus.UNANSWERED
