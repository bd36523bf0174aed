"""An agent's claims. Each stands or falls alone, by the checks that any statement passes."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from connectors.errors import Unavailable
from connectors.models.cross_encoders import Entailment
from shoeleather.errors import UsageError
from shoeleather.records.evidence import failures
from shoeleather.rules.checks import evidence as checked
from shoeleather.settings import Settings
from shoeleather.store.folder import JobFolder
from shoeleather.text.document import Document
from shoeleather.text.names import find_names
from shoeleather.text.plurals import counted
from shoeleather.text.terms import without_legal_form
from tasks.agent.research import reopened
from tasks.agent.state import Claim, Passages, State, cut_quote, revising, store_state
from tasks.checking import Checker
from tasks.evidence import Excerpt
from tasks.vetting import Rejection, is_instruction, one_line
from tasks.write.findings import FindingRegister

Verdict = Literal["answered", "partial", "disputed", "unanswered"]


class Citation(BaseModel):
    model_config = ConfigDict(extra="forbid")

    passage_id: str
    quote: str = Field(max_length=2000, description="Words copied exactly. The whole sentences around them are cited.")


class Wording(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str | None = Field(
        None,
        max_length=1000,
        description="One sentence, with no figure, date or name that its quotes lack. Without it, they are quoted.",
    )
    kind: Literal["fact", "assessment"] = Field(
        "fact", description="An assessment is your judgement from the quotes, and is labelled so"
    )

    def claim_on(self, excerpts: Sequence[Excerpt], against: bool = False) -> Claim:
        """A part of a quote adds nothing, and may have lost a qualification, so the whole quote stands for it."""
        text, is_assessment = one_line(self.text or ""), self.kind == "assessment"
        if is_assessment and not text:
            raise UsageError("an assessment needs a text")
        if not text or any(text in one_line(excerpt.text) for excerpt in excerpts):
            return Claim(text=None, excerpts=list(excerpts), against=against)
        return Claim(text=text, excerpts=list(excerpts), against=against, is_assessment=is_assessment)


class ProposedClaim(Wording):
    """A claim, and the passages that it rests on."""

    citations: list[Citation] = Field(min_length=1, max_length=5)
    against: bool = Field(False, description="It is evidence against the answer")


class Kept(BaseModel):
    number: int = Field(description="Its place in what you sent, from 1")
    finding_ids: list[str] = Field(description="A summary may cite these")


class Rejected(BaseModel):
    number: int = Field(description="Its place in what you sent, from 1")
    reason: str


class Outcome(BaseModel):
    status: str = Field(description="As you gave it; or partial, if it rested on a claim that was rejected")
    will_state: list[str] = Field(description="The statements that the report will print for the claims, word for word")
    kept: list[Kept]
    rejected: list[Rejected] = Field(
        description="To mend one, keep nearer to its quotes' words, or also cite the sentence that names the party. "
        "Send it again with those that were kept"
    )


def assess(
    folder: JobFolder,
    settings: Settings,
    revision: int,
    question_id: str,
    verdict: Verdict,
    drafts: Sequence[ProposedClaim] | None,
) -> Outcome:
    """The drafts take the place of the question's earlier claims. With None, those stand."""
    with revising(folder, revision) as state:
        question = state.question(question_id)
        assessed = state.work[question.id]
        sides = {claim.against for claim in (assessed.claims if drafts is None else drafts)}
        _refuse_if_unfounded(verdict, sides)
        claims, faults = dict(enumerate(assessed.claims, 1)), dict[int, str]()
        if drafts is not None:
            claims, faults = _sifted(folder, settings, state, drafts)
        needed = {False, True} if verdict == "disputed" else {False}
        is_founded = not faults or needed <= {claim.against for claim in claims.values()}
        assessed.status = verdict if is_founded else "partial"
        assessed.claims, assessed.is_reviewed = list(claims.values()), True
        state.summary = []  # it may rest on a claim that has gone
        with reopened(folder, settings) as (_, _, collector):
            register = FindingRegister(folder, collector.sources.index.sources, collector.sources.identities)
            ids = {n: [finding.id for finding in register.findings_for(claim.excerpts)] for n, claim in claims.items()}
        store_state(folder, state)
        tally = f"{counted(len(claims), 'claim')} kept and {len(faults)} rejected"
        folder.log("agent", "assessed", f"Assessed {question.id} as {assessed.status}, with {tally}.")
    return Outcome(
        status=assessed.status,
        will_state=list(dict.fromkeys(text for claim in claims.values() for text in claim.statements)),
        kept=[Kept(number=number, finding_ids=own) for number, own in ids.items()],
        rejected=[Rejected(number=number, reason=reason) for number, reason in sorted(faults.items())],
    )


