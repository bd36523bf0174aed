"""The memory, and learning from sign-offs."""

import csv
import io
from datetime import timedelta
from types import SimpleNamespace

import networkx
import pytest

from interfaces.services.memory import find_path, list_communities, show_entity
from interfaces.services.reports import decide
from interfaces.services.search import search_jobs
from interfaces.services.storage import delete_job
from prompts.examples import load_examples
from shoeleather.brief import Brief
from shoeleather.errors import UsageError
from shoeleather.records import Answer, Lead, now
from shoeleather.settings.playbooks import load_playbook
from shoeleather.store.checksums import write_checksums
from shoeleather.store.files import write_record
from shoeleather.store.memory import database
from shoeleather.store.memory.graph import as_graphml, as_neo4j
from shoeleather.store.memory.relations import links_in, relations_in
from shoeleather.store.search_index import Scope
from tasks.collect import recall
from tasks.collect.memory import with_memory
from tasks.learn.reflection import accept, reflect_on_jobs
from tasks.plan.preflight import preflight
from tasks.plan.questions import Plan
from tests.built import built_job

TARNWICK = "Tarnwick Ferries Ltd"
OWNED = "Tarnwick Ferries Ltd is wholly owned by Ostrava Maritime Ltd."
FOUNDED = "Ostrava Maritime Limited, a shipping line, was set up long ago. Ilse Varga founded Ostrava Maritime Ltd."
DENIED = "It is not true that Gideon Prawle owns Tarnwick Ferries Ltd."
OTHER_CASE = ["Alder Mills Inc sued Reed Tools Inc.", "Ana Ruiz is the chief executive of Reed Tools Inc."]


def job_of(settings, *sentences):
    return built_job(settings, {f"{n}.txt": text for n, text in enumerate(sentences)}, sentences)


def test_repeats_merge_paths_cross_jobs_and_cases_stay_apart(configure):
    settings = configure()
    first, _, second = job_of(settings, OWNED, DENIED), job_of(settings, OWNED), job_of(settings, FOUNDED)
    job_of(settings, *OTHER_CASE)
    own = {(r.subject, r.relation, r.count) for r in show_entity(settings, "tarnwick", print).relations}
    assert own == {("Ostrava Maritime Limited", "owns", 2), ("Gideon Prawle", "mentioned_with", 1)}
    assert "shipping line" in [
        r.object for r in show_entity(settings, "Ostrava", print).relations if r.relation == "is_a"
    ]
    steps = find_path(settings, "Gideon Prawle", "Ilse Varga", print)
    assert [steps[0].findings[0].job_id, steps[-1].findings[0].job_id] == [first.path.name, second.path.name]
    assert find_path(settings, "Ana Ruiz", "Ilse Varga", print) == []
    assert [len(found.entities) for found in list_communities(settings, print)] == [4, 3]

    graph = networkx.read_graphml(io.BytesIO(with_memory(settings, as_graphml, print)))
    edges = list(csv.DictReader(io.StringIO(with_memory(settings, as_neo4j, print)["relationships.csv"].decode())))
    assert sorted((edge[":START_ID"], edge[":END_ID"]) for edge in edges) == sorted(graph.edges()) != []


def test_what_fades_is_rejected_or_is_deleted_is_forgotten(configure, monkeypatch):
    settings = configure(RESEARCH_MEMORY_HALF_LIFE_DAYS="10")
    job, other = job_of(settings, OWNED, *OTHER_CASE), job_of(settings, FOUNDED)
    assert search_jobs(settings, "Varga", Scope(), 5, True, print)
    decide(job, settings, {"1": ("accepted", ""), "2": ("rejected", "")})
    delete_job(other, settings, print)
    for name in ("Alder Mills", "Ilse Varga"):
        with pytest.raises(UsageError, match="No job has named"):
            show_entity(settings, name, print)
    assert not [path for path in settings.home.rglob("*") if path.is_file() and b"varga" in path.read_bytes().lower()]

    monkeypatch.setattr(database, "now", lambda: now() + timedelta(days=20))
    assert show_entity(settings, "Tarnwick", print).relations[0].confidence == pytest.approx(0.25, abs=0.001)
    assert with_memory(settings, lambda memory: memory.prune(0.2), print) == 3
    assert [found.entities for found in list_communities(settings, print)] == [
        ["Ostrava Maritime Ltd", "Tarnwick Ferries Ltd"]
    ]
    next(settings.data_dir.glob("memory/*.sqlite")).write_bytes(b"not a database" * 100)
    assert show_entity(settings, "Ana Ruiz", print).relations


def test_after_rejections_their_connector_and_site_are_proposed_for_dropping(configure):
    settings = configure(RESEARCH_MODELS_CONFIG="embedded")
    pages = {
        "https://www.rumours.example/a": OWNED,
        "https://rumours.example/b": DENIED,
        "https://good.example": FOUNDED,
    }
    job = built_job(
        settings, pages | {"https://court.example": " ".join(OTHER_CASE)}, [OWNED, DENIED, *OTHER_CASE, FOUNDED]
    )
    job.store_version("plan", 1, Plan(playbook=load_playbook("company"), questions=[]), "")
    job.amend_source(job.report().findings[2].quotes[0].source, connector="courtlistener")
    write_checksums(job)
    decide(job, settings, {"5": ("accepted", "")} | dict.fromkeys("1234", ("rejected", "")))
    company, every_job = reflect_on_jobs(settings).proposals
    assert [line for line in company.diff.splitlines()[2:] if line[0] in "+-"] == [
        "-    sources: courtlistener",
        "+    sources: []",
    ]
    assert not (settings.home / "playbooks").exists()

    accept([company, every_job], settings.home)
    assert "courtlistener" not in str(load_playbook("company", settings.home))
    assert preflight(Brief(goal="Next"), settings).brief.exclude_domains == ["rumours.example"]
    assert not reflect_on_jobs(settings).proposals
    assert [pick.sentence for pick in load_examples(settings.home, [])["select"][0].picks] == [5]


