"""Every provider's row, against a loopback server that wants what that provider is documented to want."""

import json
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime

import httpx
import pytest

from connectors.http import HttpClient
from connectors.models import selection
from connectors.models.catalogue import catalogued, price_now
from connectors.models.gate import Gate, ModelFailed
from connectors.models.protocol import ChatRequest
from connectors.models.replies import Replies
from connectors.models.selection import choose_models
from connectors.models.servers import ModelUnusable, server_for
from prompts.steps import Assistant
from shoeleather.settings.models import Tier, load_tiers, model_providers
from shoeleather.store.ledger import Ledger
from tests.loopback import Reply, serve
from tests.scripted import completion, posts

KEY = "sk-secret-1234"
BEARER = ("Authorization", f"Bearer {KEY}")
HELLO = ChatRequest([{"role": "user", "content": "Hello"}], schema={"type": "object"})


@dataclass
class Wanted:
    url_variable: str
    key_variable: str = ""
    path: str = ""
    header: tuple = BEARER
    form: str | None = "json_schema"
    takes_max_items: bool = True
    limit: str = "max_tokens"
    lists: bool = True
    more: dict = field(default_factory=dict)


WANTED = {
    "ollama": Wanted("OLLAMA_BASE_URL", path="/v1", header=("Authorization", None), more={"reasoning_effort": "none"}),
    "lmstudio": Wanted("LMSTUDIO_BASE_URL", "LMSTUDIO_API_KEY", "/v1"),
    "openrouter": Wanted("OPENROUTER_BASE_URL", "OPENROUTER_API_KEY"),
    "openai": Wanted("OPENAI_BASE_URL", "OPENAI_API_KEY"),
    "anthropic": Wanted("ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "/v1", form=None, takes_max_items=False),
    "gemini": Wanted("GEMINI_BASE_URL", "GEMINI_API_KEY"),
    "xai": Wanted("XAI_BASE_URL", "XAI_API_KEY", takes_max_items=False),
    "deepseek": Wanted("DEEPSEEK_BASE_URL", "DEEPSEEK_API_KEY", form="json_object", takes_max_items=False),
    "perplexity": Wanted("PERPLEXITY_BASE_URL", "PERPLEXITY_API_KEY", more={"disable_search": True}),
    "azure": Wanted(
        "AZURE_OPENAI_ENDPOINT",
        "AZURE_OPENAI_API_KEY",
        "/openai/v1",
        header=("api-key", KEY),
        takes_max_items=False,
        limit="max_completion_tokens",
    ),
    "bedrock": Wanted(
        "BEDROCK_BASE_URL",
        "AWS_BEARER_TOKEN_BEDROCK",
        takes_max_items=False,
        limit="max_completion_tokens",
        lists=False,
    ),
    "vertex": Wanted("VERTEX_BASE_URL", "VERTEX_ACCESS_TOKEN", lists=False),
    "tgi": Wanted("TGI_BASE_URL", "TGI_API_KEY", "/v1", form="json_object"),
}


@pytest.fixture(scope="module")
def client():
    with HttpClient() as client:
        yield client


@pytest.fixture
def gate_to(configure, client, tmp_path):
    @contextmanager
    def opened(label, answer, listing=None, key=KEY, price="{input: 1, output: 2}"):
        provider, _, name = label.partition("/")
        wanted, listed = WANTED[provider], listing or Reply({"data": [{"id": name}]})
        with serve(lambda request: listed if request.method == "GET" else answer) as server:
            (tmp_path / ".env").write_text(f"{wanted.url_variable}={server.url}/\n{wanted.key_variable or 'X'}={key}")
            (tmp_path / "m.yaml").write_text(
                f"tiers:\n general: {{provider: {provider}, model: {name}, price: {price}}}"
            )
            settings, ledger = configure(), Ledger(tmp_path / "ledger.jsonl", 1.0, warn=print)
            tiers = choose_models(client, settings, *(["m.yaml"] if price else [None, label]))
            yield Gate(client, settings, tiers, ledger, Replies(tmp_path / "replies")), ledger, server

    return opened


@pytest.mark.parametrize("provider", model_providers())
def test_each_provider_is_asked_in_its_own_way(gate_to, tmp_path, provider):
    wanted = WANTED[provider]
    with gate_to(f"{provider}/sonar", completion({"queries": ["acme fine"]})) as (gate, ledger, server):
        assert Assistant(gate, None).follow_up("Who?", [], 2) == ["acme fine"]
    [post] = posts(server)
    body = post.json()
    form = body.pop("response_format", {})
    assert (post.path, post.headers[wanted.header[0]]) == (f"{wanted.path}/chat/completions", wanted.header[1])
    assert (form.get("type"), "maxItems" in json.dumps(form)) == (wanted.form, wanted.takes_max_items)
    assert ("value" in form) == (provider == "tgi")
    assert body.keys() == {"model", "messages", "temperature", wanted.limit, *wanted.more}
    assert wanted.more.items() <= body.items() and "JSON" in body["messages"][0]["content"]
    assert any(request.path.endswith("/models") for request in server.requests) == wanted.lists
    assert ledger.spent_usd == pytest.approx(140e-6)
    stored = [path.read_text() for path in tmp_path.rglob("*.json*")]
    assert stored and KEY not in " ".join([*stored, repr(gate.tiers), repr(vars(gate))])


def test_a_catalogued_price_lets_the_model_option_work(gate_to):
    with gate_to("anthropic/claude-haiku-4-5", completion("Hi"), price=None) as (gate, ledger, server):
        assert gate.chat(Tier.FAST, HELLO) == "Hi"
    headers = server.requests[0].headers
    assert (headers["x-api-key"], headers["anthropic-version"], headers["Authorization"]) == (KEY, "2023-06-01", None)
    assert ledger.spent_usd == pytest.approx(200e-6)


def test_your_own_price_replaces_the_catalogued_one(gate_to):
    with gate_to("anthropic/claude-opus-5", None) as (gate, _, _):
        assert gate.tiers[Tier.FAST].price.output == 2


@pytest.mark.parametrize(
    ("label", "options", "message"),
    [
        ("azure/mine", {"price": None}, "No price is known"),
        ("bedrock/m", {"key": ""}, "Set AWS_BEARER_TOKEN_BEDROCK"),
        ("gemini/m", {"listing": Reply([{"error": {"message": "Please pass a valid API key"}}], 400)}, "Set GEMINI_"),
        ("xai/m", {"listing": Reply({"error": f"Incorrect API key provided: {KEY}"}, 400)}, "Set XAI_API_KEY"),
        ("perplexity/m", {"listing": Reply({"error": "limited preview"}, 403)}, "403.*your account"),
    ],
)
def test_what_is_missing_is_named_before_the_job(gate_to, label, options, message):
    with pytest.raises(ModelUnusable, match=message) as caught, gate_to(label, None, **options):
        pass
    assert KEY not in str(caught.value)


def listing(*models):
    return Reply({"data": [{"id": model} if isinstance(model, str) else model for model in models]})


@pytest.mark.parametrize(
    ("label", "listed"),
    [
        ("anthropic/claude-haiku-4-5", "claude-haiku-4-5-20251001"),
        ("gemini/gemini-3.5-flash", "models/gemini-3.5-flash"),
        ("xai/grok-4.3-latest", {"id": "grok-4.3", "aliases": ["grok-4.3-latest"]}),
        ("openrouter/maker/large:floor", {"id": "maker/large", "expiration_date": "2999-01-01"}),
        ("ollama/tiny", "tiny:latest"),
        ("azure/my-deployment", "gpt-6-sol"),
        ("openai/any-name", "model.gguf"),
    ],
)
def test_a_name_that_the_provider_takes_is_not_refused(gate_to, label, listed):
    with gate_to(label, None, listing({"id": None}, listed)) as (gate, _, _):
        assert gate.tiers[Tier.FAST].label == label


@pytest.mark.parametrize(
    ("label", "listed", "message"),
    [
        ("openrouter/maker/lage", "maker/large", r"no model 'maker/lage' \(it has: maker/large\)"),
        ("openrouter/maker/large:online", "maker/large", "no model"),
        ("openrouter/maker/old", {"id": "maker/old", "expiration_date": "2026-01-31"}, "retired on 2026-01-31"),
        ("lmstudio/other", "loaded-one", "no model 'other'"),
        ("ollama/other", "tiny:latest", "ollama pull other"),
        ("gemini/gemini-2.5-pro", "models/gemini-3.5-flash", "retired on 2026-12-01. Its successor is gemini/gemini-3"),
        ("vertex/google/gemini-2.5-pro", "", "retired on 2026-10-20"),
    ],
)
def test_an_unlisted_or_retired_model_is_refused_though_it_has_a_price(gate_to, monkeypatch, label, listed, message):
    monkeypatch.setattr(selection, "now", lambda: datetime(2026, 12, 30, tzinfo=UTC))
    with pytest.raises(ModelUnusable, match=message), gate_to(label, None, listing(listed)):
        pass


@pytest.mark.parametrize(
    ("provider", "query"), [("anthropic", {"limit": "1000"}), ("openrouter", {"output_modalities": "all"})]
)
def test_the_whole_list_is_asked_for(gate_to, provider, query):
    with gate_to(f"{provider}/m", None) as (_, _, server):
        assert server.requests[0].query == query


def test_openai_itself_prices_its_reasoning_models_and_refuses_other_names(configure, tmp_path):
    sent = []

    def openai(request):
        if request.method == "GET":
            return httpx.Response(200, stream=httpx.ByteStream(json.dumps(listing("gpt-5-mini").body).encode()))
        sent.append(json.loads(request.content))
        return httpx.Response(200, stream=httpx.ByteStream(json.dumps(completion("Hi").body).encode()))

    settings, ledger = configure(OPENAI_API_KEY=KEY), Ledger(tmp_path / "ledger.jsonl", 1.0, warn=print)
    with HttpClient(transport=httpx.MockTransport(openai)) as client:
        tiers = choose_models(client, settings, chat_model="openai/gpt-5-mini")
        Gate(client, settings, tiers, ledger, Replies(tmp_path / "replies")).chat(Tier.FAST, HELLO)
        with pytest.raises(ModelUnusable, match="it has: gpt-5-mini"):
            choose_models(client, settings, chat_model="openai/gpt5-mini")
    [body] = sent
    assert body.keys() == {"model", "messages", "max_completion_tokens", "response_format"}
    assert (tiers[Tier.FAST].context, body["max_completion_tokens"]) == (272_000, 8192)
    assert ledger.spent_usd == pytest.approx(65e-6)


def test_the_context_ends_where_the_price_rises_and_a_refused_temperature_is_not_sent(gate_to):
    with gate_to("anthropic/claude-haiku-5-5", completion("Hi"), price=None) as (gate, _, server):
        gate.chat(Tier.FAST, HELLO)
    assert gate.tiers[Tier.FAST].context == 100_000 and "temperature" not in posts(server)[0].json()


@pytest.mark.parametrize(
    "label",
    [
        "openai/gpt-6-luna",
        "anthropic/claude-sonnet-5-5",
        "gemini/gemini-3.8-flash",
        "xai/grok-4.7",
        "deepseek/deepseek-flash",
        "perplexity/perplexity/kimi-k3",
        "bedrock/openai.gpt-oss-120b-1:0",
        "vertex/google/gemini-3.8-flash",
    ],
)
def test_both_catalogues_know_the_provider_by_the_name_in_its_row(label):
    provider, _, name = label.partition("/")
    row = model_providers()[provider]
    assert catalogued(row, name).price.output > 0 and price_now(row, name).output > 0


@pytest.mark.parametrize("preset", ["openrouter", "hybrid"])
def test_no_preset_names_a_model_that_its_maker_is_retiring(preset):
    names = {model.model for model in load_tiers(preset).values() if model.provider == "openrouter"}
    assert len(names) == 3
    for maker, name in (name.split("/") for name in names):
        known = catalogued(model_providers()[maker], name.replace(".", "-") if maker == "anthropic" else name)
        assert known.price and not known.retires


@pytest.mark.parametrize(
    ("refusal", "words"),
    [
        (Reply({"error": {"message": "Your credit balance is too low."}}, 400), "Your credit balance is too low"),
        (Reply([{"error": {"message": f"Consumer 'api_key:{KEY}' is suspended."}}], 403), r"\[key\] is suspended"),
        (Reply({"error": f"The key {KEY[:5]}****{KEY[-4:]} has no credits"}, 403), r"key \[key\] has no credits"),
        (Reply({"error": {"message": "Provider error", "metadata": {"raw": "No\x1b\nroom"}}}, 402), "error No room"),
        (Reply({"error": {"message": "Too long", "param": "x" * 9000}}, 413), "Too long$"),
        (Reply("<html>Nothing to show</html>", 400), r"400 Bad Request\.$"),
    ],
)
def test_the_providers_own_words_are_shown_without_the_key(gate_to, refusal, words):
    with gate_to("anthropic/m", refusal) as (gate, _, _), pytest.raises(ModelFailed, match=words) as caught:
        gate.chat(Tier.FAST, HELLO)
    assert KEY[-4:] not in str(caught.value).partition("answered")[2]


def test_an_ollama_that_does_not_know_the_effort_is_asked_without_it(gate_to):
    refusal = Reply({"error": {"message": 'invalid think value: "none"'}}, 400)
    with gate_to("ollama/m", refusal) as (gate, _, server), pytest.raises(ModelFailed):
        gate.chat(Tier.FAST, ChatRequest(HELLO.messages))
    assert ["reasoning_effort" in post.json() for post in posts(server)] == [True, False]


def test_an_expired_token_is_named(gate_to):
    with gate_to("vertex/m", Reply({}, 401)) as (gate, _, _), pytest.raises(ModelFailed, match="VERTEX_ACCESS_TOKEN"):
        gate.chat(Tier.FAST, HELLO)


def test_search_stays_off_whatever_is_refused(gate_to):
    refusal = Reply({"error": "disable_search is unknown"}, 400)
    with gate_to("perplexity/Sonar-pro", refusal) as (gate, _, server), pytest.raises(ModelFailed):
        gate.chat(Tier.FAST, HELLO)
    assert {post.json()["disable_search"] for post in posts(server)} == {True}


@pytest.mark.parametrize(
    ("usage", "usd"),
    [({"total_tokens": 620}, 1140e-6), ({"total_tokens": 120}, 140e-6), ({"cost": {"total_cost": 0.006}}, 0.006)],
)
def test_all_that_is_charged_is_counted(gate_to, usage, usd):
    with gate_to("xai/m", completion("<reasoning>{draft}</reasoning>Hi", **usage)) as (gate, ledger, _):
        assert gate.chat(Tier.FAST, HELLO) == "Hi"
    assert ledger.spent_usd == pytest.approx(usd)


@pytest.mark.parametrize(
    ("provider", "variables", "url"),
    [
        ("bedrock", {"AWS_REGION": "eu-west-2"}, "https://bedrock-runtime.eu-west-2.amazonaws.com/openai/v1"),
        ("azure", {"AZURE_OPENAI_ENDPOINT": "https://a.example/openai/v1/"}, "https://a.example/openai/v1"),
        (
            "vertex",
            {"GOOGLE_CLOUD_PROJECT": "p-1", "GOOGLE_CLOUD_LOCATION": "global"},
            "https://aiplatform.googleapis.com/v1/projects/p-1/locations/global/endpoints/openapi",
        ),
    ],
)
def test_addresses_are_built_from_customary_variables(configure, provider, variables, url):
    with pytest.raises(ModelUnusable, match=r"AWS_REGION|AZURE_OPENAI_ENDPOINT|GOOGLE_CLOUD_LOCATION"):
        server_for(provider, configure())
    assert server_for(provider, configure(**variables)).api_url == url


def test_a_region_cannot_change_the_host(configure):
    with pytest.raises(ModelUnusable, match="AWS_REGION"):
        server_for("bedrock", configure(AWS_REGION="a.example/"))


def test_settings_yaml_still_gives_an_address_and_a_key(configure, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "settings.yaml").write_text("lmstudio_base_url: box:99\nlmstudio_api_key: k")
    server = server_for("lmstudio", configure())
    assert (server.api_url, server.key.get_secret_value()) == ("http://box:99/v1", "k")
