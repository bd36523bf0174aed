"""Who a verb's subject or object is. Only plain grammar is read, because a wrong name beside a crime is a libel."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

from shoeleather.rules.allegations.phrases import ADVERBS, REPRESENTATIVES
from shoeleather.rules.concepts import REPORTING, REPORTING_WITH_THAT
from shoeleather.rules.quotes import QuoteInContext, Tokens, company_meant, is_among, is_named, is_same_name
from shoeleather.text.lexicon import (
    AUTHORITIES,
    AUXILIARIES,
    BE,
    COMPANY_NOUNS,
    CONTRASTS,
    DETERMINERS,
    GENERATIONS,
    HONORIFICS,
    INSTITUTIONS,
    IRREGULAR_VERBS,
    LEGAL_FORMS,
    PREPOSITIONS,
    PRONOUNS,
    RELATIONS,
    RELATIVES,
    ROLES,
    STATE_CODES,
    TITLES,
    WEEKDAYS,
    any_of,
)
from shoeleather.text.name_matching import Grade, compare_names, read_name
from shoeleather.text.names import find_names, is_possessive, spell
from shoeleather.text.parsed import ParsedText
from shoeleather.text.parties import opener_of
from shoeleather.text.sentences import Span, split_prose
from shoeleather.text.terms import has_legal_form
from shoeleather.text.tokens import Token

_UnitKind = Literal["name", "date", "figure", "word"]

_OPENS_CLAUSE = CONTRASTS | REPORTING | {";", ":", "that", "after", "when", "before", "until", "heard"}
_FRONTED = PREPOSITIONS | CONTRASTS - {"but"} | ADVERBS | {"according", "when", "if", "last", "following"}
_OPENS_ASIDE = RELATIVES | DETERMINERS | PREPOSITIONS | ADVERBS | {"age", "aged", "formerly", "former", "one", "aka"}
_COMMAS = (",", "-", "—")
_BREAKS = (*_COMMAS, "(", ")")
_TIMES = ("later", "earlier", "ago", "day", "week", "month", "year")  # "Two years later,"
_WHO_DOES = ("er", "or", "ist", "ant", "man", "ian")  # the endings of "retailer" and "dentist"
_AFTER_AN_ADJECTIVE = re.compile(rf"-[a-z]|, (?i:{any_of(STATE_CODES)}), [a-z]")
_LONGEST_DATELINE = 8
_BACK = ("he", "she", "they", "it", "him", "her", "them")
_LONGEST_SPEAKER = 12

_AN_AUTHORITY = re.compile(rf"\b(?:an?|the) (?:\S+ ){{0,2}}?(?i:{any_of(AUTHORITIES)})\b")

# Whatever has an article may be a person, since no list holds every trade.
_SOMEONE = re.compile(
    rf"\b(?:an?|(?<!in )the|his|her|its|their|another|by|with|one|some\w*|who|{any_of(ROLES | RELATIONS)})\b|[\"“]",
    re.IGNORECASE,
)

_VERSUS = re.compile(r"\svs?\.?\s")


@dataclass(frozen=True)
class Unit:
    """A whole name or date, or any other token."""

    kind: _UnitKind
    tokens: Tokens

    @property
    def key(self) -> str:
        return self.tokens[0].key if self.kind == "word" else ""

    @property
    def is_past(self) -> bool:
        return self.key.endswith("ed") and self.tokens[0].spelling.islower()

    @property
    def is_verb(self) -> bool:
        return self.is_past or self.key in AUXILIARIES or self.key in REPORTING or self.key in IRREGULAR_VERBS


Units = Sequence[Unit]


@dataclass(frozen=True)
class Actor:
    kind: Literal["named", "definite", "we", "pronoun", "unknown"] = "unknown"
    names: tuple[str, ...] = ()
    whole: str = ""  # "Marks and Spencer" may be one name; for "the company", its noun
    start: int = 0


@dataclass(frozen=True)
class VerbSubject:
    phrase: Units
    auxiliaries: frozenset[str]  # of its verb, or of the verb that it is joined to


def units_of(passage: ParsedText, sentence: Tokens) -> list[Unit]:
    """Groups a sentence's tokens, without its dateline, which would be taken for its subject."""
    sentence = sentence[_dateline_length(sentence) :]
    spans: dict[int, tuple[_UnitKind, int]] = {
        max(name[0].start, sentence[0].start): ("name", name[-1].end)
        for name in passage.names
        if name[-1].end > sentence[0].start
    }
    spans |= {figure.start: ("figure", figure.end) for figure in passage.figures}
    spans |= {date.start: ("date", date.end) for date in passage.dates}
    units, at = [], 0
    while at < len(sentence):
        kind, end = spans.get(sentence[at].start, ("word", 0))
        size = 1 + sum(token.end <= end for token in sentence[at + 1 : at + 30])
        size += _rest_of_name(sentence[at + size :]) if kind == "name" else 0
        # A hyphen within a word is no dash.
        is_hyphen = sentence[at].key == "-" and at and sentence[at - 1].end == sentence[at].start
        if not (is_hyphen and sentence[at].spelling == "-") and sentence[at].key not in ('"', "."):
            units.append(Unit(kind, sentence[at : at + size]))
        at += size
    return units


