"""Finds who says what in a transcript, from the labels that open its paragraphs: "Q.", "A.", "MR. OAKES:"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from shoeleather.text.blocks import Block, Kind, Role, cut, merged
from shoeleather.text.lexicon import FORM_LABELS, PARTICLES, TITLES, any_of
from shoeleather.text.sentences import MAX_RECORD, Span, split_prose

_WORD = r"[A-ZÀ-ÞĀ-ŽА-Я][\w'’.-]{0,25}"
_NAME = rf"{_WORD}(?: (?:{any_of(PARTICLES)} )?{_WORD}){{0,4}}"
_PERSON = r"[A-ZÀ-Þ][\w'’.]{0,25}(?:[ -](?:[a-z]{2,3} )?[A-ZÀ-Þ][\w'’.]{0,25}){1,4}"
_LABEL = re.compile(
    r"^[ \t]*\**(?:"
    r"(?P<role>[QA])(?:[.:]\**(?:\s|$)|(?P<bare>[ \t]+)(?=\S))|(?P<spelled>Question|Answer|QUESTION|ANSWER)[:.]\**\s"
    rf"|(?:[A-Z -]{{0,25}}EXAMINATION )?(?:BY|By) (?P<examiner>{_NAME})(?: \([^()\n]+\))?:[ \t]*$"
    rf"|(?:\[[\d:.]+\] )?(?P<name>{_NAME})"
    rf"(?: [(\[][^()\n]{{1,60}}[)\]]|(?:,| [-–—]+) {_WORD}[^:\n]{{0,50}})?\**:\**(?:\s|$|(?=[A-Z][a-z ]))"
    # Earnings calls put the name and the post on a line of their own.
    rf"|(?P<caller>Operator|Moderator|{_PERSON}(?= ?(?:--|—|–) ?[A-Z]))(?: ?(?:--|—|–) ?[^\n?]{{1,90}})?$"
    rf"|(?P<member>(?:M[rs]s?\.|Dr\.|Senator|Chair\w*|The) [A-Z][A-Za-z'’-]+)(?: \[\w+\])?\. (?=[A-Z])"
    r")",
    re.MULTILINE,
)
_RESUMING = re.compile(rf"Q[.:]?\s+\(?(?:BY|By) ({_NAME})[):]")
_TITLED = re.compile(rf"(?:DEPOSITION|TESTIMONY|Deposition|Testimony) (?:OF|of):?\s+({_NAME})")
_OATH = re.compile(r"\b(?:sworn|(?:duly|was|been) affirmed|called as a witness)\b", re.IGNORECASE)
_SWORN = re.compile(
    rf"^[ \t]*({_NAME}),\s+(?:[\w.'’ ]{{0,30}},\s+){{0,3}}"
    r"(?i:(?:(?:after )?having been |being |was )?(?:(?:first|duly|previously) )*(?:sworn|affirmed)"
    r"|called as a witness)",
    re.MULTILINE,
)
_CLOSED = re.compile(r"(?:[.!?…]|--|—)[\"'”’)\]]*$")
_PERSONAL = re.compile(r"\b(?:I|[Yy]ou|[Yy]our|[Ww]e)\b|\?")
_FORMAL = re.compile(rf"(?i:{any_of(TITLES)})\b|THE ")
_ASKS, _ANSWERS, _WITNESS = "Q", "A", "The Witness"
_LONGEST_INTERRUPTION = 900
_MOST_BLOCKS_TO_ANSWER = 12


@dataclass
class _Speech:
    """A labelled paragraph and those that go on from it. The label is empty for what nobody says."""

    label: str
    blocks: list[Block]
    speaker: str = ""

    @property
    def length(self) -> int:
        return sum(len(block.text) for block in self.blocks if _is_text(block))


def with_turns(blocks: list[Block]) -> list[Block]:
    """Leaves any other document as it is, a chat's turns too."""
    if any(block.kind in (Kind.TURN, Kind.QUESTION) for block in blocks):
        return blocks
    found = [(at, match) for at, block in enumerate(blocks) if _is_text(block) for match in _labels_in(block)]
    roles = _examination(found, blocks)
    names = _speakers(found, blocks, is_examination=bool(roles))
    if not roles and not names:
        return blocks
    labels: dict[int, dict[int, str]] = {}
    for rank, (at, match) in enumerate(found):
        if label := roles.get(rank) or names.get(rank):
            labels.setdefault(at, {})[match.start()] = label
    pieces: list[tuple[str, Block]] = []
    for at, block in enumerate(blocks):
        starts = sorted({0, *labels.get(at, ())})
        pieces += zip((labels.get(at, {}).get(start, "") for start in starts), cut(block, starts), strict=True)
    speeches = _speeches(pieces)
    _name_speakers(speeches)
    return list(_exchanges(speeches))


