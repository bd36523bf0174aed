"""Draws who owns the subject: each holder stands above what it holds, with an arrow down to it."""

import re
from dataclasses import dataclass, field

from shoeleather.records import Part, Report, Section, Statement
from shoeleather.records.jobs import ScreeningResult
from shoeleather.records.ownership import Ownership, Party, Tie
from shoeleather.records.printable import plain
from shoeleather.report.html.charts.drawing import LINE, WIDTH, Drawing, Mark, paragraphs
from shoeleather.report.views import ReportView
from shoeleather.rules.registers.stakes import holdings
from shoeleather.rules.registers.wording import holding
from shoeleather.store.memory.relations import links_in
from shoeleather.text.terms import without_legal_form

MOST_HOLDERS = 24  # that are drawn; the nearest come first
INDENT, MOST_INDENT = 28, 140
PADDING, GAP = 6, 14


@dataclass(frozen=True)
class Box:
    style: str
    name: str
    details: list[str] = field(default_factory=list)
    finding_id: str = ""


@dataclass
class Node:
    """A party with its screening hits, or a place where the chain goes dark."""

    boxes: list[Box]
    above: list["Node"] = field(default_factory=list)

    @property
    def layers(self) -> int:
        return max((node.layers + 1 for node in self.above), default=0)


def ownership_chart(report: Report, view: ReportView, stated: dict[str, Statement]) -> Drawing | None:
    """It follows the registers if the job has them, and otherwise the key fact that names the owners."""
    if report.ownership and report.ownership.parties:
        subject = _from_registers(report, report.ownership)
        note = "As filed with the registers, which may be wrong or out of date. It omits officers and former owners."
        return draw_owners(subject, note) if subject.above else None
    for fact in view.first_page.part(Part.KEY_FACT):
        subject_name = view.first_page.subject(fact)
        if fact.finding_ids[0] in stated and (owners := _from_key_fact(report, view, fact, subject_name)):
            note = "As one source gives it. There may be other owners, and others behind these."
            return draw_owners(Node([Box("subject", subject_name)], owners), note)
    return None


def _from_registers(report: Report, ownership: Ownership) -> Node:
    """A party that holds through two chains is drawn in both, and what stands above it only once."""
    subject = ownership.parties[0]
    top = Node([Box("subject", subject.name, [], next(iter(subject.finding_ids), "")), *_hits(report, subject)])
    above = holdings(ownership.ties)
    queue, seen, drawn = [(subject.id, top)], {subject.id}, 0
    for company, node in queue:
        ties = above[company]
        shown = ties[: MOST_HOLDERS - drawn]
        drawn += len(shown)
        for tie in shown:
            holder = ownership.party(tie.holder)
            details = _details(ownership, tie, is_repeat=holder.id in seen)
            box = Box("person" if holder.is_person else "company", holder.name, details, tie.finding_ids[0])
            node.above.append(Node([box, *_hits(report, holder)]))
            if holder.id not in seen:
                seen.add(holder.id)
                queue.append((holder.id, node.above[-1]))
        if more := len(ties) - len(shown):
            node.above.append(Node([Box("more", f"{more} not drawn", ["The tables of ownership have them all."])]))
        for spot in (spot for spot in ownership.dark if spot.party == company):
            dark = Box("dark", "The chain goes dark", [spot.reason], next(iter(spot.finding_ids), ""))
            node.above.append(Node([dark]))
    return top


def _details(ownership: Ownership, tie: Tie, is_repeat: bool) -> list[str]:
    held = holding(tie)
    if is_repeat:
        return [held[:1].upper() + held[1:], "Also elsewhere in this chart"]
    stakes = (one for one in ownership.stakes if one.party == tie.holder and one.shares)
    indirect = (one for one in stakes if any(chain.shares and len(chain.tie_ids) > 1 for chain in one.chains))
    calculated = [f"Calculated, in all: {one.shares} of {ownership.parties[0].name}" for one in indirect]
    return [held[:1].upper() + held[1:], *calculated]


