"""Answers one specific question by running the steps in turn, and words its short answer."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from shoeleather.records import QuestionStatus
from shoeleather.store.index import Passage
from shoeleather.text.blocks import Block, Kind
from shoeleather.text.dates import spelled_day
from shoeleather.text.lexicon import ALLEGATION, DENIALS, HEDGES, NEGATORS, POSSIBILITY, PROSPECT, REVERSALS, any_of
from shoeleather.text.names import find_names
from shoeleather.text.parsed import ParsedText
from shoeleather.text.sentences import Sentence
from shoeleather.text.structure.paperwork import is_page_stamp
from shoeleather.text.terms import name_terms, terms
from tasks.answer import cells
from tasks.answer.excerpts import MAX_WORDS, clipped, cut, without_overlaps
from tasks.answer.library import Library
from tasks.answer.question import ParsedQuestion, Wanted, is_unknown, issued_by, read_question
from tasks.answer.read import AnswerCandidate, candidates_in
from tasks.answer.retrieve import RankedPassage, model_text, rank_passages, year_of
from tasks.answer.verify import ANSWERED, PARTIAL, Verdict, Verifier
from tasks.evidence import Evidence, Excerpt, ShortAnswer

MIN_SOURCES = 5
MAX_STATED = 5
LONGEST_DENIAL = 200
BACKING_LEADS = 3
PASSAGES_FOR_CELLS = 8

# Log-odds, as in `Verdict.confidence`.
STATED_OUTRIGHT = 4.0  # what the source itself says is better than our arithmetic
PLAINLY_ANSWERED = 1.0
AGREEMENT = 0.6
STATED_MARGIN = 1.0
LATEST_MARGIN = 1.5

_SAYS_NO = re.compile(r"(?:^|: )No\b|\b(?:not|none of \w+ is) true\b|\b(?:untrue|false)\b", re.IGNORECASE)


_LEAST_QUOTED = 8

_QUALIFIER = re.compile(rf"\b{any_of([*NEGATORS, *HEDGES])}\b|n['’]t\b", re.IGNORECASE)
_DOUBTING = [word for word, kind in HEDGES.items() if kind in (ALLEGATION, POSSIBILITY, PROSPECT)]
_DOUBT = re.compile(rf"\b{any_of([*_DOUBTING, *DENIALS, *REVERSALS])}\b")
_NOT = re.compile(r"\b(?:not|never|no)\b|n['’]t\b", re.IGNORECASE)
_SCALE_NOTE = re.compile(r"\((?:[\w$£€.]+ ){0,3}in (thousand|million|billion)s\b[^)]*\)", re.IGNORECASE)
_BARE_MONEY = re.compile(r"[$£€] ?\(?\d[\d,]*(?:\.\d)?\)?")


def answer(library: Library, question: str, hints: Sequence[str], hops: int, limit: int) -> Evidence:
    """Finds the evidence for a question. `hints` are other wordings, and `limit` is the most excerpts to keep."""
    asked = read_question(library, question)
    if hops and asked.first_hop:
        return _in_two_hops(library, asked, hints, hops, limit)
    return _in_one_hop(library, asked, hints, hops, limit)


def _in_two_hops(library: Library, question: ParsedQuestion, hints: Sequence[str], hops: int, limit: int) -> Evidence:
    """Finds the name of the party that is described, and asks again with that name."""
    description, finding = question.first_hop or ("", "")
    link = _in_one_hop(library, read_question(library, finding), (), 0, limit)
    names = find_names(link.answer.text) if link.answer and not link.answer.text.startswith("“") else []
    if not (link.answer and names):
        evidence = _in_one_hop(library, question, hints, hops, limit)
        if evidence.answer:
            evidence.status, evidence.answer = QuestionStatus.PARTIAL, None
        return evidence.model_copy(update={"missing": f"No source plainly says who {description} is."})
    evidence = answer(library, question.text.replace(description, names[0], 1), hints, hops - 1, limit)
    linking = link.answering  # with any that name someone else, which must be shown too
    for excerpt in evidence.excerpts:
        excerpt.via = excerpt.via or names[0]
    top = max((other.score for other in evidence.excerpts), default=0.0)
    for place, excerpt in enumerate(reversed(linking), 1):
        excerpt.score = round(top + 0.01 * place, 4)
    if not evidence.answering:
        evidence.status = QuestionStatus.PARTIAL
        evidence.missing = evidence.missing or f"The sources say only that {description} is {names[0]}."
    linking = [excerpt for excerpt in linking if not any(map(excerpt.overlaps, evidence.answering))]
    evidence.excerpts = linking + [one for one in evidence.excerpts if not any(map(one.overlaps, linking))]
    if evidence.answer:
        evidence.answer.keys += [excerpt.key for excerpt in linking if excerpt.key in link.answer.keys]
    return evidence


def _in_one_hop(library: Library, asked: ParsedQuestion, hints: Sequence[str], hops: int, limit: int) -> Evidence:
    ranked = rank_passages(library, asked, hints, hops)  # retrieve and rerank
    candidates = candidates_in(library, asked, ranked)  # read
    verifier = Verifier(library, asked)
    verdicts = _with_agreement([verifier.verdict(one) for one in candidates])  # verify
    if missing := _beyond_the_files(library, asked):
        evidence = Evidence(missing=missing)
    else:
        from_cells = cells.answer_from_cells(library, asked, [one.passage for one in ranked[:PASSAGES_FOR_CELLS]])
        evidence = _better(_from_prose(asked, verdicts), from_cells)
    leads = _leads(library, asked, ranked, verdicts)
    evidence.excerpts = _kept(evidence.excerpts, leads, evidence.answer, limit)
    return evidence


def _with_agreement(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Sorts them, after raising each name or phrase that a differently worded sentence gives too."""
    sayings: dict[str, set[str]] = {}
    for verdict in verdicts:
        if verdict.words and not verdict.fault and verdict.confidence >= PARTIAL:
            sayings.setdefault(verdict.words, set()).add(verdict.candidate.text)
    for verdict in verdicts:
        if len(sayings.get(verdict.words, ())) > 1 and not any(map(str.isdigit, verdict.words)):
            verdict.confidence += AGREEMENT
    return sorted(verdicts, key=lambda verdict: -verdict.confidence)