def place_of(units: Units, token: Token) -> int | None:
    return next((at for at, unit in enumerate(units) if token in unit.tokens), None)


def subject_of(units: Units, at: int) -> VerbSubject:
    start = at
    while start and _is_in_verb_group(units[start - 1]):
        start -= 1
    auxiliaries = frozenset(unit.key for unit in units[start:at]) & AUXILIARIES
    before = units[:start]
    joint = before[-1].key if before else ""
    if joint in ("and", "but"):
        return _shared_subject(before[:-1], auxiliaries)
    if joint in ("who", "which"):
        return VerbSubject(_antecedent(before[:-1]), auxiliaries)
    return VerbSubject(_head(before), auxiliaries)


def object_of(after: Units) -> Units:
    for at, unit in enumerate(after):
        ends = unit.key in PREPOSITIONS | AUXILIARIES | CONTRASTS | RELATIVES | ADVERBS or unit.is_past
        if ends or unit.kind in ("figure", "date") or unit.key in (*_BREAKS, ";", "not", "guilty", "liable", "last"):
            return after[:at]
        if at and unit.key in ("a", "an"):
            return after[:at]
    return after


def actor_of(passage: ParsedText, phrase: Units) -> Actor:
    keys = [unit.key for unit in phrase]
    if len(keys) == 1 and keys[0] in (*_BACK, "we"):
        return Actor("we" if keys[0] == "we" else "pronoun", whole=keys[0], start=phrase[0].tokens[0].start)
    if len(keys) == 2 and keys[0] == "the" and keys[1].isalpha():
        return Actor("definite", whole=keys[1], start=phrase[0].tokens[0].start)
    parts = [list(part) for is_and, part in groupby(phrase, lambda unit: unit.key == "and") if not is_and]
    names = [_name(passage, part) for part in parts]
    if parts[1:] and names[0] and not names[1] and (parts[1][0].key in DETERMINERS or parts[1][0].kind == "figure"):
        names, phrase = names[:1], parts[0]  # "Acme and its managers"
    if not names or not all(names):
        return Actor()
    whole = passage.text[parts[0][-1].tokens[0].start : phrase[-1].tokens[-1].end]
    return Actor("named", tuple(names), " ".join(whole.split()))


def represented(passage: ParsedText, phrase: Units) -> Actor:
    """Returns whoever speaks, or is spoken for: "a lawyer for Acme", "the company's spokesman"."""
    at = next((at for at, unit in enumerate(phrase) if unit.key in REPRESENTATIVES), None)
    if at is None:
        return actor_of(passage, phrase)
    if phrase[at + 1 :] and phrase[at + 1].key in ("for", "representing"):
        return actor_of(passage, phrase[at + 2 :])
    if at and phrase[at - 1].kind == "name":
        return owner_of(passage, phrase[at - 1])
    if at == 1 and phrase[0].key in ("his", "her"):
        return Actor("pronoun", start=phrase[0].tokens[0].start)
    noun = phrase[at - 1].key.removesuffix("'s") if at == 2 else ""
    return Actor("definite", whole=noun, start=phrase[0].tokens[0].start) if noun else Actor()


def owner_of(passage: ParsedText, name: Unit) -> Actor:
    return Actor("named", (" ".join(spell(name.tokens, passage.text).split()),))


