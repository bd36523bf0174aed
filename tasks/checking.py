"""The checks that every statement passes, whoever wrote it: code's vetoes, then a judge or an entailment model."""

import re
from collections.abc import Sequence
from dataclasses import replace
from math import exp
from typing import Literal

from connectors.models.cross_encoders import Entailment, Inference
from prompts.asker import Asker
from prompts.judge import STEP, Exhibit, Submission, rule_on
from prompts.signatures import Ruling
from shoeleather.records import Check
from shoeleather.records.evidence import failures
from shoeleather.rules.checks.evidence import (
    MOST_SENTENCES,
    Cited,
    Claim,
    blocks_of,
    card_of,
    closest_sentences,
    in_words,
    litigants_of,
    place_of,
)
from shoeleather.rules.checks.numbers import bearing_on, with_quoted_figures
from shoeleather.rules.checks.statement import LONGEST_STATEMENT, Comparison, Meaning, check_of
from shoeleather.rules.relating import Relation, relate
from shoeleather.text.parsed import ParsedText
from shoeleather.text.sentences import split_text
from tasks.vetting import is_instruction, one_line

# The log-odds of entailment that a statement needs if the evidence has all its words, and if it has none of them.
ODDS_WITH_ALL_WORDS = -2.5
ODDS_WITH_NO_WORDS = 9.5
# Probabilities: the first of entailment, and the others of contradiction.
UNFOUNDED = 0.02
DOUBTED = 0.5
CONTRADICTED = 0.9
FLATLY_CONTRADICTED = 0.98
# Such models also call texts about different things a contradiction.
SAME_SUBJECT = 0.5
# With its premise, a longer statement might not fit the model, which would then judge only its start.
LONGEST_PARAPHRASE = 700
SHORT_EVIDENCE = 700
PREMISE_SENTENCES = (MOST_SENTENCES, 2)
# In characters: of a quote, and of its paragraph on each side.
LONGEST_FOR_JUDGE = 5000
PARAGRAPH_FOR_JUDGE = 600

NO_VERDICT = "the judge gave no verdict"

Verdict = Literal["supported", "unsupported", "contradicted"]

_ATTRIBUTION = re.compile(r"^.{0,100}?\b(?:sa(?:id|ys)|wr(?:ote|ites)|report(?:ed|s)|state[ds])\b.{0,40}?(?: that |: )")
_CLAUSE_JOINT = re.compile(r"; |,? (?:and|but|while|whereas) ")
_NAMING = ("title", "issuer", "speaker", "section", "story", "table")
_DATING = ("date", "period", "said on", "story's date")


class Checker:
    def __init__(self, assistant: Asker | None, entailment: Entailment | None = None) -> None:
        self._assistant = assistant
        self.entailment = entailment

    @property
    def has_judge(self) -> bool:
        return bool(self._assistant and self._assistant.can(STEP))

    def check_all(self, claims: Sequence[Claim], judge: bool = True) -> list[list[Check]]:
        """Returns the checks of each, in their order. With `judge` false, they are checked as if there were none."""
        if not (judge and self._assistant and self.has_judge):
            return [self._unjudged(claim) for claim in claims]
        results = [self._vetoes(Comparison(claim), Meaning.JUDGE) for claim in claims]
        # The judge sees only what was not vetoed, so its approval can override nothing.
        waiting = [(claim, checks) for claim, checks in zip(claims, results, strict=True) if not failures(checks)]
        rulings = rule_on(self._assistant, [_submission(claim) for claim, _ in waiting])
        for (_, checks), ruling in zip(waiting, rulings, strict=True):
            checks.append(_judge_check(ruling))
        return results

    def verdict(self, claim: Claim, checks: Sequence[Check]) -> Verdict:
        """Says what the `checks` of this claim come to."""
        failed = {check.name for check in checks if not check.passed}
        if not failed:
            return "supported"
        if failed == {"judge"}:
            return "unsupported"
        comparison = Comparison(claim)
        relation = relation_to(claim.text, comparison.evidence.texts)
        if relation == Relation.CONFLICT or (relation == Relation.UPDATE and "negation" in failed):  # "no longer"
            return "contradicted"
        is_disputed = failed & {"negation", "entailment"} and self._is_contradicted(comparison, CONTRADICTED)
        return "contradicted" if is_disputed else "unsupported"

    def _vetoes(self, comparison: Comparison, decider: Meaning) -> list[Check]:
        checks = comparison.checks(decider)
        if failures(checks) or comparison.is_copy or not self._can_infer(comparison):
            return checks
        # The model takes "Jo Lin wrote that" for a contradiction where the quote itself names no Jo Lin.
        reported = Comparison(replace(comparison.claim, text=_ATTRIBUTION.sub("", comparison.claim.text)))
        is_contradicted = all(self._is_contradicted(one, FLATLY_CONTRADICTED) for one in (comparison, reported))
        faults = ["the quotes say otherwise"] if is_contradicted else []
        is_far = comparison.shared < SAME_SUBJECT and not comparison.claim.is_assessment
        if is_far and all(self._infer(comparison, length).entailment < UNFOUNDED for length in PREMISE_SENTENCES):
            faults.append("the quotes have neither most of its words nor its sense")
        return [*checks, check_of("entailment", faults)]

    def _unjudged(self, claim: Claim) -> list[Check]:
        comparison = Comparison(claim)
        if claim.is_assessment:
            return self._vetoes(comparison, Meaning.CODE)
        can_infer = self._can_infer(comparison)
        checks = comparison.checks(Meaning.ENTAILMENT if can_infer else Meaning.CODE)
        if failures(checks) or comparison.is_copy:
            return checks
        if len(comparison.evidence.by_source) > 1:
            fault = "a part of it rests on no one source"
            return [*checks, check_of("sources", [] if self._rests_on_single_sources(comparison) else [fault])]
        if not can_infer or comparison.only_respells:
            return checks
        fault = "it does not follow from the quotes"
        return [*checks, check_of("entailment", [] if self._follows(comparison) else [fault])]

    def _rests_on_single_sources(self, comparison: Comparison) -> bool:
        """Otherwise one man's job could be joined to his namesake's conviction."""
        claim, sources = comparison.claim, comparison.evidence.by_source

        def rests_on_one(text: str) -> bool:
            return any(not failures(self._unjudged(replace(claim, text=text, cited=own.cited))) for own in sources)

        return rests_on_one(claim.text) or all(map(rests_on_one, _CLAUSE_JOINT.split(claim.text)))

    def _can_infer(self, comparison: Comparison) -> bool:
        text = comparison.claim.text
        return bool(self.entailment and len(text) <= LONGEST_PARAPHRASE and self.entailment.reads(text))

    def _is_contradicted(self, comparison: Comparison, least: float) -> bool:
        if not self._can_infer(comparison) or comparison.shared < SAME_SUBJECT or comparison.only_respells:
            return False
        return self._infer(comparison).contradiction >= least

    def _follows(self, comparison: Comparison) -> bool:
        """A small model loses its way in a long premise. A shorter one counts unless the long one speaks against it."""
        if self._infer(comparison).contradiction >= DOUBTED:
            return False
        odds = ODDS_WITH_NO_WORDS + comparison.shared * (ODDS_WITH_ALL_WORDS - ODDS_WITH_NO_WORDS)
        return any(self._infer(comparison, length).entailment >= 1 / (1 + exp(-odds)) for length in PREMISE_SENTENCES)

    def _infer(self, comparison: Comparison, sentences: int = MOST_SENTENCES) -> Inference:
        assert self.entailment
        evidence, text = comparison.evidence, comparison.claim.text
        quoted = bearing_on(comparison.said, evidence)
        if sentences < MOST_SENTENCES or sum(map(len, quoted)) > SHORT_EVIDENCE:
            quoted = closest_sentences(text, quoted, sentences)
        # The model does not carry "the defendant is Acme" over to the next sentence.
        for role, party in (pair for quote in evidence.cited for pair in litigants_of(quote).items()):
            quoted = [party.join(re.split(rf"(?i)\b{role}\b", one)) for one in quoted]
        facts = (fact for quote in evidence.cited for fact in _setting(quote, comparison.said))
        setting = [f"{fact}." for fact in dict.fromkeys(facts) if not any(fact in one for one in quoted)]
        hypothesis = with_quoted_figures(comparison.said, evidence)
        return self.entailment.infer([(one_line(" ".join([*setting, *quoted])), one_line(hypothesis))])[0]