def _better(from_prose: Evidence, from_cells: Evidence | None) -> Evidence:
    """A cell whose labels say just what was asked wins. One that fits more loosely gives way to a plain sentence."""
    if not from_cells or not from_cells.excerpts:
        return from_prose
    if from_cells.status == QuestionStatus.ANSWERED:
        is_worked = bool(from_cells.answer and from_cells.answer.working)
        is_sure = from_cells.excerpts[0].score >= cells.SURE
        least = math.inf if is_sure and not is_worked else STATED_OUTRIGHT
        return from_prose if from_prose.answer and from_prose.excerpts[0].score >= least else from_cells
    return from_prose if from_prose.answer or not (from_cells.answer or from_cells.missing) else from_cells


def _from_prose(question: ParsedQuestion, verdicts: Sequence[Verdict]) -> Evidence:
    sound = [verdict for verdict in verdicts if not verdict.fault and verdict.confidence >= PARTIAL]
    if not sound:
        return Evidence(missing=next((one.fault for one in verdicts if one.confidence >= ANSWERED), ""))
    best = _latest(sound) if question.wants_latest and question.wanted != Wanted.YES_OR_NO else sound[0]
    others = [one for one in sound if one is not best and one.confidence >= best.confidence - STATED_MARGIN]
    # A form repeats a label for each director or owner, and all of them are the answer.
    fellows = [one for one in sound if one is not best and _are_fields_of_one_form(best, one)]
    quotes = [quote for one in (best, *fellows) for quote in _quotes(one)]
    # Another source's plain answer is shown however far behind it is, since the two may disagree.
    elsewhere = [one for one in sound if one.candidate.passage.source != best.candidate.passage.source]
    shown = list(dict.fromkeys(others + [one for one in elsewhere if one.confidence >= PLAINLY_ANSWERED]))
    stated = quotes + [quote for other in shown[: MAX_STATED - 1] for quote in _quotes(other)]
    for place, excerpt in enumerate(stated):
        excerpt.score, excerpt.answers = round(best.confidence - 0.01 * place, 4), True
    evidence = Evidence(status=QuestionStatus.ANSWERED, excerpts=without_overlaps(stated))
    if doubt := next((one.fault for one in verdicts if one.is_contrary and one.confidence > best.confidence), ""):
        evidence.status, evidence.missing = QuestionStatus.PARTIAL, doubt
    elif best.confidence < (PLAINLY_ANSWERED if _is_contested(question, best, others) else ANSWERED):
        evidence.status, evidence.missing = QuestionStatus.PARTIAL, "No passage plainly answers it."
    elif question.wanted != Wanted.SUPPORT:
        whole = replace(best, words="; ".join(dict.fromkeys(one.words for one in (best, *fellows))))
        keys = [excerpt.key for excerpt in evidence.excerpts if any(map(excerpt.overlaps, quotes))]
        evidence.answer = ShortAnswer(text=_short_answer(question, whole, model_text(quotes[0].text)), keys=keys)
        evidence.answer.value = whole.words
        evidence.answer.rivals = [
            (excerpt.key, other.words)
            for other in others
            if other.words and other not in fellows and _day(other) >= _day(best)
            for excerpt in evidence.excerpts
            if excerpt.overlaps(next(_quotes(other)))
        ]
    return evidence


