"""The metrics: how code marks a model's reply to a step, and what a job would do without one."""

from collections.abc import Sequence

from prompts.optimizing import Mark
from prompts.signatures import Draft, Pick
from shoeleather.checks import check_statement, omitted_figures
from shoeleather.text.terms import terms
from tasks.synthesis.writing import KEPT_WORDS
from tasks.vetting import Rejection, failures, one_line, vet_label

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


def mark_picks(picks: Sequence[Pick], sentences: Sequence[str], answers: set[int]) -> Mark:
    """As in a job, a pick counts only if its claim passes the checks."""
    chosen, faults = set(), []
    for pick in picks:
        if reasons := _faults(one_line(pick.claim), [pick.sentence], sentences):
            faults.append(f"the claim for sentence {pick.sentence} failed: {reasons[0]}")
        else:
            chosen.add(pick.sentence)
    mark = mark_choice(chosen, answers)
    return Mark(mark.value, faults + mark.faults)


def mark_choice(chosen: set[int], answers: set[int]) -> Mark:
    """F1, which is 1 for choosing nothing where nothing answers."""
    faults = [f"sentence {number} does not answer the question" for number in sorted(chosen - answers)]
    faults += [f"sentence {number} answers the question" for number in sorted(answers - chosen)]
    return Mark(2 * len(chosen & answers) / (len(chosen) + len(answers)) if faults else 1, faults)


def mark_prose(drafts: Sequence[Draft], quotes: Sequence[str]) -> Mark:
    """The mean over the quotes, and over any drafts that fail the checks."""
    sound: list[Draft] = []
    faults = []
    for draft in drafts:
        if reasons := _faults(one_line(draft.text), draft.quotes, quotes):
            faults.append(f'"{one_line(draft.text)}" failed: {reasons[0]}')
        else:
            sound.append(draft)
    values = [0.0] * len(faults)
    for number, quote in enumerate(quotes, 1):
        if any(number in draft.quotes and _stands_in_for(one_line(draft.text), quote) for draft in sound):
            values.append(1)
        else:
            faults.append(f"quote {number} was copied, left out, or lost a figure or most of its words")
            if not any(number in draft.quotes for draft in drafts if draft not in sound):
                values.append(QUOTED)
    return Mark(sum(values) / len(values), faults)


def mark_verdict(verdict: bool, supported: bool) -> Mark:
    truth = "the quotes support all of it" if supported else "the statement says more than the quotes, or otherwise"
    return Mark(1) if verdict == supported else Mark(0, [truth])


def _faults(text: str, numbers: Sequence[int], quotes: Sequence[str]) -> list[str]:
    if not text:
        return ["it is empty"]
    if not numbers or not all(1 <= number <= len(quotes) for number in numbers):
        return ["it points at nothing that was shown"]
    return failures(check_statement(text, [quotes[number - 1] for number in sorted(set(numbers))]))


def _stands_in_for(text: str, quote: str) -> bool:
    quoted = set(terms(quote))
    keeps_words = len(quoted.intersection(terms(text))) >= KEPT_WORDS * len(quoted)
    return keeps_words and text not in quote and not omitted_figures(text, quote)
