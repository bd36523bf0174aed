"""A title that tells a document from its neighbours."""

import re
from textwrap import shorten

from shoeleather.text.blocks import Kind, Role
from shoeleather.text.card import Card
from shoeleather.text.cards.issuers import TITLE_PARTS, as_name, organisation_in
from shoeleather.text.cards.opening import LEDE_PARAGRAPHS, Opening, OpeningLine
from shoeleather.text.cards.own_date import dates_in
from shoeleather.text.dates import spelled_day
from shoeleather.text.lexicon import LABELS, WEEKDAYS
from shoeleather.text.names import find_names
from shoeleather.text.terms import STOP_WORDS, has_legal_form, words

LONGEST = 300
_LONGEST_LINE = 200
_TELLING_WORDS = 3
_FIRST_WORDS_LENGTH = 80
_MEETINGS = ("minutes", "agenda")
_SUBJECT = re.compile(r"^(?:subject|headline|title|re):\s*([^\s:]+(?: .*)?)$", re.IGNORECASE | re.MULTILINE)
_DETAIL = re.compile(r"\d{3}\W{1,2}\d{3}\W\d{4}|\b\d{5}(?:-\d{4})?$|@|://|^(?:By|Dear) ")
_FIELD = re.compile(r"[\w ]{1,30}:(?: \S+){0,4}")
_CONTRACT = re.compile(
    r"\b((?:(?!(?i:this|form|of|exhibit|the)\b)[A-Z][A-Za-z-]+ ){1,8}(?i:agreement|contract|lease))\b"
)
_DATA = re.compile(r"^[{\[<]|\w[,;][^\W\d]|[^\W\d][,;]\w")
_ABBREVIATED = re.compile(r"\b(?:Inc|Ltd|Co|Corp|Jr|Sr|\w\.\w)\.$")
# What authoring programs and scanners leave in the title field.
_JUNK = re.compile(
    r"""(untitled|unknown|no\ title|none|default|new|blank|scan(ned)?|title|index|slide|document|)
        [\ _-]*(document|page|image)?[\ _-]*\d*
      | microsoft\ (office\ )?(word|excel|powerpoint)\ -.*
      | powerpoint\ presentation | activereports\ document | adobe\ photoshop\ pdf
      | .*\.(docx?|xlsx?|pptx?|od[tsp]|rtf|txt|pdf|html?|indd|qx[dp]|dvi|ps|tiff?|png|jpe?g|exe|tmp|wpd)""",
    re.IGNORECASE | re.VERBOSE,
)


def title_of(opening: Opening, card: Card, is_collection: bool) -> str:
    """Returns a title that tells the document from its neighbours.

    `card.title` is the declared one. The result is empty if only the file's name could serve.
    """
    declared = " ".join(card.title.split())
    if card.kind == "e-mail":
        is_telling = _telling(declared.rpartition(":")[2]) or len(_telling(declared)) > 1  # unlike "Re:"
        return _dated(declared if is_telling else f"E-mail from {card.author or 'an unknown sender'}", card)
    if card.kind == "accounts" and card.issuer:
        return f"{card.issuer}: accounts" + (f" to {spelled_day(card.period)}" if card.period else "")
    if card.kind == "chat" and declared:
        return declared[:LONGEST]
    if _JUNK.fullmatch(declared) or not _telling(declared):
        declared = ""
    headline = (card.kind == "contract" and _contract(opening)) or _headline(opening, card)
    is_own = _is_shown(declared, opening) and (len(_telling(_own_part(declared))) >= _TELLING_WORDS or not card.kind)
    title = declared if is_own or (declared and len(_telling(headline)) < _TELLING_WORDS) else headline
    if card.issuer and title.count(" | ") > 1:  # the path through a site
        title = title.partition(" | ")[0]
    if title and card.kind in _MEETINGS and card.issuer.lower() not in title.lower():
        title = f"{card.issuer}: {title}"
    title = title or _masthead(opening, card) or _first_words(opening)
    is_series = is_collection or title == card.issuer or card.kind in ("contract", *_MEETINGS)
    return _dated(title, card) if title and (is_series or len(_telling(title)) < _TELLING_WORDS) else title[:LONGEST]