def _is_contested(question: ParsedQuestion, best: Verdict, others: Sequence[Verdict]) -> bool:
    """Whether a sentence that is about as likely gives an answer with no word in common."""
    own = set(terms(best.words))
    has_parts = question.wants_explanation or best.candidate.sentence.card.kind == "contract"
    return not has_parts and any(one.words and own.isdisjoint(terms(one.words)) for one in others)


def _are_fields_of_one_form(one: Verdict, other: Verdict) -> bool:
    first, second = one.candidate, other.candidate
    is_same_part = first.passage.source == second.passage.source and first.labels == second.labels
    return bool(first.fields and second.fields) and is_same_part


def _beyond_the_files(library: Library, question: ParsedQuestion) -> str:
    """Says why no source could answer, where a name or the period shows that."""
    if question.wanted == Wanted.SUPPORT:
        return ""
    if question.party and is_unknown(library, question.party):
        return f"No source mentions {question.party}."
    sources = (issued_by(library, question.party) if question.party else []) or library.sources
    years = [year_of(library.index.documents[source]) for source in sources]
    if question.years and any(years) and not library.search([str(question.years[-1])], 1):
        last = max(filter(None, years))
        return f"The files end in {last}." if last < question.years[-1] else ""
    return ""


def _latest(sound: Sequence[Verdict]) -> Verdict:
    """Of the sentences that answer about as well as the best, takes the one written last."""
    least = max(sound[0].confidence - LATEST_MARGIN, min(ANSWERED, sound[0].confidence))
    if not _day(sound[0]):
        return sound[0]
    return max((one for one in sound if one.confidence >= least), key=_day)


def _day(verdict: Verdict) -> str:
    return verdict.candidate.sentence.day


def _quotes(verdict: Verdict) -> Iterator[Excerpt]:
    """Yields a sentence, and then the items that it leads into or the reply that denies it."""
    candidate = verdict.candidate
    own = cut(candidate.passage, candidate.position, 0, qualified=True)
    own.about = verdict.about or None
    yield own
    yield from (item for place in candidate.items if not (item := cut(*place, 0)).overlaps(own))
    if denial := _denial_of(candidate.sentence, candidate.passage):
        yield Excerpt(source=own.source, start=denial.start, end=denial.end, text=denial.text, score=0)


