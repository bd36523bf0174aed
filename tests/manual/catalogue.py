"""The catalogue of connectors, from their specs."""

from collections import Counter
from itertools import groupby
from textwrap import fill

from connectors.lookup import Family
from connectors.lookup.discovery import discover
from connectors.search import PROVIDERS


def specs():
    return sorted(discover().connectors.values(), key=lambda spec: list(Family).index(spec.family))


def catalogue():
    tested = Counter(spec.tested for spec in [*specs(), *PROVIDERS.values()])
    lines = [
        f"There are {len(specs())} connectors and {len(PROVIDERS)} web search providers: "
        f"{tested['recorded']} `recorded`, {tested['documented']} `documented` and "
        f"{tested['site_search']} `site_search`.",
        "**None has been run against its live service:** `research connectors probe` does that.",
    ]
    for family, members in groupby(specs(), lambda spec: spec.family):
        lines += ["", f"## {family}"]
        for spec in members:
            lines += [
                "",
                f"### `{spec.name}`",
                "",
                f"{spec.description}. From [{spec.publisher}]({spec.form_for('')}).",
                "",
            ]
            lines += [
                fill(f"- **{label}**: {said}", 120, subsequent_indent="  ", **_WHOLE_WORDS)
                for label, said in _facts(spec)
                if said
            ]
    lines += ["", "## Web search", "", "See [how to set one up](../guides/web-search.md#set-up-web-search).", ""]
    lines += ["| Name | Holds | Tested | Key |", "|---|---|---|---|"]
    for spec in PROVIDERS.values():
        holds, keys = f"{spec.description}. {spec.opt_in}".rstrip(". "), "".join(key.variable for key in spec.keys)
        lines.append(f"| `{spec.name}` | {holds} | `{spec.tested}` | {keys} |")
    return "\n".join(lines) + "\n"


_WHOLE_WORDS = {"break_long_words": False, "break_on_hyphens": False}


def _facts(spec):
    needs = [f"[`{key.variable}`]({key.signup})" + " (optional)" * (not key.required) for key in spec.keys]
    rates = " and ".join(map(str, spec.rates))
    if spec.identified_rates:
        rates += f"; with a {'key' if spec.keys else 'contact'}, {' and '.join(map(str, spec.identified_rates))}"
    yield "Tested", f"`{spec.tested}`"
    yield "Opt-in", spec.opt_in
    yield "Leads only", "its records are never quoted" * (not spec.is_evidence)
    yield "Needs", ", ".join(needs + ["`RESEARCH_CONTACT`"] * spec.needs_contact)
    yield "Requests", spec.endpoints and rates + f", at about ${spec.price_usd:g} each" * bool(spec.price_usd)
    for name, option in spec.options.model_fields.items():
        values = spec.option_values[name]
        default = f" Default: {option.default}." * bool(option.default)
        yield f"Option `{name}`", f"{option.description}{f' ({values})' * (values != option.description)}.{default}"
    yield "Called for by", ", ".join([*spec.cues, *spec.topics])
    yield "Note", spec.caveat
