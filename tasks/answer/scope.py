"""Decides whom a sentence is about. Documents say "we", "the company" or "she" far more often than a name."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

from shoeleather.store.index import Passage
from shoeleather.text.blocks import Kind, Role, Story
from shoeleather.text.document import Document
from shoeleather.text.lexicon import HONORIFICS, PUBLIC_BODIES, TITLES
from shoeleather.text.name_matching import Grade, compare_names, find_mentions, read_name
from shoeleather.text.parties import (
    is_called_a_company,
    is_party,
    relation_after,
    relation_before,
    says_its_role,
    says_the_company,
    says_we,
    staff_before,
    title_before,
)
from shoeleather.text.sentences import Sentence
from shoeleather.text.terms import has_legal_form, name_terms, terms
from tasks.answer.library import Library

REACH = 6  # sentences back to the name that "he" or "the company" stands for
OPENING = 3  # statements, in which a text names what it is about
SAMPLE = 60  # statements, by which a text's main party is judged
HEADLINE_TERMS = 8
LONGEST_INITIALS = 5
FIRST_FIELD = 40  # characters
LONG_REPORT = 100_000  # characters, from which a party's own report tells of much besides the party

# The name is then not the one to whom the sentence's verb is done.
_IN_PASSING = re.compile(r"\b(?:of|in|for|to|with|from|at|by|as|like|including|owns?|and|its|their)\s(?:the\s)?$|,\s$")
_ADDRESSED = re.compile(r"\W*(?:To|Cc|Attention)\b", re.IGNORECASE)
_HE, _SHE = re.compile(r"\b(?:[Hh]e|[Hh]is|him)\b"), re.compile(r"\b(?:[Ss]he|[Hh]er)\b")


@dataclass(frozen=True)
class Attribution:
    """Whom a sentence is about, as seen from one party."""

    is_own: bool = False
    """It may be printed as a fact about the party."""
    names_party: bool = False
    is_linked: bool = False
    """It is about one of the party's people or relatives, in a text about the party."""
    other: str = ""
    """Whom it is about instead, where that is known."""

    @property
    def bears_on_party(self) -> bool:
        """It is the party's own, or names the party in a matter of someone else's."""
        return self.is_own or self.names_party or self.is_linked


@dataclass(frozen=True)
class _Setting:
    """What a document, or one story of a digest, makes of the party."""

    sentences: Sequence[Sentence]
    is_issuer: bool
    is_main: bool
    has_full_name: bool
    pronoun: str
    kin: Mapping[str, str] = field(default_factory=dict)
    """Others with a person's surname, by their titles: "Dr. Lin" may be Jo Lin's husband."""


