"""The page, and the sign-off controls of a report. The page holds no data: its script asks the API for it."""

import hashlib
from base64 import b64encode
from functools import cache
from importlib.resources import files

from fastapi import APIRouter
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from interfaces.services import uploads
from interfaces.services.reports import MAX_NOTE
from shoeleather.records import ReviewStatus
from shoeleather.records.printable import visible
from shoeleather.report.html.page import Controls
from shoeleather.report.signoff import reviewed_findings
from shoeleather.store.folder import JobFolder

routes = APIRouter()


@routes.get("/")
def page(report: str | None = None) -> HTMLResponse:
    """A link cannot carry a header, so a report is opened by a small page that fetches it and takes its place."""
    own = ["opening.js"] if report else ["rows.js", "files.js", "progress.js", "tools.js", "watches.js", "home.js"]
    # In a block, since its names would outlive it in the report that takes its place.
    script = '"use strict";\n{\n' + "".join(map(_asset, ["calling.js", "signin.js", *own])) + "}\n"
    return HTMLResponse(
        _render(
            "opening.html.j2" if report else "home.html.j2",
            uploads=uploads,
            style=Markup(_asset("forms.css") + _asset("home.css")),
            script=Markup(script),
            script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )


def signoff_controls(folder: JobFolder) -> Controls:
    rejected = [
        (finding, folder.source(finding.quotes[0].source))
        for finding in reviewed_findings(folder)
        if finding.review and finding.review.status == ReviewStatus.REJECTED
    ]
    markup = _render(
        "signoff.html.j2",
        job_id=folder.path.name,
        rejected=rejected,
        notes={f.id: f.review.note for f in folder.report().findings if f.review and f.review.status == "accepted"},
        max_note=MAX_NOTE,
        style=Markup(_asset("forms.css") + _asset("signoff.css")),
    )
    # In a block, since it shares a script with the report's own names.
    return Controls(in_receipt=markup, script=f"{{\n{_asset('calling.js')}{_asset('signoff.js')}}}\n")


def _asset(name: str) -> str:
    return (files("interfaces.api") / "page" / name).read_text(encoding="utf-8")


def _render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    return Environment(
        loader=PackageLoader("interfaces.api", "page"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: visible(value) if type(value) is str else value,
        trim_blocks=True,
    )