def spelled(passage: ParsedText, phrase: Units) -> str:
    """Returns a noun phrase as the quote has it, or nothing if it may be more than that."""
    if len(phrase) > 2 and phrase[-2].key in ("on", "in") and _is_a_day(phrase[-1]):
        phrase = phrase[:-2]
    if not phrase or phrase[0].is_past or not any(token.is_content for unit in phrase for token in unit.tokens):
        return ""
    is_clause = any(unit.key in AUXILIARIES | RELATIVES | {*_BACK[:-2], "them", "us", "i", "we"} for unit in phrase)
    has_verb = any(unit.is_past and before.key not in DETERMINERS for before, unit in pairwise(phrase))
    if is_clause or has_verb or len(phrase) > _LONGEST_SPEAKER or phrase[-1].key in DETERMINERS:
        return ""
    return passage.text[phrase[0].tokens[0].start : phrase[-1].tokens[-1].end]


def names_of(actor: Actor, quote: QuoteInContext, lead_up: str) -> list[str]:
    """Returns the names that an actor stands for. `lead_up` is the text that the actor's offset counts in."""
    if actor.kind == "named":
        is_one = any(compare_names(actor.whole, name) >= Grade.FULL for name in quote.organisations)
        return [_in_full(name, quote) for name in ([actor.whole] if is_one else actor.names)]
    lead_up = lead_up[: actor.start]
    if actor.kind == "we":  # within quotation marks it is whoever is quoted
        paragraph = f"{quote.before}{lead_up}".rpartition("\n\n")[2]
        if re.search('["“]', paragraph):
            return []
        if quote.issuer:
            return [_in_full(quote.issuer, quote)]
        name = company_meant(quote, lead_up)
        return [name] if name and is_named(name, quote.title) else []
    if actor.kind == "pronoun":
        name = _only_party(lead_up) if actor.whole in ("he", "she", "him", "it") else ""
        is_company = has_legal_form(name) or is_among(name, quote.organisations)
        return [_in_full(name, quote)] if name and is_company == (actor.whole == "it") else []
    if actor.kind != "definite":
        return []
    if actor.whole in ("defendant", "respondent"):
        sued = find_names("".join(_VERSUS.split(quote.title)[1:2]))
        return [name for name in quote.organisations if len(sued) == 1 and is_same_name(name, sued[0])][:1]
    name = company_meant(quote, lead_up)
    return [name] if name and (actor.whole in COMPANY_NOUNS or actor.whole in read_name(name).keys[1:]) else []


def _dateline_length(sentence: Tokens) -> int:
    """Counts the tokens of "LEEDS, England -", but not those of "Jo Lin - a chemist -" or "Smith-Jones"."""
    for at, (token, following) in enumerate(pairwise(sentence[: _LONGEST_DATELINE + 2])):
        if token.spelling.islower() or token.key[0].isdigit():
            break
        if at and token.key in ("-", "—") and following.key not in ("-", "—") and not following.spelling.islower():
            is_hyphen = token.spelling == "-" and sentence[at - 1].end == token.start == following.start - 1
            is_shouted = sentence[at - 1].spelling.isupper() and (at > 1 or len(sentence[0].key) > 4)
            if not is_hyphen or is_shouted or sentence[at - 1].key == ".":
                return at + 1
    return 0


def _rest_of_name(after: Tokens) -> int:
    """Counts the tokens that end "Acme (Holdings) Ltd", "Acme plc", "Jo Lin, Jr." and "Studio 54 was"."""
    keys = [token.key for token in after[:6]]
    if keys[:1] == ["("] and ")" in keys[:-1] and keys[keys.index(")") + 1] in LEGAL_FORMS:
        return keys.index(")") + 2
    if keys[:1] == [","] and keys[1:2] and keys[1] in GENERATIONS:
        return 2
    is_number = len(keys) > 1 and keys[0].isdecimal() and len(keys[0]) < 4 and keys[1] in AUXILIARIES
    return int(is_number or keys[:1] == ["plc"])


def _is_in_verb_group(unit: Unit) -> bool:
    return unit.key in AUXILIARIES | ADVERBS | {"not"} or unit.key.endswith("ly")


def _shared_subject(before: Units, auxiliaries: frozenset[str]) -> VerbSubject:
    """As in "Doyle was arrested in May and charged". No other clause may come between."""
    for at in range(len(before) - 1, 0, -1):
        unit, previous = before[at], before[at - 1]
        if unit.key in RELATIVES | REPORTING | {"that", ";", "saw", "heard"}:
            break
        is_verb = unit.is_past or unit.key in AUXILIARIES | {"pled"} or (unit.key == "found" and previous.key in BE)
        if is_verb and previous.key not in DETERMINERS:
            first = subject_of(before, at)
            return VerbSubject(first.phrase, auxiliaries or first.auxiliaries | {unit.key} & AUXILIARIES)
    return VerbSubject([], auxiliaries)