def _is_text(block: Block) -> bool:
    return block.role == Role.BODY and not block.table and block.kind not in (Kind.NOTE, Kind.ROW)


def _labels_in(block: Block) -> Iterator[re.Match[str]]:
    """Inside a paragraph, a line may begin with "A" or a name by chance."""
    for match in _LABEL.finditer(block.text):
        before = block.text[max(0, match.start() - 10) : match.start()].rstrip()
        if (
            not before
            or block.kind == Kind.FIELDS
            or _CLOSED.search(before)
            or before[-1] == ":"
            or match["role"] == "Q"
        ):
            yield match


def _examination(found: Sequence[tuple[int, re.Match[str]]], blocks: Sequence[Block]) -> dict[int, str]:
    """Picks the labels that are questions and answers, by their ranks. A lettered list has no "A." after its "Q."."""
    roles: dict[int, str] = {}
    asked: tuple[int, re.Match[str]] | None = None
    pairs: list[Sequence[Block]] = []
    for rank, (at, match) in enumerate(found):
        role = match["role"] or (match["spelled"] or "")[:1]
        is_pending = asked and at - asked[0] <= _MOST_BLOCKS_TO_ANSWER
        if role == _ASKS:
            roles[rank], asked = role, (at, match)
        elif asked and is_pending and role == _ANSWERS and bool(match["bare"]) == bool(asked[1]["bare"]):
            pairs.append(blocks[asked[0] : at + 1])
            roles[rank], asked = role, None
        elif asked and is_pending and _spoken_name(match["name"] or "") == _WITNESS:
            pairs.append(blocks[asked[0] : at + 1])
            asked = None
        elif role == _ANSWERS and not match["bare"] and rank - 1 in roles and at - found[rank - 1][0] <= 2:
            roles[rank] = role
    return roles if len(pairs) >= 2 or any("?" in block.text for pair in pairs for block in pair) else {}


def _speakers(
    found: Sequence[tuple[int, re.Match[str]]], blocks: Sequence[Block], is_examination: bool
) -> dict[int, str]:
    """Picks the labels that name speakers. A form's labels recur too, but what follows them is no conversation."""
    members = Counter(match["member"] for _, match in found if match["member"])
    named = {
        rank: _spoken_name(name)
        for rank, (_, match) in enumerate(found)
        if (name := match["name"] or match["caller"] or (match["member"] if members[match["member"]] > 2 else ""))
        and name.lower() not in FORM_LABELS
    }
    counts = Counter(named.values())
    if is_examination:
        examiners = {rank: f"By {_spoken_name(m['examiner'])}" for rank, (_, m) in enumerate(found) if m["examiner"]}
        is_speaker = {
            name: count > 1 or _FORMAL.match(name) or name.startswith("The ") for name, count in counts.items()
        }
        return {rank: name for rank, name in named.items() if is_speaker[name]} | examiners
    recurring = [rank for rank, name in named.items() if counts[name] > 1]
    said = [_said(found, rank, blocks) for rank in recurring]
    changes = sum(named[one] != named[other] for one, other in pairwise(recurring))
    is_formal = sum(bool(_FORMAL.match(found[rank][1][0].strip())) for rank in recurring) > len(recurring) / 2
    is_talk = sum(bool(_PERSONAL.search(words)) for words in said) >= len(said) / 2
    is_inquiry = sum("?" in _said(found, rank, blocks) for rank in named) >= len(said) / 20
    is_whole = sum(bool(_CLOSED.search(words)) or len(words) > 60 for words in said) >= len(said) / 2
    if changes < 3 or not is_whole or not (is_formal or (is_talk and is_inquiry)):
        return {}
    # Lists of participants and of terms come first, and look like speakers who speak once.
    talking = (rank for rank in named if counts[named[rank]] > 1 or _PERSONAL.search(_said(found, rank, blocks)))
    first = next(talking)
    return {rank: name for rank, name in named.items() if rank >= first}