class Scope:
    """Knows which sources and sentences are about one party, and remembers what it has judged."""

    def __init__(
        self,
        library: Library,
        name: str,
        is_person: bool | None = None,
        rivals: Sequence[str] = (),
        needs_full_name: bool = False,
    ) -> None:
        """A text that names one of the `rivals` too is not all about this party."""
        self.name, self._library, self._rivals = name, library, rivals
        self._needs_full_name = needs_full_name
        self._name, self._terms = read_name(name), name_terms(name)
        self.is_person = len(self._terms) > 1 and not self._name.is_organisation if is_person is None else is_person
        self._settings: dict[tuple[str, Story | None], _Setting] = {}
        self._attributions: dict[tuple[str, int], Attribution] = {}

    @cached_property
    def aliases(self) -> frozenset[str]:
        """The initials that a source defines for it, such as DPC."""
        cards = (self._library.index.documents[source].card for source in self._library.sources_with(self._terms))
        defined = (pair for card in cards for pair in card.terms.items() if pair[0].isupper() and len(pair[0]) > 2)
        return frozenset(term for term, name in defined if compare_names(name, self._name) >= Grade.FULL)

    @cached_property
    def phrases(self) -> list[list[str]]:
        """A passage that names the party holds one of these."""
        short = self._terms[-1:] if self.is_person else self._terms[:1]
        return [short, *(terms(alias) for alias in sorted(self.aliases))] if short else []

    @cached_property
    def sources(self) -> list[str]:
        """The sources that may name the party."""
        if self._needs_full_name:
            holding = [set(self._library.sources_with([term])) for term in self._terms[:1]]
            return [source for source in self._library.sources_with(self._terms[-1:]) if source in holding[0]]
        return list(dict.fromkeys(source for phrase in self.phrases for source in self._library.sources_with(phrase)))

    def party_of(self, passage: Passage, position: int) -> Attribution:
        sentence, setting = passage.sentences[position], self._setting(passage)
        at = bisect_left(setting.sentences, sentence.start, key=lambda other: other.start)
        return self._attribution(passage.source, setting, at, REACH)

    def is_issuer_of(self, passage: Passage) -> bool:
        return self._setting(passage).is_issuer

    def is_main_party_of(self, passage: Passage) -> bool:
        """Whether the passage's document, or its story, is by or about the party."""
        setting = self._setting(passage)
        return setting.is_issuer or setting.is_main

    def may_be_named_in(self, passage: Passage) -> bool:
        return any(phrase[0] in passage.terms for phrase in self.phrases)

    def is_named_in_source(self, source: str) -> bool:
        passages = filter(self.may_be_named_in, self._library.index.passages_of(source))
        return any(self.names_in(passage, sentence) for passage in passages for sentence in passage.sentences)

    def is_headline(self, passage: Passage, sentence: Sentence) -> bool:
        """Whether it is a headline that names the party, and so a statement, unlike most headings."""
        is_clause = sentence.is_heading and sentence.block.role == Role.BODY and len(sentence.terms) >= HEADLINE_TERMS
        is_clause &= not re.search(r" v\.? ", sentence.text)
        return is_clause and not self.is_issuer_of(passage) and bool(self.names_in(passage, sentence))

    def names_in(self, passage: Passage, sentence: Sentence) -> list[str]:
        """Returns the party's names as the sentence spells them."""
        return self._spellings(sentence, self._setting(passage).has_full_name)

    def _attribution(self, source: str, setting: _Setting, at: int, reach: int) -> Attribution:
        sentence = setting.sentences[at]
        if (source, sentence.start) not in self._attributions:
            spellings = self._spellings(sentence, setting.has_full_name)
            if not spellings:
                found = self._unnamed(source, setting, at, reach)
            elif relative := self._relative_meant(spellings, setting, at):
                found = Attribution(names_party=True, other=relative)
            else:
                found = self._named(sentence, spellings, setting)
            if setting.is_main and found.other and self._is_close(found.other, setting):
                found = replace(found, is_linked=True)
            if reach < REACH:  # judged with less behind it, so it must not stand in for the full judgement
                return found
            self._attributions[source, sentence.start] = found
        return self._attributions[source, sentence.start]

    def _is_close(self, other: str, setting: _Setting) -> bool:
        if other.startswith("the "):
            return self.is_person and other.endswith(self.name)
        return name_terms(other)[-1:] == self._terms[-1:] if self.is_person else _is_person(other, setting)

    def _relative_meant(self, spellings: Sequence[str], setting: _Setting, at: int) -> str:
        """Returns whom a bare surname stands for, if its last bearer was another and the pronoun is not the party's."""
        if not (self.is_person and at and setting.pronoun) or any(" " in name for name in spellings):
            return ""
        ours, theirs = (_HE, _SHE) if setting.pronoun == "he" else (_SHE, _HE)
        if ours.search(text := setting.sentences[at].text) or not theirs.search(text):
            return ""
        bearers = [name for name in setting.sentences[at - 1].names if name_terms(name)[-1:] == self._terms[-1:]]
        return bearers[-1] if bearers and compare_names(bearers[-1], self._name) < Grade.SHORT else ""

    def _named(self, sentence: Sentence, spellings: Sequence[str], setting: _Setting) -> Attribution:
        text, lead = sentence.unwrapped, sentence.lead
        # The "Lin" of "Bill Lin" is not Jo Lin's.
        others = [
            at.span() for name in sentence.names if name not in spellings for at in re.finditer(re.escape(name), text)
        ]
        places = [found for name in spellings for found in re.finditer(re.escape(name), text)]
        places = [at for at in places if not any(a < at.start() and at.end() <= b for a, b in others)] or places
        kin = ["" if " " in at[0] else setting.kin.get(title_before(text, at.start()), "") for at in places]
        if kin and all(kin):
            return Attribution(names_party=True, other=kin[0])
        relations = [relation_after(text, at.end()) if text.startswith(("'", "’"), at.end()) else "" for at in places]
        if relations and all(relations):
            return Attribution(names_party=True, other=f"the {relations[0]} of {self.name}")
        owned = [relation_before(text, at.start()) for at in places]
        if owned and all(owned):
            return Attribution(names_party=True, other=f"the {owned[0]} of {self.name}")
        if staff := next(filter(None, (staff_before(text, *at.span()) for at in places)), ""):
            return Attribution(names_party=True, other=f"{staff} of {self.name}")
        is_object = any(not _IN_PASSING.search(text[max(at.start() - 20, 0) : at.start()]) for at in places)
        leads_itself = any(lead.name in name or name in lead.name for name in spellings)
        if lead.kind == "name" and not (leads_itself or is_object) and self._is_another(sentence, lead.name):
            return Attribution(names_party=True, other=sentence.card.terms.get(lead.name, lead.name))
        return Attribution(is_own=True, names_party=True)

    def _unnamed(self, source: str, setting: _Setting, at: int, reach: int) -> Attribution:
        sentence = setting.sentences[at]
        lead, text = sentence.lead, sentence.unwrapped
        if setting.is_issuer and not sentence.block.speaker:
            return self._in_its_own_report(sentence)
        if sentence.block.speaker and compare_names(sentence.voice, self._name) >= Grade.FULL:
            return Attribution(is_own=bool(re.search(r"\b(?:I|[Mm]y|me)\b", text)))
        if lead.kind == "name" and self._is_another(sentence, lead.name):
            if not setting.is_main and self._is_referred_to(setting, at):
                return Attribution(names_party=True, other=lead.name)
            is_ours_too = setting.is_main and not self.is_person and says_the_company(text)
            return (
                Attribution(is_own=True)
                if is_ours_too
                else Attribution(other=sentence.card.terms.get(lead.name, lead.name))
            )
        if sentence.block.kind == Kind.ROW:  # each may be someone else's
            return Attribution(is_own=setting.is_main and not any(map(has_legal_form, sentence.names)))
        before = self._attribution(source, setting, at - 1, reach - 1) if at and reach else Attribution(setting.is_main)
        if lead.relation:
            named = next((name for name in sentence.names if is_party(name)), "")
            return Attribution(
                other=named or f"the {lead.relation} of {before.other or self.name}" if before.bears_on_party else ""
            )
        if self.is_person and lead.kind in ("he", "she") and setting.pronoun:
            if lead.kind != setting.pronoun:
                return Attribution(other=before.other or self._last_other_person(setting, at) or "someone else")
            if setting.is_main and not before.other:
                return Attribution(is_own=True)
        if (
            setting.is_main
            and not self.is_person
            and says_the_company(text)
            and (other := self._company_meant(setting, at))
        ):
            return Attribution(other=other)
        if not setting.is_main and not _may_be_company(before.other) and self._is_referred_to(setting, at):
            return Attribution(is_own=True)
        return self._inherited(sentence, setting, setting.sentences[at - 1] if at else None, before)

    def _in_its_own_report(self, sentence: Sentence) -> Attribution:
        """A joint filing says "the Utility" or "the Bank" of a subsidiary, whose matter is not its parent's."""
        text, lead = sentence.unwrapped, sentence.lead
        if says_we(text) or says_the_company(text):
            return Attribution(is_own=True)
        for term, name in sentence.card.terms.items():
            is_company = has_legal_form(name) and compare_names(name, self._name) < Grade.SHORT
            if is_company and term in text and re.search(rf"\b[Tt]he {re.escape(term)}\b(?! [A-Z])", text):
                return Attribution(is_linked=True, other=name)
        return Attribution(other=lead.name) if has_legal_form(lead.name) else Attribution(is_own=True)

    def _inherited(
        self, sentence: Sentence, setting: _Setting, previous: Sentence | None, before: Attribution
    ) -> Attribution:
        """Attributes a sentence that names no party at its head, by the sentence before it."""
        points_back = bool(sentence.lead.kind and sentence.lead.kind != "name")
        goes_on = not sentence.opens_block
        if setting.is_main:
            # "The company" is not the person who was named last.
            is_the_company = (
                says_the_company(sentence.text) and not self.is_person and not _may_be_company(before.other)
            )
            stays_with_it = goes_on and (self.is_person or before.other in sentence.names)
            is_anothers = before.other and not is_the_company and (points_back or stays_with_it)
            return Attribution(other=before.other) if is_anothers else Attribution(is_own=True)
        if not previous or previous.block.speaker != sentence.block.speaker or previous.block.kind == Kind.ROW:
            return Attribution()
        is_under_name = previous.is_heading or (sentence.is_record and previous.is_record and not sentence.names)
        if points_back or goes_on or is_under_name:
            # Where the party was only mentioned, what follows is as likely to be about whoever led that sentence.
            is_theirs = before.is_own and (not before.names_party or previous.is_heading or self._leads(previous))
            return Attribution(is_own=is_theirs, other=before.other)
        return Attribution()

    def _is_referred_to(self, setting: _Setting, at: int) -> bool:
        """Whether "the company" or "the bidder" is the party: the only company that its section has named so far."""
        sentence = setting.sentences[at]
        if self.is_person or not says_its_role(sentence.text) or any(map(has_legal_form, sentence.names)):
            return False
        for earlier in reversed(setting.sentences[max(at - 2 * REACH, 0) : at]):
            if self._spellings(earlier, setting.has_full_name):
                return self._leads(earlier)
            is_another = any(map(has_legal_form, earlier.names)) or (self._is_led_by_another_company(earlier))
            if is_another or earlier.block.section != sentence.block.section:
                return False
        return False

    def _is_led_by_another_company(self, sentence: Sentence) -> bool:
        lead = sentence.lead
        is_company = lead.kind == "name" and not lead.is_titled and _may_be_company(lead.name)
        return (
            is_company and compare_names(lead.name, self._name) < Grade.SHORT and self._is_another(sentence, lead.name)
        )

    def _company_meant(self, setting: _Setting, at: int) -> str:
        """Returns the other company that "the company" stands for, if one has been named since the party last was."""
        near = setting.sentences[max(at - REACH, 0) : at + REACH]
        others = {one.lead.name for one in near if self._is_led_by_another_company(one)}
        for earlier in reversed(setting.sentences[max(at - REACH, 0) : at]):
            own = self._spellings(earlier, setting.has_full_name)
            if introduced := [n for n in earlier.names if n not in own and is_called_a_company(earlier.unwrapped, n)]:
                return "" if self._leads(earlier) and earlier.lead.name in own else introduced[-1]
            if own:
                break
            if named := [name for name in earlier.names if name in others]:
                return named[0]
        return ""

    def _leads(self, sentence: Sentence) -> bool:
        """Whether no other party competes with it in a sentence that names it."""
        own = self._spellings(sentence, True)
        if sentence.lead.kind == "name" and any(
            sentence.lead.name in name or name in sentence.lead.name for name in own
        ):
            return True
        is_anothers = sentence.lead.kind == "name" and self._is_another(sentence, sentence.lead.name)
        if is_anothers or sentence.lead.relation:  # "Its rival, Acme" comes into someone else's story
            return False
        return not any(has_legal_form(name) and not any(one in name for one in own) for name in sentence.names)

    def _last_other_person(self, setting: _Setting, at: int) -> str:
        for sentence in reversed(setting.sentences[max(at - REACH, 0) : at]):
            if others := [name for name in sentence.names if is_party(name) and not read_name(name).is_organisation]:
                return next((name for name in others if compare_names(name, self._name) < Grade.SHORT), "")
        return ""

    def _is_another(self, sentence: Sentence, name: str) -> bool:
        """One capitalised word may only be opening its sentence."""
        is_name = (
            is_party(name)
            or (name.isupper() and len(name) <= LONGEST_INITIALS)
            or bool(sentence.lead.start)
            or self._is_always_capitalised(name)
        )
        is_body = PUBLIC_BODIES.intersection(sentence.card.terms.get(name, "").lower().split())
        return is_name and not is_body and name not in self.aliases

    def _is_always_capitalised(self, word: str) -> bool:
        texts = " ".join(passage.text for passage in self._library.search(terms(word), 5))
        return bool(re.search(rf"[a-z,] {re.escape(word)}\b", texts)) and not re.search(
            rf"\b{re.escape(word.lower())}\b", texts
        )

    def _spellings(self, sentence: Sentence, has_full_name: bool) -> list[str]:
        if not any(phrase[0] in sentence.terms for phrase in self.phrases):
            return []
        text = sentence.unwrapped
        full = [text[at.start : at.end] for at in find_mentions(self.name, text) if at.grade >= Grade.SHORT]
        if not self.is_person:  # "Acme Holdings" is not Acme
            full = [name for name in full if self._is_whole(name, sentence)]
        # A surname alone is anybody's, unless its source has given the whole name.
        may_be_short = has_full_name or not (self.is_person or self._needs_full_name)
        short = [n for n in sentence.names if n in self.aliases or (may_be_short and self._is_short_form(n, sentence))]
        return list(dict.fromkeys(full + short))

    def _is_whole(self, spelling: str, sentence: Sentence) -> bool:
        longer = [name for name in sentence.names if name.startswith(f"{spelling} ")]
        return (
            not longer
            or any(compare_names(name, self._name) >= Grade.SHORT for name in longer)
            or spelling in sentence.names
        )

    def _is_short_form(self, name: str, sentence: Sentence) -> bool:
        if defined := sentence.card.terms.get(name):
            name = defined
        if sentence.is_heading and not self.is_person:  # where every word may have a capital
            return name_terms(name)[:1] == self._terms[:1] and not has_legal_form(name)
        is_given_name = self.is_person and name_terms(name) == self._terms[:1]
        return compare_names(name, self._name) >= Grade.SHORT and not is_given_name

    def _setting(self, passage: Passage) -> _Setting:
        story = passage.sentences[0].block.story
        if (passage.source, story) not in self._settings:
            self._settings[passage.source, story] = self._read_setting(passage.document, story, passage.title)
        return self._settings[passage.source, story]

    def _read_setting(self, document: Document, story: Story | None, title: str) -> _Setting:
        sentences = [sentence for sentence in document.sentences if sentence.block.story == story]
        issuer = "" if story else document.card.issuer
        is_issuer = bool(issuer) and compare_names(issuer, self._name) >= Grade.SHORT
        has_full_name = is_issuer or any(map(self._gives_full_name, sentences))
        if is_issuer:
            return _Setting(sentences, True, True, True, "")
        opening = list(islice((sentence for sentence in sentences if sentence.is_statement), SAMPLE))
        naming = [sentence for sentence in opening if self._spellings(sentence, has_full_name)]
        is_main = self._is_main(title, opening, naming) and not has_legal_form(issuer)
        if not self.is_person:
            return _Setting(sentences, False, is_main, has_full_name, "")
        kin = self._kin(sentences)
        if (
            name_terms(title)[-1:] == self._terms[-1:]
            and is_party(title)
            and compare_names(title, self._name) < Grade.SHORT
        ):
            # In a life of Jo Lin, "Lin" and "Governor Lin" are she, and not her husband.
            theirs = dict.fromkeys(["", *(TITLES - HONORIFICS)], title)
            return _Setting(sentences, False, is_main, has_full_name, "", theirs | kin)
        return _Setting(sentences, False, is_main, has_full_name, self._pronoun(naming), kin)

    def _kin(self, sentences: Sequence[Sentence]) -> dict[str, str]:
        ours, theirs = set(), {}
        for sentence in (sentence for sentence in sentences if self._terms[-1] in sentence.terms):
            for name in (name for name in sentence.names if " " in name and name_terms(name)[-1:] == self._terms[-1:]):
                title = title_before(sentence.unwrapped, sentence.unwrapped.find(name))
                if compare_names(name, self._name) >= Grade.SHORT:
                    ours.add(title)
                elif title:
                    theirs[title] = name
        return {title: name for title, name in theirs.items() if title not in ours}

    def _gives_full_name(self, sentence: Sentence) -> bool:
        if not self._terms or self._terms[-1] not in sentence.terms:
            return False
        # A form gives the surname and the other names in separate fields.
        in_fields = sentence.block.kind == Kind.FIELDS and set(self._terms) <= set(sentence.terms)
        return in_fields or any(at.grade >= Grade.SHORT for at in find_mentions(self.name, sentence.unwrapped))

    def _is_main(self, title: str, opening: Sequence[Sentence], naming: Sequence[Sentence]) -> bool:
        """It is named in the title or at once, and no other party leads more of the sentences."""
        if any(any(find_mentions(rival, sentence.unwrapped)) for rival in self._rivals for sentence in opening):
            return False
        if any(at.grade >= Grade.FULL for at in find_mentions(self.name, title)):
            return True
        if naming and naming[0].block.kind == Kind.FIELDS and naming[0] in opening[:OPENING]:  # their form
            if _ADDRESSED.match(naming[0].text):  # a memo to someone is not about them
                return False
            return self._leads(naming[0]) or naming[0].text.lower().find(self.name.split()[0].lower()) < FIRST_FIELD
        if (
            not naming
            or naming[0] not in opening[:OPENING]
            or (naming[0].block.kind in (Kind.ROW, Kind.ITEM) and len(naming) < 2)
        ):
            return False
        leading = _leading_parties(sentence for sentence in opening if sentence not in naming)
        if any(has_legal_form(name) for name in leading) and len(naming) <= sum(map(has_legal_form, leading)):
            return False  # a round-up
        meaning = [one for one in opening if one in naming or (not self.is_person and says_the_company(one.text))]
        is_first = self.phrases[0][0] in terms(title) or self._leads(naming[0])
        return is_first and len(meaning) >= max(*leading.values(), len(opening) / (2 * REACH), 1)

    def _pronoun(self, naming: Sequence[Sentence]) -> str:
        """Returns "he" or "she", where the sentences that the person leads plainly use one."""
        led = [sentence for sentence in naming if self._leads(sentence)]
        for sentences in (led, filter(self._gives_full_name, led)):
            text = " ".join(sentence.text for sentence in sentences)
            he, she = len(_HE.findall(text)), len(_SHE.findall(text))
            if he > 2 * she or she > 2 * he:
                return "he" if he > she else "she"
        return ""