def _antecedent(before: Units) -> Units:
    """Not "the son of Bert Newton, who", where it may be either."""
    while before and (before[-1].key == "," or before[-1].kind == "figure"):
        before = before[:-1]
    if len(before) == 2 and before[0].key == "the":
        return before
    *earlier, last = _segments(before)
    if len(last) == 1 and not all(map(_is_fronted, earlier)) and not _is_named_by(earlier[-1], last, []):
        return []
    clause = _without_opening(_clause(last))
    is_clear = clause and clause[-1].kind == "name" and not any(unit.key in PREPOSITIONS for unit in clause[-4:])
    return clause[-1:] if is_clear else []


def _segments(units: Units) -> list[Units]:
    """The runs between commas and dashes, less what is in brackets."""
    kept: list[Unit] = []
    opened: list[int] = []
    for unit in units:
        if unit.key == "(":
            opened.append(len(kept))
        elif unit.key == ")":
            del kept[opened.pop() if opened else 0 :]
        else:
            kept.append(unit)
    kept = kept[opened[-1] :] if opened else kept
    return [list(part) for is_break, part in groupby(kept, lambda unit: unit.key in _COMMAS) if not is_break] or [[]]


def _head(before: Units) -> Units:
    """The subject is what its clause opens with. Whatever follows that between commas only describes it.

    So "In May, Jo Lin, 40, of Leeds, England," gives Jo Lin, and a name inside a description is never taken.
    """
    ends_with_comma = bool(before) and before[-1].key in _COMMAS
    segments = _main_clause(_segments(before), ends_with_comma)
    while len(segments) > 1 and _is_fronted(segments[0]):
        is_place = _ends_with_a_place(segments[0]) and _is_a_name(segments[1]) and len(segments[1][0].tokens) < 3
        segments = segments[2 if is_place and segments[2:] and not _is_aside(segments[2]) else 1 :]
    head, *rest = segments
    head = _without_opening(head)
    if rest and _is_named_by(head, rest[0], rest[1:]):
        head, *rest = rest
    if rest and not ends_with_comma and all(_is_a_name(one) for one in [head, *rest[:-1]]):  # "Lin, Varga and Doyle"
        last = rest[-1][1:] if rest[-1][0].key == "and" else rest[-1]
        if rest[-1][0].key == "and" or (last[0].kind == "name" and any(unit.key == "and" for unit in last)):
            return _joined([head, *rest[:-1], last], next(unit for unit in rest[-1] if unit.key == "and"))
    if rest[1:] and not ends_with_comma and _is_a_name(rest[-2]) and rest[-1][0].key not in _OPENS_ASIDE:
        return []  # "a Kansas City, Mo., man"
    for at, segment in enumerate(rest):
        # A name straight after another may be the true subject. Later, it is a town or a degree.
        is_detail = _is_a_name(segment) and (at or _is_a_suffix(segment[0]))
        goes_on = at and segment[0].key == "and" and not any(unit.is_verb for unit in segment)
        if segment[0].key == "and" and _is_an_age(rest[at + 1 :]):  # "Lin, 40, and Doyle, 30,"
            head = [*head, *segment]
        elif not (_is_aside(segment) or is_detail or goes_on):
            return []
    return head


def _main_clause(segments: list[Units], ends_with_comma: bool) -> list[Units]:
    """From the last place where a clause opens, such as "said that" or ", but". A description opens none."""
    for at in reversed(range(len(segments))):
        segment, is_last = segments[at], at == len(segments) - 1
        if not is_last and len(segment) <= 3 and segment[-1].tokens[-1].key in _TIMES:
            continue
        # Away from the verb these are prepositions: "Lin, appearing before Judge Doyle, was fined".
        openers = _OPENS_CLAUSE if is_last and not ends_with_comma else _OPENS_CLAUSE - PREPOSITIONS
        opening = max((place for place, unit in enumerate(segment) if unit.key in openers), default=-1)
        is_told = any(unit.key in REPORTING | REPORTING_WITH_THAT | {"announce"} for unit in segment[: opening + 1])
        if opening >= 0 and (is_told or (is_last and not at) or not _is_description(segments, at)):
            if rest := _clause(segment, openers):
                return [rest, *segments[at + 1 :]] if is_last or not _is_whole(rest) else segments[at + 1 :]
            return segments[at + 1 :] if opening == len(segment) - 1 and not is_last else [[]]
        if not is_last and _is_whole(segment) and not _is_description(segments, at):
            return segments[at + 1 :] if _is_fronted(segment) or segments[at + 1][0].key == "and" else [[]]
    return segments


