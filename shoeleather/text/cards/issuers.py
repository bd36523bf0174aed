"""Who a document's "we" is, and who wrote it."""

import re
from itertools import takewhile

from shoeleather.text.blocks import Role
from shoeleather.text.card import Card
from shoeleather.text.cards.opening import Opening, OpeningLine
from shoeleather.text.cards.own_date import dates_in
from shoeleather.text.lexicon import BODIES, FUNCTION_WORDS, LABELS, NO_AUTHOR
from shoeleather.text.names import find_names
from shoeleather.text.parties import without_quotations
from shoeleather.text.terms import has_legal_form, without_legal_form

TITLE_PARTS = re.compile(r"\s(?:[|–—·»]|-{1,2})\s")

_LONGEST_NAME = 12  # words
_JOINERS = {"of", "and", "for", "the", "in", "on", "de", "&"}
_ADDRESS = re.compile(r",? (?:\d|Room |Suite |P\.?O\.? Box|For Immediate).*| News$", re.IGNORECASE)
_BYLINE = re.compile(r"(?:By|BY(?! AND)|Author:|Written by|From:) ([A-Z].{2,80})")
_ANNOUNCES = re.compile(
    r"\s*(?:\([^()]{0,120}\),? ?)*(?:, an? [^.]{0,200}?, )?(?:today|(?:has )?announce[sd] (?:today|that|its|the|a))\b"
)
_REPORTS = re.compile(r"(.{2,60}?) (?i:reports|announces) ")
_OF_A_BODY = re.compile(r"\bof (?:the )?(?!Board\b)((?:[A-Z][\w.&-]* )+[A-Z]\w+)")
_SECOND_FORM = re.compile(r"\.?,? (?:Inc|Ltd|LLC)\b")
_WE = re.compile(r"\b(?:[Ww]e|[Oo]ur)\b")


def issuer_of(opening: Opening, kind: str, site: str) -> str:
    """Returns who the document's "we" is.

    A name at the top may be only what the text is about, so it counts where the document is plainly issued.
    """
    if kind in ("contract", "e-mail"):
        return ""
    is_issued = bool(kind) or _says_we(opening)
    top = next(filter(None, (organisation_in(line.text) for line in _letterhead(opening, kind))), "")
    if announcer := announcer_in(opening):
        return announcer
    if top and (is_issued or (not site and len(opening.lines) > 2)):
        return top
    if kind == "minutes" and (body := _meeting_in(opening)):
        return body
    if kind == "press release":
        return _speaking_in(opening) or reporter_in(opening) or site
    return site


def _letterhead(opening: Opening, kind: str) -> list[OpeningLine]:
    """Under a letter's date stands the address of whoever it is sent to."""
    above = takewhile(lambda line: kind != "letter" or not dates_in(line.text), opening.lines)
    return [line for line in above if not (line.block.is_record and ": " in line.text)]  # a field's label names nobody


def site_of(declared: Card, opening: Opening) -> str:
    """Returns the site's name, which a page declares or ends its title with."""
    for name in TITLE_PARTS.split(" ".join(declared.title.split()))[1:][-1:]:
        is_headline = any(name in line.text for line in opening.lines[:1])
        if is_name(name) and not (is_headline or dates_in(name) or set(name.lower().split()) <= LABELS):
            return name
    return declared.issuer


def reporter_in(opening: Opening) -> str:
    """Finds the company of the headline "Acme reports record sales", in full if the text gives it so."""
    if not (short := next((found[1] for line in opening.lines if (found := _REPORTS.match(line.text))), "")):
        return ""
    names = (name for paragraph in opening.lede for name in find_names(paragraph) if has_legal_form(name))
    fuller = (name for name in names if without_legal_form(name).lower() == short.lower())
    return next(fuller, as_name(short)) if is_name(short) else ""


def _meeting_in(opening: Opening) -> str:
    """Finds the body of "A meeting of the board of the Acme Foundation was held"."""
    bodies = (found[1] for paragraph in opening.lede[:1] for found in _OF_A_BODY.finditer(paragraph))
    return next(filter(organisation_in, bodies), "")


def _speaking_in(opening: Opening) -> str:
    """In a release with no letterhead, finds whoever announces, or the company that opens it and goes on as "we"."""
    first = opening.lede[0] if opening.lede else ""
    announcers = find_names(first.partition(" announce")[0]) if " announce" in first else []
    speakers = [name for name in find_names(first)[:1] if first.startswith(name) and _says_we(opening)]
    return next(filter(organisation_in, announcers + speakers), "")


def _says_we(opening: Opening) -> bool:
    return any(_WE.search(without_quotations(paragraph)) for paragraph in opening.lede)


def announcer_in(opening: Opening) -> str:
    """Finds the company of "Acme Inc. (NYSE: ACME) today reported"."""
    for paragraph in (paragraph for paragraph in opening.lede[:3] if re.search("today|announce", paragraph)):
        for name in find_names(paragraph[:300]):
            after = paragraph[paragraph.find(name) + len(name) :].removeprefix(".")
            if second := _SECOND_FORM.match(after):  # as in "Acme Co., Inc."
                name, after = f"{name}.{second[0]}", after[second.end() :].removeprefix(".")
            is_listed = re.match(r" \([A-Z][\w ]{1,12}: ?[A-Z]", after)
            if (is_listed or has_legal_form(name)) and _ANNOUNCES.match(after):
                return TITLE_PARTS.split(name)[-1]  # less a dateline in capitals
    return ""


def author_of(opening: Opening, declared: str) -> str:
    bylines = (_BYLINE.match(line.text) for line in opening.lines if line.block.role in (Role.BODY, Role.ENVELOPE))
    names = (name for byline in bylines if byline for name in find_names(byline[1])[:1] if " " in name)
    is_a_default = NO_AUTHOR.intersection(declared.lower().split())
    return declared if declared and not is_a_default else as_name(next(names, ""))


def organisation_in(line: str) -> str:
    """Returns the organisation that a line of a letterhead names, if it says nothing else but an address."""
    name = _ADDRESS.sub("", re.sub(r"^(?:in|from|before) the |: .*", "", line, flags=re.IGNORECASE)).strip(" ,")
    words = name.lower().partition(",")[0].split()
    if not 1 < len(words) <= _LONGEST_NAME or not is_name(name) or "clerk" in words:
        return ""
    is_body = words[-1] in BODIES or any(word in BODIES and words[at + 1] == "of" for at, word in enumerate(words[:3]))
    return as_name(name) if is_body or has_legal_form(name) else ""


def as_name(name: str) -> str:
    """Takes a name out of capitals. A short word with no vowel, or a legal form such as LLC, is left as it is."""
    if not name.isupper():
        return name.strip()
    words = name.split()
    return " ".join(
        word.lower() if at and word.lower() in _JOINERS else word if _is_initialism(word) else word.title()
        for at, word in enumerate(words)
    )


def _is_initialism(word: str) -> bool:
    return (word not in ("LTD", "LTD.") and not re.search("[AEIOUY]", word)) or bool(
        re.fullmatch(r"(?:\w\.)+|AG|SA|AB|\w{1,2}&\w{1,2}", word)
    )


def is_name(text: str) -> bool:
    words = text.split()
    is_capitalised = all(not word[0].islower() or word in _JOINERS or word == "plc" for word in words)
    return (
        is_capitalised and len(words) <= _LONGEST_NAME and not ({w.lower() for w in words} & FUNCTION_WORDS - _JOINERS)
    )
