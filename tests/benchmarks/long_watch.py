"""A watch of 100 runs over real pages, with outages, walls and moving furniture at random, and ten planted edits.

It goes through the real fetcher with its checks for obstacles, the readers, the job folder, the comparison with its
stored baseline, the entailment model and the notices. It has no Prefect, network, browser or ranking: the pages come
from a dictionary, and the "report" states a fixed half of each page's sentences, and what is planted in those.
"""

import html
import json
import random
import re
import shutil
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from pathlib import Path
from types import SimpleNamespace
from uuid import uuid4

from connectors.errors import Unavailable, Unreadable
from connectors.http import Page
from connectors.models.cross_encoders import Entailment
from connectors.readers import read_document
from connectors.readers.base import NO_AIDS
from shoeleather.records import Finding, Method, Question, Quote, Report, Statement
from shoeleather.records.changes import Baseline
from shoeleather.report.changes.compare import compare
from shoeleather.report.changes.snapshots import baseline_of, snapshot_of
from shoeleather.settings import load_settings
from shoeleather.store.documents import open_document, store_document
from shoeleather.store.files import sha256, write_record
from shoeleather.store.jobs import create_job
from tasks.collect.pages import Fetcher
from tasks.collect.reading import SourceReader
from tasks.collect.rereading import readers_with
from tasks.publish.notices import of_changes
from tests.benchmarks.bench import rows

RUNS, PAGES, EDITS, LEARNING_RUNS = 100, 5, 10, 3
LARGEST_PAGE = 200_000  # bytes, for speed
OUTAGES, WALLS = 0.06, 0.10  # of visits, from the second run on
CONTENT_TYPE = "text/html; charset=utf-8"

NOTICES = [
    "Subscribers only. Join today to read on.",
    "Dieser Artikel ist nur für Abonnenten verfügbar. Jetzt vier Wochen testen.",
    "Our engineers are making a few improvements. Thank you for your patience.",
    "We and our 214 partners store and access information on your device. "
    + " ".join(f"Partners may use identifiers to {purpose}, unless you object." for purpose in (
        "select basic advertising", "create profiles for personalised advertising", "measure advertising performance",
        "understand audiences through statistics", "develop and improve services", "link different devices",
        "use precise geolocation", "scan device characteristics", "match and combine offline sources",
    )),
]  # fmt: skip
PLACES = ["Oslo", "Lima", "Accra", "Perth", "Quito", "Hanoi", "Cork", "Turin"]
HEADLINES = ["Storm closes schools in {}", "{} mayor opens a new bridge", "Ten things to eat when you visit {}",
             "Why rents keep climbing across {}", "Marathon returns to the streets of {}"]  # fmt: skip
FURNITURE = [
    lambda run, dice: f"Views: {1200 + 7 * run:,}",
    lambda run, dice: f"This page has been read {900 + 13 * run:,} times so far.",
    lambda run, dice: f"Local time is {dice.randrange(24):02}:{dice.randrange(60):02} on {1 + run % 28} May 2026",
    lambda run, dice: f"FTSE 100 {dice.uniform(7000, 8000):,.2f} {dice.choice('▲▼')} {dice.random():.2f}%",
    lambda run, dice: f"Checked by our desk {dice.randrange(2, 23)} hours ago for accuracy.",
    lambda run, dice: "Trending now: " + HEADLINES[run % 5].format(PLACES[run % 8]),
    lambda run, dice: HEADLINES[run % 5].format(PLACES[run % 8]),
]


