"""The metrics: how code marks a model's reply to a step, and what a job would do without one."""

from collections.abc import Sequence

from prompts.modules import Attempt
from prompts.optimisers import Mark
from prompts.signatures import PageDraft, Pick
from shoeleather.rules.checks import omitted_figures
from shoeleather.text.terms import terms
from tasks.vetting import Rejection, one_line, vet_label

# A quote is always safe. Sound prose is worth as much more as prose that fails the checks is worth less.
QUOTED = 0.5


def mark_queries(
    proposed: Sequence[Sequence[str]], embedded: Sequence[str], needs: Sequence[Sequence[str]], known: Sequence[str]
) -> Mark:
    """The share of the needs that are met. A model's proposals add to code's, and bad ones take off up to half."""
    subject = set(terms(" ".join([*known, *(wording for need in needs for wording in need)])))
    asked, faults = list(embedded), []
    for texts in proposed:
        rejected: list[Rejection] = []
        text = " ".join(vet_label("query", text, known, rejected) or "" for text in texts)
        if rejected:
            faults.append(f'"{rejected[0].text}": {rejected[0].reasons[0]}')
        elif 3 * len(subject.intersection(terms(text))) <= len(set(terms(text))):
            faults.append(f'"{text}" is about something else')
        else:
            asked.append(text)
    found = [set(terms(text)) for text in asked]
    unmet = [need for need in needs if not any(set(terms(wording)) <= words for wording in need for words in found)]
    value = (1 - len(unmet) / len(needs)) * (1 - len(faults) / max(len(proposed), 1) / 2)
    return Mark(value, faults + [f"nothing asks about {need[0]}" for need in unmet])


def mark_picks(picks: Sequence[Pick], answers: set[int], others: set[int]) -> Mark:
    """As on the real cases, one sentence of another party's that is put down to the subject spoils it all."""
    if wrong := sorted({pick.sentence for pick in picks if not pick.about} & (others - answers)):
        return Mark(0, [f"sentence {wrong[0]} is about another party"])
    return mark_choice({pick.sentence for pick in picks} - (others - answers), answers)


def mark_choice(chosen: set[int], answers: set[int]) -> Mark:
    """F1, which is 1 for choosing nothing where nothing answers."""
    faults = [f"sentence {number} does not answer the question" for number in sorted(chosen - answers)]
    faults += [f"sentence {number} answers the question" for number in sorted(answers - chosen)]
    return Mark(2 * len(chosen & answers) / (len(chosen) + len(answers)) if faults else 1, faults)


def mark_prose(attempts: Sequence[Attempt], quotes: Sequence[str]) -> Mark:
    """Coverage: the mean over the quotes, and over any statements that fail the checks."""
    failed = [attempt.draft for attempt in attempts if attempt.faults]
    faults = _rejections(attempts)
    values = [0.0] * len(failed)
    for number, quote in enumerate(quotes, 1):
        told = [one_line(a.draft.text) for a in attempts if not a.faults and number in a.draft.findings]
        if told and not all(text in quote for text in told) and not omitted_figures(" ".join(told), quote):
            values.append(1)
        else:
            faults.append(f"quote {number} was copied, left out, or lost a figure")
            if not any(number in draft.findings for draft in failed):
                values.append(QUOTED)
    return Mark(sum(values) / len(values), faults)


def mark_page(attempts: Sequence[Attempt], key: set[int], others: set[int]) -> Mark:
    """The real cases' measures: the key facts, in a page short enough to read, with no misattribution."""
    told = [a.draft for a in attempts if not a.faults and not (isinstance(a.draft, PageDraft) and a.draft.is_aside)]
    charges = (draft for draft in told if isinstance(draft, PageDraft) and draft.part in ("verdict", "red_flag"))
    if wrong := sorted({number for draft in charges for number in draft.findings} & (others - key)):
        return Mark(0, [f"finding {wrong[0]} is about another party"])
    cited = {number for draft in told for number in draft.findings} - (others - key)
    faults = [f"finding {number} is a key fact, and was left out" for number in sorted(key - cited)]
    faults += [f"finding {number} is routine" for number in sorted(cited - key)]
    standing = sum(not attempt.faults for attempt in attempts) / max(len(attempts), 1)
    return Mark(mark_choice(cited, key).value * standing, faults + _rejections(attempts))


def _rejections(attempts: Sequence[Attempt]) -> list[str]:
    return [f'"{one_line(attempt.draft.text)}" failed: {attempt.faults[0]}' for attempt in attempts if attempt.faults]


def mark_verdict(verdict: bool, supported: bool) -> Mark:
    truth = "the quotes support all of it" if supported else "the statement says more than the quotes, or otherwise"
    return Mark(1) if verdict == supported else Mark(0, [truth])