class DescribedScope(Scope):
    """The scope of a subject such as "the clean air bill", which no source need repeat word for word."""

    def __init__(self, library: Library, description: str) -> None:
        super().__init__(library, description, is_person=False)

    @cached_property
    def phrases(self) -> list[list[str]]:
        return [self._terms[-1:]]

    def party_of(self, passage: Passage, position: int) -> Attribution:
        is_own = self.is_main_party_of(passage)
        return Attribution(is_own, is_own and self._terms[-1] in passage.sentences[position].terms)

    def names_in(self, passage: Passage, sentence: Sentence) -> list[str]:
        return []

    def _read_setting(self, document: Document, story: Story | None, title: str) -> _Setting:
        sentences = [sentence for sentence in document.sentences if sentence.block.story == story]
        is_main = set(self._terms) <= {*terms(title), *(term for sentence in sentences for term in sentence.terms)}
        return _Setting(sentences, False, is_main, is_main, "")


def _is_person(name: str, setting: _Setting) -> bool:
    """A single word is a person's name only if the text gives it a title."""
    if " " in name:
        return not read_name(name).is_organisation
    return any(title_before(one.unwrapped, one.unwrapped.find(name)) for one in setting.sentences if name in one.text)


def _may_be_company(name: str) -> bool:
    return has_legal_form(name) or len(name.split()) == 1


def _leading_parties(sentences: Iterable[Sentence]) -> Counter[str]:
    return Counter(sentence.lead.name for sentence in sentences if sentence.lead.name)
