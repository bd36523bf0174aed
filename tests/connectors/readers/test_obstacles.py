import json

import pytest

from connectors.errors import Blocked, ConnectorError, Unreadable
from connectors.http import Page
from connectors.readers import read_document
from connectors.readers.html.obstacles import is_shell, markup_of, refuse_challenge, refuse_obstacle

TEASER = "<p>The council gave the harbour contract to a firm that its own officers had warned against.</p>"
ARTICLE = "".join(
    f"<p>At meeting {n}, the council debated the contract, and then put off a vote.</p>" for n in range(30)
)
MENU = "".join(f"<li><a href='/{n}'>Department number {n}</a></li>" for n in range(50))
APP = "<script src='/app.js'></script>"
ANALYTICS = "<script async src='https://www.googletagmanager.com/gtag/js'></script><script>gtag('js')</script>"


def page(title, body):
    return f"<!doctype html><html><head><title>{title}</title></head><body>{body}</body></html>"


def paid(**details):
    article = {"@type": "NewsArticle", "isAccessibleForFree": "False", **details}
    return f"<script type='application/ld+json'>{json.dumps(article)}</script>"


def outcome_of(title, body):
    markup = page(title, body)
    try:
        refuse_obstacle(read_document(markup.encode(), "page.html"), "site.example", markup)
    except ConnectorError as error:
        return error.outcome
    return None


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Just a moment...", "Enable JavaScript and cookies to continue"),
        ("Acme", "Please complete the CAPTCHA below."),
        ("Access Denied", "Reference 18.2f"),
        ("Un instant…", "Vérification en cours<script>window._cf_chl_opt = {}</script>"),
        ("確認", "<p>続行するには確認してください</p><div class='h-captcha'></div>"),
        ("Harbour", f"{TEASER}<p>Subscribe now to continue reading.</p>"),
        ("Harbour", f"<article>{TEASER}</article><aside class='paywall'>This article is for subscribers only</aside>"),
        ("Port", f"{TEASER}<p>Cet article est réservé aux abonnés.</p>"),
        ("Harbour", paid() + TEASER),
        ("Harbour", paid(wordCount=3000) + ARTICLE),
        ("Harbour", f"{paid()}{ARTICLE}<p>But the mayor then…</p>"),
        ("Acme", "Please log in to continue."),
        ("Sign in | Acme", "<form>Name <input> Password <input type='password'></form>"),
    ],
)
def test_challenges_and_walls_are_blocked(title, body):
    assert outcome_of(title, body) == "blocked"


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Page not found | Acme", "Sorry."),
        ("Acme", "We are currently down for maintenance."),
        ("Acme", "<h1>Oops! That page can’t be found.</h1>" + TEASER * 8),
        ("Seite nicht gefunden – Acme", TEASER),
        ("404 - Acme", f"<h1>Page not found</h1>{ARTICLE}"),
    ],
)
def test_error_pages_are_unavailable(title, body):
    assert outcome_of(title, body) == "unavailable"


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Acme fined", "Inspectors said that access denied to them on Monday was a breach."),
        ("On captchas", "Sites ask you to verify you are a human. " + "This article explains why they do so. " * 50),
        ("Harbour", f"{TEASER}<script src='/cdn-cgi/challenge-platform/scripts/jsd/main.js'></script>"),
        ("Contact", "<h1>Acme</h1><p>1 Quay St</p><input><p>Captcha</p><div class='g-recaptcha'></div>"),
        ("Harbour", f"{ARTICLE}<div class='paywall'>Subscribe to continue reading.</div>"),
        ("Harbour", f"{TEASER}<p>Subscribe to our newsletter to keep reading stories like this.</p>"),
        ("Harbour", f"{TEASER}<p>Sign in to read comments</p><input type='password'>"),
        ("Harbour", f"{TEASER}<div class='paywall' hidden>Subscribe to continue reading.</div>"),
        ("Paper goes paid", "<p>From May, readers must subscribe to read the full story, its editor said.</p>"),
        ("Harbour", paid() + ARTICLE),
        ("Harbour", paid(wordCount=128) + TEASER * 8),
        (
            "Harbour",
            f"{paid(hasPart={'isAccessibleForFree': False, 'cssSelector': '.p'})}<div class=p>{TEASER * 8}</div>",
        ),
        ("Missing files not found, says auditor", f"<h1>404 jobs lost</h1>{TEASER}"),
        ("What errors mean", f"<h1>404 Not Found</h1>{ARTICLE}"),
    ],
)
def test_real_pages_are_evidence(title, body):
    assert outcome_of(title, body) is None


def test_a_challenge_needs_no_text_and_a_shell_is_not_one():
    with pytest.raises(Blocked):
        refuse_challenge(None, "site.example", page("", "<script src='//ct.captcha-delivery.com/c.js'></script>"))
    refuse_challenge(None, "site.example", page("Acme", f"<noscript>Please enable JavaScript</noscript>{APP}"))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"<div id='x'></div>{APP}", True),
        (f"<p>Loading the register…</p>{APP}", True),
        (f"<p>You need to enable JavaScript to run this app.</p>{APP}", True),
        (f"<h1>Register</h1><p>Owner: {{{{ firm.owner }}}}</p>{APP}", True),
        (f"<ul>{MENU}</ul><h1>Register</h1>{TEASER}<div id='root'></div>{APP}", True),
        (f"<h1>Register</h1>{TEASER}<p id='x'></p><script>document.querySelector('#x').append(1)</script>", True),
        (f"<h1>Register</h1><table><tr><th>Name</th></tr></table>{APP}", True),
        ("<div id='root'></div>", False),
        (f"<h1>Acme</h1><p>Closed on Mondays.</p><div id='content'></div>{ANALYTICS}", False),
        (f"<h1>Acme</h1><p>Closed on Mondays.</p><div class='clear'></div>{APP}", False),
        (f"<p>Loading bays are closed on Mondays.</p>{APP}", False),
        (f"<h1>Departments</h1><ul>{MENU}</ul>{APP}", False),
        (f"{ARTICLE}<div id='app'></div><p>Loading…</p>{APP}", False),
    ],
    ids=lambda value: str(value)[-70:],
)
def test_shells(body, expected):
    content = page("Acme", body).encode()
    try:
        text = read_document(content, "page").text
    except Unreadable:
        text = ""
    assert is_shell(markup_of(Page("https://site.example/", content, "text/html", {})), text) == expected


def test_only_html_can_be_a_shell():
    assert not is_shell(markup_of(Page("https://site.example/", f"%PDF-1.4 {APP}".encode(), "text/html", {})), "")