@pytest.mark.parametrize("model", ["openrouter/any", "ollama/big:cloud"])
def test_a_private_job_has_no_cloud_model_archive_or_memory(configure, model):
    brief = Brief(goal="Quiet", private=True, model=model)
    assert not (brief.archive or brief.memory)
    with pytest.raises(UsageError, match="--private rules out"):
        preflight(brief, configure())


@pytest.mark.parametrize(
    ("sentence", "relation"),
    [
        ("Tarnwick, which is 65 percent owned by Leeds-based Ostrava, lost money.", ("Ostrava", "owns", TARNWICK)),
        ("Tarnwick Managing Director Ana Ruiz declined.", ("Ana Ruiz", "officer_of", TARNWICK)),
        ("Ana Ruiz, our President and Chief Executive Officer, spoke.", ("Ana Ruiz", "officer_of", TARNWICK)),
        ("Former Tarnwick chairman Bo Lind spoke.", ("Bo Lind", "former_officer_of", TARNWICK)),
        (
            "Reed Tools Inc, a wholly owned subsidiary of Tarnwick, closed.",
            ("Reed Tools Inc", "subsidiary_of", TARNWICK),
        ),
        ("In 2021 we were fined £40,000 by the Harbour Authority.", (TARNWICK, "fined_by", "Harbour Authority")),
        ("Alder Mills Inc filed a lawsuit against us.", ("Alder Mills Inc", "sued", TARNWICK)),
        ("Ana Ruiz's husband, Bo Lind, was charged.", ("Ana Ruiz", "married_to", "Bo Lind")),
        ("Our accounts for 2022 were audited by Reed & Lind LLP.", ("Reed & Lind LLP", "auditor_of", TARNWICK)),
        ("He sold Ostrava - which controls Tarnwick - in May.", ("Ostrava", "owns", TARNWICK)),
        ("Our accounts for 2022 were not audited by Reed & Lind LLP.", None),
        ("The owner of the ferry firm Tarnwick has sued Alder Mills Inc.", None),
        ("Alder Mills Inc, which is based in Ohio, was acquired by Ostrava.", None),
        ("Police allege that Bo Lind owns Tarnwick.", None),
        ("Bo Lind owns Tarnwick, the suit alleges.", None),
        ("Bo Lind sued Tarnwick's auditor.", None),
        ("“We own Reed Tools Inc,” said Bo Lind.", None),
    ],
)
def test_a_relation_is_typed_only_where_it_is_stated(sentence, relation):
    assert list(relations_in(sentence, TARNWICK, TARNWICK)) == ([relation] if relation else [])


def test_the_words_of_a_headline_are_not_remembered_as_names(configure):
    report = job_of(configure(), "Former Executive of Tarnwick Ferries Ltd Charged for Alleged Role in Scheme").report()
    assert not [link for link in links_in(report) if "Alleged" in link.subject.name]


def test_a_short_answer_gives_a_relation(configure):
    report = job_of(configure(), "All the shares have been in the hands of Ilse Varga since May.").report()
    [question] = report.questions
    question.text, question.subject = f"Who is the chief executive or managing director of {TARNWICK}?", TARNWICK
    question.answer = Answer(text="Ilse Varga, as of 3 May 2024", finding_ids=question.finding_ids)
    links = {(link.subject.name, link.relation, link.object.name) for link in links_in(report)}
    assert {link for link in links if link[1] != "mentioned"} == {("Ilse Varga", "officer_of", TARNWICK)}


def test_a_key_fact_gives_a_relation_and_a_described_party_is_no_name(configure):
    report = job_of(
        configure(), "All the shares are in the hands of Ilse Varga.", "Ruiz's husband, Bo Lind, left."
    ).report()
    report.questions[0].subject = "Ana Ruiz"
    report.statements[0].lead = Lead(part="key_fact", label="Owner", value="Ilse Varga, as of 3 May 2024")
    report.statements[1].about = "the husband of Ana Ruiz"
    links = {(link.subject.name, link.relation, link.object.name) for link in links_in(report)}
    assert {link for link in links if link[1] != "mentioned"} == {
        ("Ilse Varga", "owns", "Ana Ruiz"),
        ("Ana Ruiz", "married_to", "Bo Lind"),
    }


def test_a_recalled_page_is_read_again_and_a_recalled_record_is_not(configure):
    settings, queued = configure(), []
    pages = {"https://news.example/owners": OWNED, "https://register.example/1": FOUNDED}
    earlier = built_job(settings, pages, list(pages.values()))
    sources = {source.url: source for source in earlier.report().sources}
    record = earlier.source(sources["https://register.example/1"].sha256)
    write_record(earlier.source_file(record.sha256), record.model_copy(update={"connector": "companies_house"}))
    leads = [
        SimpleNamespace(place=url, job_id=earlier.path.name, source=sources[url].sha256, linked="") for url in pages
    ]
    frontier = SimpleNamespace(add_pages=queued.extend, add_queries=lambda *_: None)
    run = SimpleNamespace(settings=settings, brief=Brief(goal=TARNWICK), depth=settings.depths["quick"])
    recall._follow(run, frontier, leads)
    assert queued == ["https://news.example/owners"]