def _hits(report: Report, party: Party) -> list[Box]:
    """Two people of one name were screened apart, each with their month of birth."""
    boxes = []
    for screening in report.screenings:
        if screening.name not in party.names or screening.born[: len("1968-04")] not in ("", party.born):
            continue
        for match in (match for match in screening.matches if match.result == ScreeningResult.HIT):
            entries = {source.sha256 for source in report.sources if source.url == match.url}
            finding_id = next((one.id for one in report.findings if one.quotes[0].source in entries), "")
            identity = "The date of birth agrees" if match.birth_agrees else "Identity unconfirmed"
            boxes.append(Box("hit", f"Screening hit: {screening.list_name}", [identity], finding_id))
    return list({box.name: box for box in reversed(boxes)}.values())


def _from_key_fact(report: Report, view: ReportView, fact: Statement, subject: str) -> list[Node]:
    """Each party that the fact names must also be one that its quote, read by rule, gives as an owner."""
    finding = next(finding for finding in report.findings if finding.id == fact.finding_ids[0])
    alone = fact.model_copy(update={"section": Section.FINDINGS, "lead": None, "finding_ids": [finding.id]})
    questions = [question.model_copy(update={"answer": None}) for question in report.questions]
    only = {"statements": [alone], "findings": [finding], "questions": questions, "disagreements": []}
    links = [(link.subject.name, link.relation, link.object.name) for link in links_in(report.model_copy(update=only))]
    owners = [first for first, relation, second in links if relation == "owns" and second == subject]
    owners += [second for first, relation, second in links if relation == "subsidiary_of" and first == subject]
    listed, _, date = (fact.lead.value if fact.lead else "").partition(", as of ")
    nodes = []
    for item in listed.split("; "):
        if not (name := max((owner for owner in owners if item.startswith(owner)), key=len, default="")):
            return []
        rest = re.sub(r"^\.?(?: \([^%)]*\))?,? ?", "", item.removeprefix(name))  # less its number in the register
        wording = rf"{re.escape(name)} (?:owns|holds) ([\d.]+(?:%| per ?cent)) of (?:the )?"
        share = re.search(wording + re.escape(without_legal_form(subject)), plain(finding.quotes[0].text))
        held = rest or (share[1] if share else "An owner")
        details = [f"{held}, as of {date}" if date else held, *view.labels(finding.id)]
        nodes.append(Node([Box("company", name, details, finding.id)]))
    return nodes


def draw_owners(subject: Node, note: str) -> Drawing:
    drawing = Drawing("Ownership", notes=[(f"Each arrow leads from a holder to what it holds. {note}", "")])
    _place(drawing, subject, 1, min(INDENT, MOST_INDENT / max(subject.layers, 1)))
    return drawing


def _place(drawing: Drawing, node: Node, x: float, indent: float) -> float:
    """Draws what is above a node, and then the node. Returns the height at which its arrow leaves it."""
    starts = [_place(drawing, other, x + indent, indent) for other in node.above]
    top = y = drawing.height + GAP if drawing.marks else 1
    if starts:
        stem = x + indent / 2
        branches = "".join(f"M{x + indent:g} {start}H{stem:g}" for start in starts)
        drawing.rules.append(f"{branches}M{stem:g} {starts[0]}V{top}m-4 -6l4 6 4 -6")
    for box in node.boxes:
        styled = [(box.name, "name"), *((detail, "soft") for detail in box.details)]
        texts = paragraphs(x + PADDING + 2, y + PADDING, WIDTH - x - 2 * PADDING - 4, styled)
        height, title = max(len(texts), 1) * LINE + 2 * PADDING, ". ".join([box.name, *box.details])
        drawing.marks.append(Mark(x, y, WIDTH - 1 - x, height, f"box {box.style}", title, box.finding_id, texts))
        y += height
    drawing.height = y + 1
    return top + PADDING + LINE / 2