def _is_description(segments: list[Units], at: int) -> bool:
    """Says whether it describes what came before it, as "a clinic that closed" does."""
    return segments[at][0].key in RELATIVES | DETERMINERS - {"that"} and not all(map(_is_fronted, segments[:at]))


def _is_whole(segment: Units) -> bool:
    """Says whether it has a verb of its own, as "Lin left" has, and "a man who left" and "a licensed firm" have not."""
    for previous, unit in pairwise(segment):
        if previous.key in RELATIVES | {"that"}:
            return False
        if unit.is_verb and previous.key not in DETERMINERS | PREPOSITIONS | ADVERBS | {"formerly"}:
            return previous.tokens[-1].end + 1 != unit.tokens[0].start or not previous.tokens[-1].key.endswith("ly")
    return False


def _is_fronted(segment: Units) -> bool:
    first = segment[0] if segment else None
    if not first or first.kind == "date" or first.key in _FRONTED:
        return True
    if len(segment) <= 3 and segment[-1].tokens[-1].key in _TIMES:
        return True
    if len(segment) == len(first.tokens) == 1 and first.tokens[0].key in ADVERBS | WEEKDAYS:
        return True
    return first.key.endswith(("ly", "ing")) and (len(segment) == 1 or first.key.endswith("ing"))


def _ends_with_a_place(segment: Units) -> bool:
    return len(segment) > 1 and segment[-1].kind == "name" and segment[-2].key in ("in", "at", "near", "of", "from")


def _is_a_name(segment: Units) -> bool:
    return len(segment) == 1 and segment[0].kind == "name"


def _is_a_suffix(name: Unit) -> bool:
    """As "M.D." and "LLC" are."""
    return all(len(token.key) == 1 or token.key in LEGAL_FORMS or token.key in ("md", "ph") for token in name.tokens)


def _is_an_age(segments: Sequence[Units]) -> bool:
    first = segments[0][0] if segments else None
    return bool(first and (first.key in ("age", "aged") or (first.kind == "figure" and len(segments[0]) == 1)))


def _is_aside(segment: Units) -> bool:
    if segment[0].key in _OPENS_ASIDE or segment[0].kind in ("figure", "date"):
        return segment[0].key != "that"
    if segment[0].is_past:  # "based in Leeds", but not "announced in May"
        is_told = segment[0].key in REPORTING | REPORTING_WITH_THAT
        return not is_told and any(unit.key in PREPOSITIONS for unit in segment[1:2])
    has_role = any(unit.key in ROLES | TITLES or unit.key.endswith(_WHO_DOES) for unit in segment)
    return has_role and not _is_whole(segment) and segment[0].key != "and"


def _is_named_by(description: Units, segment: Units, following: Sequence[Units]) -> bool:
    """In "its director, Jo Lin," but not "a man from Leeds, Yorkshire," or "the owner of a clinic, Acme Care,"."""
    is_titled = len(segment) == 2 and segment[0].key in HONORIFICS and segment[1].kind == "name"
    if not description or not (is_titled or _is_a_name(segment)) or _is_a_name(description):
        return False
    if is_titled or (len(segment[0].tokens) > 1 and _is_an_age(following)):
        return description[0].key in DETERMINERS
    is_simple = not any(unit.key in PREPOSITIONS | RELATIVES | {"that"} for unit in description)
    return is_simple and _is_a_role(description[-1].key)


def _is_a_role(word: str) -> bool:
    is_listed = any(form in ROLES | TITLES | RELATIONS | COMPANY_NOUNS for form in (word, word.removesuffix("s")))
    return is_listed or (len(word) > 5 and word.endswith(_WHO_DOES) and word not in PREPOSITIONS | {"murder", "former"})


def _joined(parts: Sequence[Units], conjunction: Unit) -> Units:
    return [unit for part in parts for unit in (conjunction, *part)][1:]


def _clause(segment: Units, openers: frozenset[str] = _OPENS_CLAUSE) -> Units:
    opening = max((at for at, unit in enumerate(segment) if unit.key in openers), default=-1)
    if any(unit.key in RELATIVES - {"when"} for unit in segment[: opening + 1]):
        return []
    rest = segment[opening + 1 :]
    if opening > 0 and segment[opening].key == "that" and not (rest and _could_act(rest[0])):
        return []  # "the driver that hit director Jo Lin"
    return rest


