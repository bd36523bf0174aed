import pytest

from connectors.http import HttpClient, politeness
from connectors.lookup.runner import look_up
from connectors.search import PROVIDERS
from shoeleather.settings.environment import settings_among
from tests.connectors.lookup.replay import variables_for
from tests.loopback import serve


@pytest.fixture(autouse=True)
def no_waits(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(politeness, "monotonic", lambda: now[0])
    monkeypatch.setattr(politeness, "sleep", lambda _, seconds: now.__setitem__(0, now[0] + seconds))
    monkeypatch.setattr(politeness.Pacer, "hold", lambda *_: None)


@pytest.fixture(scope="module")
def server():
    with serve(lambda request: None) as server:
        yield server


@pytest.fixture(scope="module")
def client():
    with HttpClient(allow_hosts=["127.0.0.1"]) as client:
        yield client


@pytest.fixture
def ask(configure, server, client, tmp_path):
    """Runs a connector against `handler`, or against the search's own replies. Each call has a home of its own."""
    settings = configure()
    homes = (tmp_path / str(number) for number in range(1000))

    def ask(spec, search, handler=None, *, without=(), client=client, url=server.url, home=None, ledger=None):
        own = settings.model_copy(update={"home": home or next(homes)})
        own._variables = {name: value for name, value in variables_for(spec, url).items() if name not in without}
        own = _with_settings(own)
        server.handler = handler or (lambda request: search.answer(spec.name, request))
        server.requests.clear()

        def web(query, sites, limit):
            searxng = own.model_copy(update={"searxng_url": f"{url}/web"})
            return look_up(client, searxng, PROVIDERS["searxng"], query, {"sites": sites}, limit=limit)

        options = {"limit": search.limit, "search_web": web, "ledger": ledger}
        result = look_up(client, own, spec, search.query, search.options, **options)
        if server.handler_errors:
            errors, server.handler_errors = server.handler_errors, []
            raise errors[0]
        return result

    return ask


def _with_settings(settings):
    """Some variables, such as the contact, are settings too."""
    return settings.model_copy(update=settings_among(settings._variables))
