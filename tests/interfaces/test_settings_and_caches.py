"""`research config`."""

from interfaces.services.setup import settings_in_force
from interfaces.services.storage import clear_caches
from shoeleather.store.files import write_atomically
from shoeleather.store.verification import verify
from tests.built import built_job


def test_each_value_has_its_origin_and_no_secret_shows(configure, tmp_path):
    write_atomically(tmp_path / "home" / "settings.yaml", "min_score: 3\ncontact: desk@paper.example")
    write_atomically(tmp_path / ".env", "RESEARCH_MIN_SCORE=2\nANTHROPIC_API_KEY=hunter2")
    settings = configure(SEARXNG_URL="http://jo:hunter2@127.0.0.1:1/?key=hunter2", RESEARCH_NOTIFY="json://hunter2")
    rows = {row.name: (row.value, row.origin) for row in settings_in_force(settings)}
    assert rows["RESEARCH_MIN_SCORE"] == (2, ".env") and rows["RESEARCH_MAX_ITERATIONS"] == (1, "default")
    assert rows["RESEARCH_CONTACT"] == ("desk@paper.example", "settings.yaml")
    assert (rows["ANTHROPIC_API_KEY"][1], rows["SEARXNG_URL"][1]) == (".env", "environment")
    assert "hunter2" not in str(rows)


def test_clearing_caches_keeps_jobs_and_what_they_need_to_go_on(configure):
    settings = configure()
    done, stopped = (built_job(settings, {"a.txt": "It has 52 staff."}, ["It has 52 staff."]) for _ in range(2))
    stopped.update_job(status="stopped")
    cached = [settings.data_dir / "cache" / "tasks" / done.path.name / "read.json", stopped.finished_file]
    cached.append(settings.data_dir / "cache" / "ocr" / "page.json")
    for path in cached:
        write_atomically(path, "12345")
    assert clear_caches(settings).freed_bytes == 10
    assert [path.exists() for path in cached] == [False, True, False] and verify(done).ok