def _headline(opening: Opening, card: Card) -> str:
    if subject := _SUBJECT.search(
        "\n".join(line.text for line in opening.lines)
    ):  # its label may have a cell to itself
        return subject[1]
    lines = [line for line in opening.lines if _may_head(line)]
    if not lines:
        return ""
    if lines[0] is opening.lines[0] and not (card.kind or card.issuer):
        return lines[0].text
    own = [line.text for line in lines if not organisation_in(line.text)]
    # A release's letterhead has many short lines, and its headline is a whole clause.
    enough = _TELLING_WORDS + 1 if card.kind == "press release" else 2
    headline = next((text for text in own if len(_telling(text)) >= enough), own[0] if own else "")
    is_general = card.kind == "annual report" or len(_telling(headline)) <= _TELLING_WORDS
    is_nameless = is_general and card.issuer and card.issuer.lower() not in headline.lower()
    return f"{card.issuer}: {headline}" if headline and is_nameless else headline


def _contract(opening: Opening) -> str:
    """Returns what it calls itself, and its parties."""
    text = " ; ".join([*(line.text for line in opening.lines), *opening.lede[:2]])
    if not (called := _CONTRACT.search(text)):
        return ""
    lede = " ".join(opening.lede[:2])
    # "A Delaware Corporation" only describes a party.
    names = (
        name for name in find_names(lede) if not re.search(rf"\b(?i:an?) {re.escape(name.removeprefix('A '))}", lede)
    )
    parties = {name.lower(): as_name(name) for name in names if has_legal_form(name)}
    return ": ".join(filter(None, [as_name(called[1]), " and ".join(list(parties.values())[:2])]))


def _masthead(opening: Opening, card: Card) -> str:
    return card.issuer or next((line.text for line in opening.lines[:1] if _is_heading(line)), "")


def _first_words(opening: Opening) -> str:
    """They serve for a story with no headline. A short note is better known by its file's name."""
    if len(opening.lede) < LEDE_PARAGRAPHS:
        return ""
    return shorten(opening.lede[0], _FIRST_WORDS_LENGTH, placeholder="…", break_on_hyphens=False)


def _is_heading(line: OpeningLine) -> bool:
    is_heading = line.block.kind == Kind.HEADING and line.block.role == Role.BODY
    return is_heading and not _DATA.search(line.text) and not line.text.endswith(",")


def _may_head(line: OpeningLine) -> bool:
    text, block = line
    if (
        block.role != Role.BODY
        or block.is_record
        or block.kind in (Kind.TURN, Kind.QUESTION)
        or len(text) > _LONGEST_LINE
    ):
        return False
    is_sentence = text[-1] in ".,;:" and not _ABBREVIATED.search(text)
    is_wrapped = block.kind == Kind.PARAGRAPH and re.search(r"\n[a-z]", block.text)
    is_detail = _DETAIL.search(text) or (block.start and block.kind != Kind.HEADING and _FIELD.fullmatch(text))
    return not (is_sentence or _DATA.search(text) or is_wrapped or is_detail) and bool(_telling(text))


def _telling(text: str) -> list[str]:
    """Returns its words, less dates and those that any document might be headed with."""
    for _, date in dates_in(text):
        text = text.replace(date.spelling, " ")
    kept = [word for word in words(text) if word not in LABELS and word not in STOP_WORDS and word not in WEEKDAYS]
    return [word for word in kept if not any(map(str.isdigit, word))]


def _is_shown(declared: str, opening: Opening) -> bool:
    """Says whether the declared title is the one that a reader sees, and not a site's section or a template's."""
    shown = {word for line in opening.lines for word in words(line.text)}
    own = _telling(_own_part(declared))
    if len(own) > _TELLING_WORDS and own in map(_telling, opening.headings):
        return True
    return sum(word in shown for word in own) >= 0.7 * len(own) > 0


def _own_part(declared: str) -> str:
    parts = TITLE_PARTS.split(declared)
    return parts[0] if "|" in declared else max(parts, key=len)


def _dated(title: str, card: Card) -> str:
    if not card.date or card.date[:4] in title:
        return title[:LONGEST]
    return f"{title[:LONGEST]}, {spelled_day(card.date)}"