def check_wordings(
    folder: JobFolder, settings: Settings, state: State, claims: Mapping[int, Claim], documents: Mapping[str, Document]
) -> dict[int, str]:
    """Gives each worded claim its checks, and returns why those that fail do, by their numbers."""
    worded = {number: claim for number, claim in claims.items() if claim.text}
    subjects = state.plan.subjects or find_names(folder.job().goal)
    asked = [
        checked.Claim(
            claim.text or "",
            [checked.Cited(one.text, one.source, documents[one.source], one.start) for one in claim.excerpts],
            claim.is_assessment,
            _subjects_of(claim, subjects, documents),
        )
        for claim in worded.values()
    ]
    with ExitStack() as stack:
        entailment = None
        with suppress(Unavailable):  # without it, the checks are only stricter
            opened = stack.enter_context(Entailment.opened(settings.entailment_model, settings.data_dir))
            if opened and asked:
                opened.load()
                entailment, state.entailment_model = opened, opened.name
        results = Checker(None, entailment).check_all(asked)
    faults = {}
    for (number, claim), checks in zip(worded.items(), results, strict=True):
        claim.checks = checks
        state.checks += checks
        if reasons := failures(checks):
            faults[number] = f"its text is not borne out by its quotes ({'; '.join(reasons)})"
    return faults


def _subjects_of(claim: Claim, subjects: Sequence[str], documents: Mapping[str, Document]) -> str:
    """A quote may call a subject "the company", but only in a document that names it somewhere."""
    texts = [documents[source].text.casefold() for source in {excerpt.source for excerpt in claim.excerpts}]
    return "\n".join(name for name in subjects if any(without_legal_form(name).casefold() in text for text in texts))


def _sifted(
    folder: JobFolder, settings: Settings, state: State, drafts: Sequence[ProposedClaim]
) -> tuple[dict[int, Claim], dict[int, str]]:
    """Gives the claims that stand and the faults of the others, by their numbers. It is an error if none stands."""
    passages, claims, faults = Passages(folder), {}, {}
    documents: dict[str, Document] = {}
    for number, draft in enumerate(drafts, 1):
        try:
            found = [(passages.find(citation.passage_id), citation.quote) for citation in draft.citations]
            excerpts = {excerpt.key: excerpt for excerpt in (cut_quote(*one) for one in found)}
            if any(is_instruction(excerpt.text) for excerpt in excerpts.values()):
                raise UsageError("its quote takes in a sentence that gives orders to a model. Cite another")
            claims[number] = draft.claim_on(list(excerpts.values()), draft.against)
            documents |= {passage.source: passage.document for passage, _ in found}
        except UsageError as error:
            faults[number] = str(error).rstrip(".")
    faults |= check_wordings(folder, settings, state, claims, documents)
    for number, reason in sorted(faults.items()):
        text = one_line(drafts[number - 1].text or drafts[number - 1].citations[0].quote)
        state.rejected.append(Rejection(kind="claim", text=text, reasons=[reason]))
    if faults and len(faults) == len(drafts):
        state.revision -= 1  # only the record of the rejection is kept
        store_state(folder, state)
        folder.log("agent", "rejected", f"Rejected {counted(len(faults), 'claim')}.", "warning")
        listed = [f"Claim {number}: {reason}." for number, reason in sorted(faults.items())]
        remedy = "Mend them and send them again. One with no text is stated in its quotes' words."
        raise UsageError("\n".join(["None was kept.", *listed, f"{remedy} The revision is still {state.revision}."]))
    return {number: claim for number, claim in claims.items() if number not in faults}, faults


def _refuse_if_unfounded(verdict: Verdict, sides: set[bool]) -> None:
    """`sides` holds the claims' values of `against`."""
    if verdict == "unanswered" and sides:
        raise UsageError("An unanswered question has no claims. Send an empty list, or call it partial.")
    if verdict != "unanswered" and False not in sides:
        raise UsageError(f"To be {verdict}, it needs a claim that is not marked as against. Or call it unanswered.")
    if verdict == "disputed" and True not in sides:
        raise UsageError("To be disputed, it needs a claim that is marked as against.")
