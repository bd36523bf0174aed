"""Which sentences of a source are about a subject. Documents say "the company" far more often than its name."""

import re
from collections.abc import Container, Iterator, Sequence

from shoeleather.text.blocks import Kind
from shoeleather.text.names import find_names
from shoeleather.text.parties import is_party
from shoeleather.text.terms import has_legal_form, terms
from tasks.answer.library import Library
from tasks.answer.subjects import Sentence, Subject, sentences_of

MAX_SOURCES = 300
OPENING_CHARACTERS = 400
# How many sentences a mention carries forward in a source that is mainly about something else.
REACH = 8
OPENING_FIELDS = 6
PROFILE_SHARE = 0.4  # of a source's sentences, which makes the rest that person's story too

_PERSONAL_PRONOUN = re.compile(r"\b(?:he|she|him|his|her)\b", re.IGNORECASE)
_ASIDE = re.compile(r"(?:Its|Their) [a-z -]+,? ")  # "Its rival, Acme Ltd, ..."
_OF_A_RIVAL = re.compile(r"(?:Its|Their|A) (?:[a-z]+ )?(?:rival|competitor)s?,? [A-Z]")
_REFERS_BACK = re.compile(r"\bthe (?:company|firm|business|group|defendant|respondent|bill|act|rule|measure)\b", re.I)


def sentences_about(
    library: Library,
    subject: Subject,
    rivals: Sequence[Subject] = (),
    *,
    strict: bool = False,
    among: Container[str] | None = None,
) -> dict[str, list[Sentence]]:
    """By source. `rivals` are the other subjects of a comparison. `strict` is for a mere lead, not a job's subject."""
    about = {}
    rarest = sorted(subject.terms, key=library.index.rarity)[-1:]
    short = subject.terms[-1:] if subject.is_person else subject.terms[:1]
    candidates = [source for phrase in (subject.terms, rarest, short) for source in library.sources_with(phrase)]
    for source in [source for source in dict.fromkeys(candidates) if among is None or source in among][:MAX_SOURCES]:
        sentences = list(sentences_of(library.index.passages_of(source)))
        title_terms = sentences[0].passage.title_terms
        has_full_name = any(map(subject.named_in_full, [sentences[0].passage.title, *(s.text for s in sentences)]))
        is_their_form = False
        if subject.noun:
            has_full_name = set(subject.terms) <= {term for s in sentences for term in s.terms + title_terms}
        elif subject.is_person:  # a form gives the surname and the other names in separate fields
            fields = (sentence for sentence in sentences[:OPENING_FIELDS] if sentence.own.is_record)
            in_fields = set(subject.terms) <= {term for field in fields for term in field.terms}
            is_their_form, has_full_name = in_fields and not has_full_name, has_full_name or in_fields
        for sentence in sentences:
            sentence.names_subject = subject.named(sentence)
        if has_full_name or (not strict and not subject.noun and _uses_short_name(subject, sentences)):
            if strict:
                in_scope = _near_mentions(sentences)
            elif subject.is_person and not rivals:
                in_scope = _of_a_person(subject, sentences, is_their_form)
            elif not rivals and _is_in_passing(subject, sentences):
                in_scope = (sentence for sentence in sentences if sentence.names_subject)
            else:
                in_scope = _in_scope(subject, rivals, sentences)
            if _is_listed(subject, sentences):
                in_scope = (sentence for sentence in in_scope if sentence.names_subject or not _is_entry(sentence))
            about[source] = [s for s in in_scope if s.own.is_statement and s.text != s.passage.title]
            for sentence in about[source] if subject.is_person and not has_full_name else ():
                sentence.via = subject.name.split()[-1]
    return {source: sentences for source, sentences in about.items() if sentences}


def _uses_short_name(subject: Subject, sentences: list[Sentence]) -> bool:
    """A company by the start of its name, or a person by a surname that the source gives to nobody else."""
    found = [terms(name) for s in sentences if s.names_subject for name in find_names(s.text.replace("\n", " "))]
    if not subject.is_person:
        return any(short == subject.terms[: len(short)] for short in found if short and short != subject.terms[-1:])
    surname = terms(subject.name.split()[-1])
    given = [name[: -len(surname)] for name in found if surname and name[-len(surname) :] == surname]
    return bool(given) and all(not names or subject.terms[0].startswith(names[0]) for names in given)


def _in_scope(subject: Subject, rivals: Sequence[Subject], sentences: list[Sentence]) -> Iterator[Sentence]:
    names_rival = [any(rival.named(sentence) for rival in rivals) for sentence in sentences]
    is_main_subject = not any(names_rival) and _is_main_subject(subject, sentences)
    reach = 0
    for at, sentence in enumerate(sentences):
        if sentence.names_subject:
            reach = REACH
        elif _OF_A_RIVAL.match(sentence.text):
            continue
        elif names_rival[at] or (not is_main_subject and _turns_away(sentence)):
            reach = 0
        if is_main_subject or reach > 0 or _introduces(sentence, sentences[at + 1 : at + 2], names_rival[at]):
            yield sentence
        reach = REACH if reach and _REFERS_BACK.search(sentence.text) else max(reach - 1, 0)