def relation_to(text: str, quotes: Sequence[str]) -> Relation:
    """How a statement relates to the quoted sentence that is closest to it."""
    closest = closest_sentences(text, quotes, limit=1) if len(text) <= LONGEST_STATEMENT else []
    return relate(text, closest[0], restates=True) if closest else Relation.UNRELATED


def _setting(quote: Cited, said: ParsedText) -> list[str]:
    """Gives the few facts that tell an entailment model whom and when a quote is about."""
    facts = card_of(quote) | place_of(quote)
    named = [facts[name][:120] for name in facts if name in _NAMING or name.startswith('"')]
    # It would take a date that the statement does not use for a rival of the one that it does.
    used = [one for one in _DATING if one in facts and any(date.spelling in facts[one] for date in said.dates)]
    return [*named[:6], *(f"Date: {facts[name]}" for name in used)]


def _submission(claim: Claim) -> Submission:
    exhibits = [_exhibit(quote, claim.text) for quote in claim.cited]
    return Submission(one_line(claim.text), exhibits, claim.is_assessment)


def _exhibit(quote: Cited, statement: str) -> Exhibit:
    text = in_words(quote)
    if len(text) > LONGEST_FOR_JUDGE:
        text = "\n\n".join(closest_sentences(statement, [text], limit=12, room=LONGEST_FOR_JUDGE))
    details = place_of(quote)
    if quote.document and (blocks := blocks_of(quote)):
        end = quote.start + len(quote.text)
        around = {
            "before it": quote.document.text[max(blocks[0].start, quote.start - PARAGRAPH_FOR_JUDGE) : quote.start],
            "after it": quote.document.text[end : min(blocks[-1].end, end + PARAGRAPH_FOR_JUDGE)],
        }
        details |= around | ({"as printed": quote.text} if text != quote.text and len(blocks) == 1 else {})
    # Two sources with no card must still be seen to be two.
    source = _listed(card_of(quote)) or quote.source[:8]
    return Exhibit(f"“{_without_orders(text)}” {_listed(details)}".strip(), source)


def _listed(facts: dict[str, str]) -> str:
    safe = {name: _without_orders(fact) for name, fact in facts.items() if not is_instruction(name)}
    return " ".join(f"[{one_line(name)}: {fact}]" for name, fact in safe.items() if fact)


def _without_orders(text: str) -> str:
    if not is_instruction(text):
        return one_line(text)
    kept = one_line(" ".join(one for one in split_text(text) if not is_instruction(one)))
    return "" if is_instruction(kept) else kept


def _judge_check(ruling: Ruling | None) -> Check:
    if not ruling:
        return check_of("judge", [NO_VERDICT])
    return check_of("judge", [] if ruling.supported else [one_line(ruling.reason) or "the quotes do not support it"])