def _said(found: Sequence[tuple[int, re.Match[str]]], rank: int, blocks: Sequence[Block]) -> str:
    at, match = found[rank]
    is_shared = rank + 1 < len(found) and found[rank + 1][0] == at
    words = match.string[match.end() : found[rank + 1][1].start() if is_shared else None].strip()
    return words if words or is_shared or at + 1 == len(blocks) else blocks[at + 1].text


def _spoken_name(label: str) -> str:
    if not label.replace("Mc", "").isupper():
        return label
    return re.sub(r"\bMc(\w)", lambda rest: "Mc" + rest[1].upper(), label.title())


def _speeches(pieces: Sequence[tuple[str, Block]]) -> list[_Speech]:
    """A judgment that quotes testimony goes on in its own voice, so only in a transcript does a speech run on."""
    labelled = [at for at, (label, _) in enumerate(pieces) if label]
    lengths = [len(block.text) for _, block in pieces]
    inside = sum(
        _is_text(block) and bool(_CLOSED.search(block.text)) for _, block in pieces[labelled[0] : labelled[-1]]
    )
    is_in_court = any(label == _ASKS or _FORMAL.match(label) for label, _ in pieces if label)
    sparsest = 6 if is_in_court else 20  # paragraphs to a label, as a call opens with long speeches
    is_transcript = (
        sum(lengths[labelled[0] : labelled[-1] + 1]) >= sum(lengths) / 2 and len(labelled) >= inside / sparsest
    )
    speeches = [_Speech("", [])]
    last: Block | None = None
    for at, (label, block) in enumerate(pieces):
        speech = speeches[-1]
        if label:
            speeches.append(_Speech(label, [block]))
        elif not speech.label or not last or block.role in (Role.MARGIN, Role.STAMP) or block.kind == Kind.NOTE:
            speech.blocks.append(block)
            continue
        elif speech.label.startswith("By ") or not _is_text(block) or block.level or block.story != last.story:
            speeches.append(_Speech("", [block]))
        elif not _CLOSED.search(last.text) or _is_bare_label(last):
            speech.blocks.append(block)
        elif block.kind == Kind.HEADING or block.text[0] in "([" or _is_oath(block):
            speeches.append(_Speech("", [block]))
        elif (is_transcript and at < labelled[-1]) or (speech.label == _ASKS and _is_answered(pieces, at)):
            speech.blocks.append(block)
        else:
            speeches.append(_Speech("", [block]))
        last = block
    return speeches


def _is_oath(block: Block) -> bool:
    opening = block.text[:MAX_RECORD]
    return bool(_SWORN.match(opening) or (opening[:4].isupper() and _OATH.search(opening)))


def _is_bare_label(block: Block) -> bool:
    return len(block.text) <= 2


def _is_answered(pieces: Sequence[tuple[str, Block]], at: int) -> bool:
    return next((label for label, _ in pieces[at : at + _MOST_BLOCKS_TO_ANSWER] if label), "") == _ANSWERS