def _of_a_person(subject: Subject, sentences: list[Sentence], is_their_form: bool) -> Iterator[Sentence]:
    """A register or a story tells of many people, so a mention reaches only to the next one's name."""
    own, latest = set(), None
    for at, sentence in enumerate(sentences):
        if sentence.names_subject:
            latest = sentence
        elif _opens_with_another(sentence):
            latest = None
        elif latest and sentence.paragraph != latest.paragraph and not latest.own.is_heading:
            latest = latest if _PERSONAL_PRONOUN.search(sentence.text) and not latest.own.is_record else None
        if latest or _introduces(sentence, sentences[at + 1 : at + 2], False):
            own.add(at)
    is_titled = subject.named_in_full(sentences[0].passage.title)
    is_profile = is_their_form or is_titled or len(own) >= PROFILE_SHARE * len(sentences)
    for at, sentence in enumerate(sentences):
        if at in own or (is_profile and (is_their_form or not _opens_with_another(sentence))):
            yield sentence


def _opens_with_another(sentence: Sentence) -> bool:
    opening = sentence.text.partition("\n")[0].rpartition(":")[2].strip() if sentence.own.is_record else sentence.text
    return any(is_party(name) and opening.find(name) in range(5) for name in find_names(opening[:120])[:1])


def _near_mentions(sentences: list[Sentence]) -> Iterator[Sentence]:
    """To the end of the paragraph; or, when a heading or a form's field has the name, to the next heading."""
    paragraph, in_section = None, False
    for sentence in sentences:
        if sentence.names_subject:
            paragraph = sentence.paragraph
            in_section |= sentence.own.is_heading or sentence.own.is_record
        elif _turns_away(sentence):
            paragraph, in_section = None, False
        if in_section or sentence.paragraph == paragraph:
            yield sentence


def _is_entry(sentence: Sentence) -> bool:
    """Each line of a ledger or a register may be about someone else."""
    block = sentence.own.block
    return (block.kind == Kind.ROW and len(block.slots) != 2) or (block.kind == Kind.ITEM and bool(sentence.own.dates))


def _is_listed(subject: Subject, sentences: list[Sentence]) -> bool:
    first = next((sentence for sentence in sentences if sentence.names_subject), None)
    return first is not None and _is_entry(first) and not subject.named_in_full(sentences[0].passage.title)


def _is_in_passing(subject: Subject, sentences: list[Sentence]) -> bool:
    """The source was already telling of another company, and never turns to the subject: a rival, say, or a lender."""
    naming = [sentence for sentence in sentences if sentence.names_subject]
    title = sentences[0].passage.title
    if not naming or subject.noun or subject.named_in_full(title):
        return False
    if any(s.own.is_heading or s.own.is_record or s.terms[:1] == subject.terms[:1] for s in naming):
        return False
    before = [sentence for sentence in sentences[: sentences.index(naming[0])] if not sentence.own.is_heading]
    is_titled = any(map(has_legal_form, find_names(title)))
    return any(_opening_company(s) or (is_titled and _REFERS_BACK.search(s.text)) for s in before)


def _is_main_subject(subject: Subject, sentences: list[Sentence]) -> bool:
    """Named in the title or the opening lines, and not as one entry in a list of other companies."""
    if subject.named_in_full(sentences[0].passage.title):
        return True
    naming = [sentence for sentence in sentences if sentence.names_subject]
    if not naming:
        return False
    first = naming[0]
    opens = first.own.start < OPENING_CHARACTERS
    others = {_opening_company(sentence) for sentence in sentences if not sentence.names_subject} - {None}
    other_headings = any(s.own.is_heading and _opening_company(s) and not s.names_subject for s in sentences[3:])
    listed = other_headings or len(others) >= len(naming)
    return not listed and (opens or len(naming) * REACH >= len(sentences) > len(naming) > 1)


def _turns_away(sentence: Sentence) -> bool:
    return sentence.own.is_heading or bool(_opening_company(sentence))


def _opening_company(sentence: Sentence) -> str | None:
    names = [] if sentence.own.is_record else find_names(sentence.text[:120])
    if not names or not has_legal_form(names[0]) or (start := sentence.text.find(names[0])) >= 25:
        return None
    return None if _ASIDE.fullmatch(sentence.text[:start]) else names[0]


def _introduces(sentence: Sentence, following: list[Sentence], names_rival: bool) -> bool:
    """A news story opens with "A local firm has been fined" and names the firm next."""
    opens_story = sentence.passage.position == 0 and sentence.text.startswith(("A ", "An "))
    return opens_story and not names_rival and any(other.names_subject for other in following)
