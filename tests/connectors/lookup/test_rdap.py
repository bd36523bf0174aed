"""Where `rdap` goes, and what it makes of a domain that it cannot find."""

import httpx
import pytest

from connectors.http import HttpClient
from connectors.lookup.discovery import find_connector
from connectors.lookup.runner import look_up
from shoeleather.errors import UsageError
from tests.connectors.lookup.replay import SERVICES, cases_of
from tests.loopback import Reply, serve

SPEC = find_connector("rdap")
CASES = cases_of("rdap")


def test_a_top_level_domain_with_no_server_is_not_unregistered(ask):
    result = ask(SPEC, CASES.empty.model_copy(update={"query": "varrowmere.de"}))
    assert result.outcome == "unavailable" and "no RDAP server for .de" in result.detail


def test_a_web_servers_404_page_is_not_the_registrys_word(ask):
    def answer(request):
        return CASES.empty.answer("rdap", request) if "dns.json" in request.path else Reply("<html>Gone</html>", 404)

    assert ask(SPEC, CASES.empty, answer).outcome == "unavailable"


@pytest.mark.parametrize("query", ["Varrowmere Ltd", "co.uk"])
def test_it_needs_a_domain(ask, query):
    with pytest.raises(UsageError, match="needs a domain name"):
        ask(SPEC, CASES.empty.model_copy(update={"query": query}))


@pytest.mark.parametrize(("referred", "outcome"), [("/registry/", "blocked"), ("/registrar/", "partial")])
def test_a_referral_to_a_private_address_is_not_followed(ask, server, referred, outcome):
    search = CASES.searches[0]
    with serve(lambda _: Reply({})) as private, HttpClient(allow_hosts=[f"127.0.0.1:{server.port}"]) as client:

        def answer(request):
            reply = search.answer("rdap", request)
            return Reply(reply.body.replace(f"{server.url}/rdap/main{referred}".encode(), f"{private.url}/".encode()))

        result = ask(SPEC, search, answer, client=client)
    assert (result.outcome, private.requests) == (outcome, []) and "private" in result.detail


@pytest.mark.shared
def test_it_goes_from_the_real_list_to_the_registry_and_the_registrar(configure):
    if not SERVICES.is_dir():
        pytest.skip("../shared, which holds real responses, is absent")
    files = {
        "data.iana.org/rdap/dns.json": "bootstrap_dns",
        "rdap.verisign.com/com/v1/domain/google.com": "domain_registry",
        "rdap.markmonitor.com/rdap/domain/GOOGLE.COM": "domain_registrar",
    }

    def replay(request):
        file = SERVICES / "rdap" / f"{files.pop(request.headers['Host'] + request.url.path)}.json"
        return httpx.Response(200, stream=httpx.ByteStream(file.read_bytes()))

    hosts = [address.partition("/")[0] for address in files]
    with HttpClient(
        allow_hosts=hosts, transport=httpx.MockTransport(replay), resolver=lambda _: ["127.0.0.1"]
    ) as client:
        registry, registrar = look_up(client, configure(), SPEC, "mail.google.com", limit=10).records
    assert "Domain expires: 2028-09-14" in registry.document.text and "Registrant" not in registry.document.text
    assert "google.com | Registrant of the domain: Google LLC" in registrar.document.text
    assert "Technical contact of the domain: name redacted" in registrar.document.text