def _denial_of(said: Sentence, passage: Passage) -> Block | None:
    """Finds a short "No" in reply to a message. A mail has it above what it quotes, and a chat below."""
    if not said.block.speaker:
        return None
    order = passage.sentences if said.block.kind == Kind.TURN else passage.sentences[::-1]
    beyond = order[order.index(said) + 1 :]
    reply = next((one.block for one in beyond if one.is_statement and one.block.speaker != said.block.speaker), None)
    if reply and reply.speaker and len(reply.text) <= LONGEST_DENIAL and _SAYS_NO.search(reply.text):
        return reply
    return None


def _leads(
    library: Library, question: ParsedQuestion, ranked: Sequence[RankedPassage], verdicts: Sequence[Verdict]
) -> list[Excerpt]:
    """Gives the best sentence of each passage in their order, and then the other sentences that were judged."""
    named_in = {source for name in question.names for source in library.sources_with(name_terms(name))}
    best_of = {verdict.candidate.passage: verdict for verdict in reversed(verdicts)}
    judged = [(verdict.candidate.ranked, verdict.candidate.position, verdict) for verdict in verdicts]
    places: list[tuple[RankedPassage, int, Verdict | None]] = (
        [*judged[:BACKING_LEADS]] if question.wanted == Wanted.SUPPORT else []
    )
    for one in ranked:
        verdict = best_of.get(one.passage)
        places.append((one, verdict.candidate.position if verdict else _closest(question, one.passage), verdict))
    leads = []
    for one, position, verdict in [*places, *judged]:
        is_near = verdict and verdict.confidence >= PARTIAL - STATED_MARGIN
        # A title speaks for the opening of its document, and not for the menu at its foot.
        title = [] if one.passage.position else one.passage.title_terms
        is_related = one.link or question.shares_a_word([*one.passage.terms, *title])
        if not (is_near or is_related) or is_page_stamp(one.passage.sentences[position].text):
            continue
        lead = cut(one.passage, position, 0)
        lead.via = one.link if named_in and one.passage.source not in named_in else None
        if verdict:
            lead.about = verdict.about or None
        leads.append(lead)
    return leads


def _closest(question: ParsedQuestion, passage: Passage) -> int:
    sentences = passage.sentences
    return max(
        range(len(sentences)), key=lambda at: (sentences[at].is_statement, question.coverage(sentences[at].terms))
    )


def _kept(stated: list[Excerpt], leads: list[Excerpt], short: ShortAnswer | None, limit: int) -> list[Excerpt]:
    """Keeps all that the answer rests on, then the best, but lets no source crowd out the other leading ones."""
    floor = min((excerpt.score for excerpt in stated), default=PARTIAL)
    for place, lead in enumerate(leads, 1):
        lead.score = round(floor - 0.01 * place, 4)
    excerpts = without_overlaps(stated + leads)
    sources = list(dict.fromkeys(excerpt.source for excerpt in excerpts))[: min(MIN_SOURCES, limit)]
    taken: Counter[str] = Counter()
    kept: list[Excerpt] = []
    for excerpt in excerpts:
        waiting = sum(source not in taken and source != excerpt.source for source in sources)
        if len(kept) + waiting < limit or (short and excerpt.key in short.keys):
            taken[excerpt.source] += 1
            kept.append(excerpt)
    return kept


def _short_answer(question: ParsedQuestion, verdict: Verdict, quote: str) -> str:
    """Words the answer. `quote` is the sentence with any neighbours that qualify it."""
    candidate = verdict.candidate
    if not verdict.words:
        lead = _yes_or_no(question, candidate, quote) if question.wanted == Wanted.YES_OR_NO else ""
        block = candidate.sentence.block
        who = ", ".join(filter(None, [block.speaker, block.date and spelled_day(block.date)])) if block.speaker else ""
        return (
            f"{lead}“{_deciding_words(question, quote, MAX_WORDS - 1 - len(who.split()))}”{f' ({who})' if who else ''}"
        )
    if candidate.items and question.wanted not in (Wanted.AMOUNT, Wanted.DATE):
        return _listed(verdict.words.split("; "))
    words = _with_scale(verdict.words, candidate) if question.wanted == Wanted.AMOUNT else verdict.words
    when = _when(question, verdict)
    text = clipped(words.split(), MAX_WORDS - len(when.split())) + when
    room = MAX_WORDS - len(text.split())
    # A bare name or amount would state as a fact what its quote only alleges, expects or takes back.
    if room >= _LEAST_QUOTED and set(terms(" ".join(_DOUBT.findall(quote)))) - set(terms(question.text)):
        return f"{text}: “{_deciding_words(question, quote, room)}”"
    return text