def _without_opening(rest: Units) -> Units:
    """Less the "In May" or "today" that stands beside a subject with no comma."""
    while rest and rest[0].key in ADVERBS | {"and"}:
        rest = rest[1:]
    if rest[2:] and rest[0].key in ("on", "in") and _is_a_day(rest[1]):
        rest = rest[2:]
    while rest and (rest[0].key in ADVERBS or rest[0].kind == "date"):
        rest = rest[1:]
    if rest[2:] and rest[-2].key in ("on", "in") and _is_a_day(rest[-1]):
        rest = rest[:-2]
    return rest


def _is_a_day(unit: Unit) -> bool:
    return unit.kind == "date" or unit.tokens[0].key in WEEKDAYS


def _could_act(unit: Unit) -> bool:
    return unit.kind == "name" or unit.key in DETERMINERS | PRONOUNS | TITLES | AUTHORITIES | {"on", "in"}


def _name(passage: ParsedText, part: Units) -> str:
    """The name that ends a phrase, after nothing but a role: not the employer in "a director of Acme"."""
    *modifiers, last = part
    keys = [unit.key for unit in modifiers]
    if last.kind != "name" or is_possessive(last.tokens[-1]) or any(token.key in AUTHORITIES for token in last.tokens):
        return ""
    is_clause = any(unit.is_verb or unit.key in PREPOSITIONS | RELATIVES for unit in modifiers)
    # In "Leeds United striker Jo Lin" the word between two names is a role, whatever it is.
    is_between = len(modifiers) > 1 and modifiers[-2].kind == "name" and len(last.tokens) > 1
    is_noun = is_between and keys[-1].isalpha() and not keys[-1].endswith(("s", "ing", "like"))
    if is_clause or (keys not in ([], ["the"]) and not (is_noun or _is_a_role(keys[-1]))):
        return ""
    tokens = last.tokens
    # "A Bergen County", "Social Worker" and "California-based" only describe someone.
    is_indefinite = tokens[0].key in ("a", "an") and passage.text[tokens[0].end :][:1] == " "
    is_role = tokens[-1].key in ROLES - COMPANY_NOUNS or _AFTER_AN_ADJECTIVE.match(passage.text, tokens[-1].end)
    if is_indefinite or is_role:
        return ""
    for at, (token, following) in enumerate(pairwise(tokens), 1):
        if following.key == "of" and token.key not in INSTITUTIONS:  # "Jo Lin of Acme"
            tokens = tokens[:at] if at > 1 else []
            break
    spelled = passage.text[tokens[0].start : tokens[-1].end] if tokens else ""
    is_ordinary = len(tokens) == 1 and (spelled not in find_names(passage.text) or tokens[0].key in ROLES)
    # "The Participant" is a contract's word for anybody, and "CNAs" are not one party.
    words = [*keys, *(token.key for token in tokens)]
    is_term = len(words) == 2 and words[0] == "the" and not spelled.isupper()
    is_plural = spelled[:-1].isupper() and spelled.endswith("s")
    return "" if is_ordinary or is_term or is_plural or spelled.lower() in LEGAL_FORMS else " ".join(spelled.split())


def _only_party(lead_up: str) -> str:
    """Whom "he" stands for: the name that leads its sentence, if nobody else has come up since."""
    spans = split_prose(lead_up, Span(0, len(lead_up)))
    text = " ".join(spans[-1].of(lead_up).split()) if spans else ""
    lead = opener_of(text, find_names(text))
    if lead.kind != "name" or text[: lead.start][-2:] not in ("", ", ") or text.endswith((".", "!", "?")):
        return ""
    rest = _AN_AUTHORITY.sub("", text[lead.start + len(lead.name) :])
    others = [name for name in find_names(f"It{rest}") if f" in {name}" not in rest]
    return "" if others or _SOMEONE.search(rest) else lead.name


def _in_full(name: str, quote: QuoteInContext) -> str:
    """ "Acme" is the subject Acme Foods Ltd, unless its source has another Acme."""
    for subject in (subject for subject in quote.organisations if is_same_name(name, subject)):
        namesakes = (n for n in find_names(f"{quote.title}.\n\n{quote.before}{quote.text}") if is_same_name(n, name))
        is_shorter = len(read_name(name).words) <= len(read_name(subject).words)
        if is_shorter and all(is_same_name(other, subject) for other in namesakes):
            return subject
    return name