def _name_speakers(speeches: Sequence[_Speech]) -> None:
    examiner = witness = ""
    witness_has_spoken = False
    for speech in speeches:
        if not speech.label:
            text = "\n".join(block.text for block in speech.blocks if _is_text(block))
            # A name must not outlast its witness or its examination, even where the next cannot be made out.
            if names := _SWORN.findall(text) or _TITLED.findall(text):
                witness = _spoken_name(names[-1]).rstrip(".")
            elif witness_has_spoken and _OATH.search(text):
                witness = ""
            examiner = "" if "EXAMINATION" in text else examiner
            continue
        if speech.label.startswith("By "):
            examiner = speech.label.removeprefix("By ")
        elif resuming := _RESUMING.match(speech.blocks[0].text):
            examiner = _spoken_name(resuming[1])
        witness_has_spoken = witness_has_spoken or speech.label == _ANSWERS
        speakers = {_ASKS: examiner, _ANSWERS: witness, _WITNESS: witness or "the witness"}
        speech.speaker = speakers.get(speech.label, speech.label) or speech.blocks[0].speaker


def _exchanges(speeches: Sequence[_Speech]) -> Iterator[Block]:
    answer = 0
    for at, speech in enumerate(speeches):
        if at < answer:
            continue
        if not speech.label:
            yield from speech.blocks
        elif speech.label.startswith("By "):
            yield from (
                replace(b, kind=Kind.PARAGRAPH, role=Role.ENVELOPE) if _is_text(b) else b for b in speech.blocks
            )
        elif speech.label != _ASKS:
            following = speeches[at + 1] if at + 1 < len(speeches) else speech
            yield from _turn(speech, is_answered=following.label not in ("", _ASKS, speech.label))
        else:
            # A quote is one span, so an objection is quoted with the question, under its own label.
            answer = _answer_to(speeches, at)
            parts = [block for asked in speeches[at : max(answer, at + 1)] for block in asked.blocks]
            yield from _question(parts, speech.speaker, Role.BODY if answer else Role.UNANSWERED)


def _answer_to(speeches: Sequence[_Speech], asked: int) -> int:
    length = 0
    for at in range(asked + 1, len(speeches)):
        if speeches[at].label in (_ANSWERS, _WITNESS):
            return at
        length += speeches[at].length
        if speeches[at].label == _ASKS or length > _LONGEST_INTERRUPTION:
            break
    return 0


def _question(blocks: Sequence[Block], speaker: str, role: Role) -> Iterator[Block]:
    """Makes one block of it. As at any page break, a page's footer goes before it and the next page's header after."""
    question = merged([block for block in blocks if _is_text(block)])
    others = [block for block in blocks if not _is_text(block)]
    yield from (block for block in others if block.page == question.page)
    yield replace(question, kind=Kind.QUESTION, speaker=speaker, role=role, level=0)
    yield from (block for block in others if block.page != question.page)


def _turn(speech: _Speech, is_answered: bool) -> Iterator[Block]:
    """The rest of a sentence on the next page stays a paragraph, which `across_breaks` then joins."""
    runs: list[list[Block]] = []
    for block in speech.blocks:
        last = runs[-1][-1] if runs else None
        is_open = last and _is_text(last) and (not _CLOSED.search(last.text) or _is_bare_label(last))
        if last and is_open and _is_text(block) and block.page == last.page:
            runs[-1].append(block)
        else:
            runs.append([block])
    blocks = [merged(run) for run in runs]
    spoken = [at for at, block in enumerate(blocks) if _is_text(block)]
    for at in spoken:
        blocks[at] = replace(blocks[at], kind=Kind.PARAGRAPH if at else Kind.TURN, speaker=speech.speaker, level=0)
    if (
        is_answered
        and speech.label not in (_ANSWERS, _WITNESS)
        and (start := _start_of_question(blocks[spoken[-1]])) >= 0
    ):
        *rest, question = cut(blocks[spoken[-1]], [start])
        blocks[spoken[-1] : spoken[-1] + 1] = [*rest, replace(question, kind=Kind.QUESTION)]
    yield from blocks


def _start_of_question(block: Block) -> int:
    """A short turn that asks is a question as a whole, and a long one from its last questions on. -1 is for none."""
    tail = max(0, len(block.text) - MAX_RECORD)
    if "?" not in block.text[-MAX_RECORD // 4 :]:
        return -1
    sentences = split_prose(block.text, Span(0, len(block.text))) if tail else []
    return next((one.start for one in sentences if one.end > tail and "?" in one.of(block.text)), 0)
