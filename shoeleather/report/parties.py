"""Gathers all that a report says by person and company. It adds no fact, and joins no two names on a guess."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from shoeleather.records import Report, Screening, Section, Statement
from shoeleather.records.evidence import IdentityStatus
from shoeleather.records.ownership import Party, Tie
from shoeleather.report.views import ScreeningRow, ScreeningView
from shoeleather.rules.registers import wording
from shoeleather.text.name_matching import Grade, compare_names, find_mentions, read_name
from shoeleather.text.names import find_names
from shoeleather.text.parties import is_party, party_names_in, title_before
from shoeleather.text.terms import has_legal_form
from shoeleather.text.tokens import fold

MOST_NAMED = 60  # parties that are known only from the words of a statement

_FIELD = re.compile(r"^[\w ]+: (.+)$", re.MULTILINE)
_ROLE = re.compile(r", (?=[a-z])")  # as in "Jo Lin, an owner of Acme"


@dataclass(eq=False)
class PartyEntry:
    """One person or company, with all that the report says of them."""

    name: str
    registered: Party | None = None
    is_subject: bool = False
    ties: list[Tie] = field(default_factory=list)
    screenings: list[Screening] = field(default_factory=list)
    about: list[Statement] = field(default_factory=list)
    unconfirmed: list[Statement] = field(default_factory=list)
    """Only the name speaks for their being about this party."""
    naming: list[Statement] = field(default_factory=list)
    """They are about something else, and give the name."""
    namesakes: list[Statement] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return self.registered.names if self.registered else [self.name]

    @property
    def statements(self) -> list[Statement]:
        return [*self.about, *self.unconfirmed, *self.naming]

    @property
    def screening_rows(self) -> list[ScreeningRow]:
        return ScreeningView(self.screenings).rows

    @property
    def particulars(self) -> str:
        return wording.particulars(self.registered) if self.registered else ""

    def grade(self, name: str) -> Grade:
        return max(compare_names(own, name) for own in self.names)

    def is_named_in(self, text: str, folded: str) -> bool:
        likely = (name for name in self.names if all(key in folded for key in read_name(name).keys[-1:]))
        return any(mention.grade >= Grade.FULL for name in likely for mention in find_mentions(name, text))


def parties_of(report: Report) -> list[PartyEntry]:
    """Returns the subject first, and then those of whom most is said. A namesake has an entry of its own."""
    statements = list({(one.text, one.about, one.identity): one for one in reversed(report.statements)}.values())[::-1]
    parties = _Parties(report, statements)
    for screening in report.screenings:
        parties.entry(screening.name, screening.born).screenings.append(screening)
    for statement in statements:
        parties.file(statement)
    entries = []
    for entry in sorted(parties.entries, key=lambda one: (not one.is_subject, -len(one.about), -len(one.statements))):
        if entry.statements or entry.ties or entry.screenings:
            entries.append(replace(entry, namesakes=[]))
        if entry.namesakes:
            entries.append(PartyEntry(entry.name, namesakes=entry.namesakes))
    return entries


class _Parties:
    def __init__(self, report: Report, statements: Sequence[Statement]) -> None:
        self.entries = list(_registered(report))
        self._found: dict[tuple[str, str], PartyEntry] = {}
        self._names_in = cache(find_names)
        self._short: dict[str, PartyEntry | None] = {}
        self._identities = {finding.id: finding.identity.status for finding in report.findings if finding.identity}
        self._subjects = {question.id: question.subject for question in report.questions}
        subjects = dict.fromkeys(
            filter(None, [report.subject.name if report.subject else None, *self._subjects.values()])
        )
        for name in subjects:
            self.entry(name).is_subject = True
        own = [entry for entry in self.entries if entry.is_subject]
        self._subject = own[0] if len(own) == 1 else None
        accused = (name for case in report.allegations for name in case.accused)
        told = (name for one in statements for name in (one.via, not self._is_namesake(one) and one.about) if name)
        named = _named(report, statements, self._names_in)[:MOST_NAMED]
        names = [*told, *accused, *(one.name for one in report.screenings), *named]
        # The longest first, so that a surname finds every person who has it.
        for name in sorted(dict.fromkeys(_ROLE.split(name)[0] for name in names), key=len, reverse=True):
            if not any(entry.grade(name) >= Grade.FULL for entry in self.entries):
                self.entry(name)

    def entry(self, name: str, born: str = "") -> PartyEntry:
        """A name that fits several parties equally belongs to none of them, and gets an entry of its own."""
        name = _ROLE.split(name)[0]
        if (name, born) not in self._found:
            self._found[name, born] = self._fitting(name, born) or self._added(name)
        return self._found[name, born]

    def _fitting(self, name: str, born: str) -> PartyEntry | None:
        alive = [one for one in self.entries if not one.registered or _may_agree(one.registered.born, born)]
        if same := [one for one in alive if one.name == name and not one.registered]:
            return same[0]
        # "The husband of Jo Lin" ends in a name that is not his.
        named = [one for one in alive if not (_is_description(one.name) or _is_description(name))]
        # A fuller name is not filed under a short one: Enron India is not Enron.
        fitting = [one for one in named if one.grade(name) >= Grade.FULL] or [
            one for one in named if _is_short(name, one)
        ]
        return fitting[0] if len(fitting) == 1 else None

    def _added(self, name: str) -> PartyEntry:
        self.entries.append(PartyEntry(name))
        return self.entries[-1]

    def _is_namesake(self, statement: Statement) -> bool:
        statuses = [statement.identity, *map(self._identities.get, statement.finding_ids)]
        return statement.section == Section.NAMESAKES or IdentityStatus.NAMESAKE in statuses

    def file(self, statement: Statement) -> None:
        named = self._named_in(" ".join(statement.text.split()))
        if self._is_namesake(statement):
            # It may name others besides. The subject and those in its registers come first.
            if borne := self.entry(statement.via) if statement.via else next(iter(named), self._subject):
                borne.namesakes.append(statement)
            return
        if own := self._whose(statement):
            (own.unconfirmed if statement.identity == IdentityStatus.UNCONFIRMED else own.about).append(statement)
        if statement.section != Section.OWNERSHIP or statement.stake:  # a register's line is among the ties
            for entry in (entry for entry in named if entry is not own):
                entry.naming.append(statement)

    def _named_in(self, text: str) -> list[PartyEntry]:
        """A surname counts if it fits only one party, and is not part of a fuller name in the same text."""
        folded = fold(text)
        named = [entry for entry in self.entries if entry.is_named_in(text, folded)]
        short = filter(None, (self._shortened(name) for name in self._names_in(text)))
        named += [entry for entry in dict.fromkeys(short) if entry not in named]
        return [one for one in named if " " in one.name or not any(_is_short(one.name, other) for other in named)]

    def _shortened(self, name: str) -> PartyEntry | None:
        if name not in self._short:
            entry = self._fitting(name, "")
            self._short[name] = (
                entry if entry and read_name(name).keys[-1:] == read_name(entry.name).keys[-1:] else None
            )
        return self._short[name]

    def _whose(self, statement: Statement) -> PartyEntry | None:
        if statement.section == Section.OWNERSHIP:
            return None
        if statement.stake:
            return next((one for one in self.entries if one.registered and one.registered.id == statement.stake), None)
        name = statement.about or statement.via or self._subjects.get(statement.question_id or "")
        return self.entry(name) if name else self._subject


def _registered(report: Report) -> Iterator[PartyEntry]:
    if ownership := report.ownership:
        for party in ownership.parties:
            ties = [tie for tie in ownership.ties if party.id in (tie.holder, tie.company)]
            yield PartyEntry(party.name, party, is_subject=party is ownership.parties[0], ties=ties)


def _named(report: Report, statements: Sequence[Statement], names_in: Callable[[str], list[str]]) -> list[str]:
    """Capitals alone do not make a party. It needs a legal form or a title, or a place in an answer or a form."""
    texts = [" ".join(statement.text.split()) for statement in statements]
    found = [(name, text) for text in texts for name in names_in(text)]
    titled = {name for name, text in found if read_name(name).title or title_before(text, text.find(name))}
    surnames = {read_name(name).keys[-1:] for name in titled}
    people = [name for name, _ in found if is_party(name) and read_name(name).keys[-1:] in surnames]
    facts = [one.lead.value for one in report.statements if one.lead and one.lead.value]
    who = [one.answer.text for one in report.questions if one.answer and one.text.startswith("Who")]
    fields = [value for one in statements for value in _FIELD.findall(one.text) if find_names(value) == [value]]
    # "Certificate of Incorporation of Acme Ltd" ends in a legal form too.
    companies = [name for name, _ in found if has_legal_form(name) and " " in name and " of " not in name]
    return list(dict.fromkeys([*party_names_in([*facts, *who, *fields], []), *people, *companies]))


def _is_short(name: str, entry: PartyEntry) -> bool:
    return len(name) < len(entry.name) and entry.grade(name) == Grade.SHORT


def _is_description(name: str) -> bool:
    return name.split(" ", 1)[0].islower()


def _may_agree(born: str, other: str) -> bool:
    return born.startswith(other) or other.startswith(born)