def _when(question: ParsedQuestion, verdict: Verdict) -> str:
    sentence = verdict.candidate.sentence
    day = sentence.day
    if question.wanted == Wanted.DATE:
        dates = ParsedText([verdict.words]).dates
        lacks_year = (dates and not any(date.year for date in dates)) or "today" in verdict.words.lower()
        return f" (written on {spelled_day(day)})" if day and lacks_year else ""
    if day and verdict.words == sentence.block.speaker:
        return f", on {spelled_day(day)}"
    if question.wanted == Wanted.AMOUNT:
        dates = [date for date in sentence.dates if date.year]
        if asked := [date for date in dates if date.year in question.years]:
            return f", {'at' if asked[0].day else 'in'} {asked[0].spelling}"
        if question.years and sentence.card.period:
            return f", in the report for {sentence.card.period[:4]}"
    return f", as of {spelled_day(day)}" if day and question.wants_latest and sentence.card.kind != "contract" else ""


def _with_scale(amount: str, candidate: AnswerCandidate) -> str:
    """A report says once that its dollars are millions, and then prints "$200"."""
    sentence = candidate.sentence
    if not _BARE_MONEY.fullmatch(amount) or "per share" in candidate.text:
        return amount
    if sentence.is_record:
        scales = _SCALE_NOTE.findall(candidate.labels)
        return f"{amount} {scales[-1].lower()}" if scales else amount
    note = candidate.passage.document.scale_notes.get(sentence.block.start)
    return f"{amount} {note.scale}" if note and sentence.card.period else amount


def _yes_or_no(question: ParsedQuestion, candidate: AnswerCandidate, quote: str) -> str:
    """Only a sentence that says just what was asked, in the same order and with no hedge, gets a Yes or a No."""
    asked = [term for term in terms(question.text) if term in question.keywords.shares]
    party = set(terms(question.party))
    said = [term for term in terms(_NOT.sub("", candidate.text)) if term not in party]
    if quote != candidate.text or " or " in question.text or not asked or said[: len(asked)] != asked:
        return ""
    if candidate.sentence.block.speaker or _QUALIFIER.search(question.text) or len(said) > len(asked) + 3:
        return ""
    qualifiers = _QUALIFIER.findall(quote)
    if not qualifiers:
        return "Yes: "
    is_negated = (
        len(qualifiers) == 1 and (negation := _NOT.search(quote)) and asked[-1] in terms(quote[negation.end() :])
    )
    return "No: " if is_negated and not _NOT.match(quote) else ""


def _deciding_words(question: ParsedQuestion, quote: str, most: int) -> str:
    """Keeps the part that best meets the question, and never starts after a word that negates or hedges it."""
    words = quote.split()
    qualifier = _QUALIFIER.search(quote)
    latest = min(len(quote[: qualifier.start()].split()) - 3 if qualifier else len(words), len(words) - most)
    start = max(range(max(latest, 0) + 1), key=lambda at: question.coverage(terms(" ".join(words[at : at + most]))))
    return ("…" if start else "") + clipped(words[start:], most)


def _listed(items: list[str]) -> str:
    if len("; ".join(items).split()) <= MAX_WORDS:
        return "; ".join(items)
    room = MAX_WORDS - 3  # for "and 2 more"
    count = max(sum(len(" ".join(items[: at + 1]).split()) <= room for at in range(len(items))), 1)
    shown = clipped("; ".join(items[:count]).split(), room)
    return f"{shown}; and {len(items) - count} more" if count < len(items) else shown