@dataclass
class Site:
    url: str
    markup: str
    sentences: list[str]
    """Those of the main text that stand once, and whole, in the markup."""
    furniture: list = field(default_factory=list)
    stated: set = field(default_factory=set)

    def page(self, run, dice):
        lines = "".join(f"<p>{line(run, dice)}</p>" for line in self.furniture)
        items = "".join(f"<li>Office in {place}</li>" for place in dice.sample(PLACES[:4], 4))
        end = self.markup.index("</p>", self.markup.index(self.sentences[0])) + len("</p>")
        return f"{self.markup[:end]}{lines}<ul>{items}</ul>{self.markup[end:]}"

    def walled(self, dice):
        """Keeps the site around the article, and perhaps the first paragraph as a teaser."""
        start = self.markup.rindex("<p", 0, self.markup.index(self.sentences[0]))
        if dice.random() < 0.5:
            start = self.markup.index("</p>", start) + len("</p>")
        # The paragraphs are emptied, so that the site's own markup still closes.
        rest = re.sub(r">[^<]*\w[^<]*<", self._emptied, self.markup[start:])
        return f"{self.markup[:start]}<p>{dice.choice(NOTICES)}</p>{rest}"

    def _emptied(self, text):
        words = " ".join(html.unescape(text[0][1:-1]).split())
        return "><" if words in main_text_of(self.markup, self.url) else text[0]


@cache
def main_text_of(markup, url):
    return " ".join(read_document(markup.encode(), "page", CONTENT_TYPE, url).text.split())


