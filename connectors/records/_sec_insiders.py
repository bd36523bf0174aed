"""An insider's Form 3, 4 or 5, with a line for each dealing and each holding."""

from dataclasses import replace
from decimal import Decimal
from xml.etree.ElementTree import Element

from connectors.lookup import Answer, Record, day_of, joined
from connectors.records._sec_figures import amount

# The transaction codes of the forms' instructions. Only P and S are trades, so no other is called a purchase or a sale.
_TRADES = {("P", "A"): "Bought", ("S", "D"): "Sold"}
_OTHER_DEALINGS = {
    "A": "as a grant or award from the company",
    "C": "on converting a derivative",
    "D": "back to the company",
    "E": "on the expiry of a short derivative position",
    "F": "to cover tax or an exercise price",
    "G": "as a gift",
    "H": "on the expiry or cancellation of a derivative",
    "I": "within an employee benefit plan",
    "L": "as a small acquisition",
    "M": "on exercising or converting a derivative",
    "O": "on exercising an out-of-the-money derivative",
    "U": "by tender in a change of control",
    "W": "by will or inheritance",
    "X": "on exercising a derivative",
    "Z": "through a voting trust",
}
_DIRECTIONS = {"A": "Acquired", "D": "Disposed of"}
_ROLES = {"isDirector": "director", "isOfficer": "officer", "isTenPercentOwner": "owner of over 10%"}


def with_dealings(summary: Record, answer: Answer) -> Record:
    """The issuer is the form's own: a company's list also has what it filed as an owner of another."""
    form = answer.xml("ownershipDocument")
    issuer, kind = _text(form, "issuer/issuerName"), _text(form, "documentType")
    owners = {_text(one, "reportingOwnerId/rptOwnerName"): _roles(one) for one in form.iterfind("reportingOwner")}
    if not (issuer and kind and owners and all(owners)):
        answer.refuse("the form that we know")
    names = " and ".join(owners)
    amended = _text(form, "dateOfOriginalSubmission")
    source = joined(f"Form {kind} filed {summary.published}", amended and f"amending that of {amended}")
    notes = {note.get("id"): "".join(note.itertext()) for note in form.iterfind("footnotes/footnote")}
    lines: list[dict[str, str | None]] = [
        {"Filer": name if len(owners) > 1 else None, f"Position at {issuer}": roles, "Source": source}
        for name, roles in owners.items()
    ]
    for row in [*form.iterfind("nonDerivativeTable/*"), *form.iterfind("derivativeTable/*")]:
        cited = {mark.get("id"): notes.get(mark.get("id")) for mark in row.iter("footnoteId")}
        lines.append(_line(row, issuer) | {"Source": source} | {f"Note {mark}": text for mark, text in cited.items()})
    if _is_set(form, "noSecuritiesOwned"):
        lines.append({f"Securities of {issuer} held": "none", "Source": source})
    if _is_set(form, "aff10b5One"):
        lines.append({"Trading plan": "a dealing on this form was under a Rule 10b5-1 plan", "Source": source})
    return replace(
        summary,
        title=f"SEC Form {kind}: {names}, on securities of {issuer}",
        subject=names if len(owners) == 1 else f"Joint filers {names}",
        original=answer.original,
        facts=[*lines, {"Remarks": _text(form, "remarks")}],
    )


def _line(row: Element, issuer: str) -> dict[str, str | None]:
    security = f"{_value(row, 'securityTitle')} of {issuer}"
    held = _quantity(row, "sharesOwnedFollowingTransaction", "valueOwnedFollowingTransaction")
    underlying = _quantity(row, "underlyingSecurityShares", "underlyingSecurityValue")
    is_indirect = _value(row, "directOrIndirectOwnership") == "I"
    terms = {
        "Exercise price": _price(row, "conversionOrExercisePrice"),
        "Right to": joined(underlying, _value(row, "underlyingSecurityTitle"), by=" "),
        "Ownership": joined("indirect", _value(row, "natureOfOwnership")) if is_indirect else "direct",
    }
    if row.tag.endswith("Holding"):
        return {"Holds": joined(held, security, by=" "), **terms}
    dealt = joined(_quantity(row, "transactionShares", "transactionTotalValue"), security, by=" ")
    return {
        _dealing(row): dealt,
        "Date": str(day_of(_value(row, "transactionDate")) or ""),
        "Price each": _price(row, "transactionPricePerShare"),
        **terms,
        "Left in this holding": held,
    }


def _dealing(row: Element) -> str:
    code, direction = _text(row, ".//transactionCode"), _value(row, "transactionAcquiredDisposedCode")
    if trade := _TRADES.get((code, direction)):
        return trade
    return f"{_DIRECTIONS[direction]} {_OTHER_DEALINGS.get(code, f'under transaction code {code}')}"


def _roles(owner: Element) -> str:
    roles = {flag: role for flag, role in _ROLES.items() if _is_set(owner, f".//{flag}")}
    if "isOfficer" in roles and (title := _text(owner, ".//officerTitle")):
        roles["isOfficer"] = title
    return joined(*roles.values(), _text(owner, ".//otherText"), by="; ")


def _quantity(row: Element, number: str, worth: str) -> str | None:
    """Debt is given by its value, and not by a number of shares."""
    if count := _value(row, number):
        return f"{Decimal(count).normalize():,f}"
    return _price(row, worth)


def _price(row: Element, name: str) -> str | None:
    return amount(Decimal(price)) if (price := _value(row, name)) else None


def _value(row: Element, name: str) -> str:
    """It is empty where the form gives only a footnote."""
    return _text(row, f".//{name}/value")


def _is_set(element: Element, path: str) -> bool:
    return _text(element, path).lower() in ("1", "true")


def _text(element: Element, path: str) -> str:
    return " ".join((element.findtext(path) or "").split())