def sites_from(data, dice):
    files = [data / "pages" / row["file"] for row in rows(data / "pages" / "gold.jsonl") if row["valid_utf8"]]
    files += sorted((data / "changes" / "html").glob("*.before.html"))
    for file in dice.sample(files, len(files)):
        if file.stat().st_size > LARGEST_PAGE:
            continue
        markup, url = file.read_text(encoding="utf-8"), f"https://{file.name.split('.')[0]}.example/page"
        document = read_document(markup.encode(), "page", CONTENT_TYPE, url)
        paragraphs = "\n".join(re.findall(r"<p[ >].*?</p>", markup, re.DOTALL))
        own = [s.text for s in document.sentences if len(s.text) > 60 and s.text.endswith(".") and s.is_statement]
        own = [text for text in own if markup.count(text) == 1 and text in paragraphs]
        if len(own) >= 8:
            yield Site(url, markup, own, dice.sample(FURNITURE, 3), set(dice.sample(own, len(own) // 2)))


def plant(site, number, dice):
    """Edits a sentence, deletes it, or adds one after it. Returns words that the report of the edit must quote."""
    old = site.sentences.pop(dice.randrange(1, len(site.sentences)))
    words = old.split(" ")
    match number % 4:
        case 0 if figure := re.search(r"\d+", old):
            new = telling = old.replace(figure[0], str(int(figure[0]) + 1), 1)
        case 0 | 1:
            new = telling = " ".join([*words[:3], "never", *words[3:]])
        case 2:
            new, telling = "", old
        case _:
            telling = f"The QX{number} contract was cancelled in {dice.choice(PLACES)} after an audit."
            new = f"{old} {telling}"
    site.markup = site.markup.replace(old, new)
    site.stated |= {telling} if old in site.stated else set()
    return telling


def visit(site, run, dice, home):
    """Returns what happened, and the page or the error."""
    luck = dice.random() if run > 1 else 1
    if luck < OUTAGES:
        return "outage", Unavailable("It answered 503.")
    if luck < OUTAGES + WALLS / 4:
        return "redirect", Page(site.url.removesuffix("page"), home.markup.encode(), CONTENT_TYPE, {})
    if luck < OUTAGES + WALLS:
        return "wall", Page(site.url, site.walled(dice).encode(), CONTENT_TYPE, {})
    return "read", Page(site.url, site.page(run, dice).encode(), CONTENT_TYPE, {})


def job_of(root, sites, served):
    def fetch(url, earlier):
        if isinstance(served[url], Exception):
            raise served[url]
        return served[url]

    def render(page):
        raise Unreadable("There is no browser.")

    folder = create_job(root, "watch", uuid4())
    folder.intake_file.write_text(json.dumps({"brief": {"urls": list(served)}}))
    reader = SourceReader(folder, NO_AIDS)
    fetcher = Fetcher(SimpleNamespace(fetch=fetch), SimpleNamespace(render=render), reader, root / "cache", None)
    readings, findings = [fetcher.read(site.url) for site in sites], []
    for site, source in ((site, one.source) for site, one in zip(sites, readings, strict=True) if one.source):
        text = open_document(folder, folder.source(source.sha256)).text
        for stated in sorted(one for one in site.stated if one in text):
            quote = Quote.cut(source, text, text.index(stated), text.index(stated) + len(stated), False)
            findings.append(Finding(id=sha256(site.url + stated)[:8], claim=stated, quotes=[quote]))
    folder.store_coverage([reading.attempt for reading in readings])
    said = {"section": "findings", "question_id": "q1", "checks": [], "independent_sources": 1}
    sources = [reading.source for reading in readings if reading.source]
    report = Report(
        job_id=folder.path.name,
        goal="watch",
        status="complete",
        questions=[Question(id="q1", text="What do the pages say?")],
        statements=[Statement(id=one.id, text=one.claim, finding_ids=[one.id], **said) for one in findings],
        findings=findings,
        sources=sources,
        gaps=[],
        method=Method(sources_read=len(sources)),
    )
    folder.store_report(report, "")
    return folder


def news_in(changes):
    """Gives the passages of each page that the run alerts about."""
    alerted = {url for one in changes.findings if one.is_news for url in (one.before_url, one.after_url) if url}
    alerted |= {source.url for source in changes.sources if source.is_news}
    passages = {source.url: [q.text for q in source.added + source.removed] for source in changes.sources}
    return {url: passages.get(url, []) for url in alerted}


def watch(data, seed, readers, root):
    dice = random.Random(seed)
    home, *sites = islice(sites_from(data, dice), PAGES + 1)
    due = dict(zip(dice.sample(range(LEARNING_RUNS + 1, RUNS - 3), EDITS), range(EDITS), strict=True))
    told, visits, false_alerts, before = {}, Counter(), [], None
    for run in range(1, RUNS + 1):
        if run in due:
            site = dice.choice(sites)
            told[site.url, plant(site, due[run], dice)] = 0
        fates = {site.url: visit(site, run, dice, home) for site in sites}
        visits.update(fate for fate, _ in fates.values())
        folder = job_of(root, sites, {url: page for url, (_, page) in fates.items()})
        comparison = compare(before and baseline_of(before), snapshot_of(folder), readers)
        for version in comparison.older:
            store_document(folder, version.source, version.document, version.original)
        write_record(folder.baseline_file, Baseline(places=comparison.places))
        news = news_in(comparison.changes)
        assert bool(news) == bool(of_changes(folder.job(), comparison.changes))
        for url, passages in news.items():
            planted = [edit for edit in told if edit[0] == url and any(edit[1] in text for text in passages)]
            for edit in planted:
                told[edit] += 1
            if run > LEARNING_RUNS and (not planted or fates[url][0] != "read"):
                false_alerts.append(f"run {run}, {url} ({fates[url][0]}): {[text[:70] for text in passages[-4:]]}")
        if before:
            shutil.rmtree(before.path)
        before = folder
    print(f"seed {seed}: visits {dict(visits)}")
    print(f"  planted edits reported once: {sum(count == 1 for count in told.values())} of {len(told)}")
    print(*(f"    {count} times: {edit}\n" for edit, count in told.items() if count != 1), sep="", end="")
    print(f"  other alerts after run {LEARNING_RUNS}: {len(false_alerts)}", *false_alerts, sep="\n    ", flush=True)


def measure(data, seeds=(1, 2, 3, 4)):
    settings = load_settings()
    with Entailment.opened(settings.entailment_model, settings.data_dir) as entailment:
        for seed in seeds:
            with tempfile.TemporaryDirectory() as scratch:
                watch(data, seed, readers_with(NO_AIDS, entailment), Path(scratch))
