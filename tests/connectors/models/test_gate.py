from contextlib import contextmanager

import pytest
import yaml

from connectors.http import HttpClient
from connectors.models.gate import Gate, ModelFailed, NotAsked, estimate_tokens
from connectors.models.protocol import ChatRequest
from connectors.models.replies import Replies
from connectors.models.selection import choose_models
from connectors.models.servers import ModelUnusable
from prompts.judge import supports
from prompts.steps import Assistant
from shoeleather.settings.models import Tier
from shoeleather.store.ledger import Ledger
from tests.loopback import HangUp, Reply, serve
from tests.scripted import completion, fields_of, numbered

HELLO = ChatRequest([{"role": "user", "content": "Hello"}], schema={"type": "object"})
LOCAL = {"provider": "openai", "model": "small"}
PAID = {"provider": "openrouter", "model": "maker/large"}
PRICES = {"prompt": "0.000001", "completion": "0.000002"}
LISTING = [
    {"id": "maker/large", "context_length": 8000, "pricing": PRICES | {"overrides": [PRICES | {"prompt": "0.000003"}]}},
    {"id": "maker/router", "pricing": {"prompt": "-1", "completion": "-1"}},
]


@pytest.fixture
def gate_to(configure, tmp_path):
    @contextmanager
    def opened(answer, **tiers):
        (tmp_path / "models.yaml").write_text(yaml.safe_dump({"tiers": tiers or {"general": LOCAL}}))
        posts = []

        def handle(request):
            if request.method == "GET":
                return Reply({"data": LISTING})
            posts.append(request)
            return answer(request)

        with serve(handle) as server, HttpClient() as client:
            settings = configure(OPENAI_BASE_URL=server.url, OPENROUTER_BASE_URL=server.url, OPENROUTER_API_KEY="k")
            ledger = Ledger(tmp_path / "ledger.jsonl", 1.0, warn=print)
            gate = Gate(
                client, settings, choose_models(client, settings, "models.yaml"), ledger, Replies(tmp_path / "replies")
            )
            yield gate, ledger, posts

    return opened


def test_a_reply_is_paid_for_once_at_the_cost_that_was_charged(gate_to):
    with gate_to(lambda _: completion("Hi", cost=0.0133), general=PAID) as (gate, ledger, posts):
        assert [gate.chat(Tier.FAST, HELLO), gate.chat(Tier.GENERAL, HELLO)] == ["Hi", "Hi"]
    assert (len(posts), ledger.spent_usd, ledger.usage()[0].cached) == (1, 0.0133, 1)
    assert gate.tiers[Tier.FAST].price.input == pytest.approx(3), "the highest step of the listed price"


def test_a_paid_model_with_no_known_price_is_refused(gate_to):
    with pytest.raises(ModelUnusable, match="No price"), gate_to(None, general=PAID | {"model": "maker/router"}):
        pass


def test_a_call_that_may_have_been_charged_is_counted_and_not_repeated(gate_to):
    def hang_up(request):
        raise HangUp

    with gate_to(hang_up, general=PAID) as (gate, ledger, posts), pytest.raises(ModelFailed):
        gate.chat(Tier.FAST, HELLO)
    assert len(posts) == 1 and ledger.spent_usd > 0


def test_an_error_sent_with_status_200_is_a_failure(gate_to):
    with (
        gate_to(lambda _: Reply({"error": {"code": 502, "message": "Provider disconnected"}})) as (gate, _, _),
        pytest.raises(ModelFailed, match="an error: Provider disconnected"),
    ):
        gate.chat(Tier.FAST, HELLO)


@pytest.mark.parametrize("has_fallback", [False, True])
def test_a_local_failure_reaches_the_cloud_only_if_configured(gate_to, has_fallback):
    def answer(request):
        return Reply("", 404) if request.json()["model"] == "small" else completion("From the cloud")

    general = LOCAL | ({"fallback": PAID} if has_fallback else {})
    with gate_to(answer, general=general, frontier=PAID) as (gate, _, posts):
        verdict = supports(Assistant(gate, lambda step, error: None), "A.", ["A."])
    assert verdict is None
    assert ("maker/large" in {post.json()["model"] for post in posts}) == has_fallback


def test_a_server_that_keeps_failing_is_left_alone(gate_to):
    with gate_to(lambda _: Reply("", 404)) as (gate, _, posts):
        for _ in range(6):
            with pytest.raises(ModelFailed):
                gate.chat(Tier.FAST, HELLO)
    assert len(posts) == 3


def test_refused_parameters_are_dropped_and_not_sent_again(gate_to):
    refusals = {"response_format": "json_schema is not supported", "max_tokens": "Use 'max_completion_tokens' instead."}

    def answer(request):
        refused = [message for name, message in refusals.items() if name in request.json()]
        return Reply({"error": {"message": refused[0]}}, 400) if refused else completion("Hi")

    with gate_to(answer) as (gate, _, posts):
        gate.chat(Tier.FAST, HELLO)
        gate.chat(Tier.FAST, ChatRequest(HELLO.messages, HELLO.schema, temperature=0.5))
    assert len(posts) == 4 and posts[-1].json()["max_completion_tokens"] == 1024


def test_a_refusal_for_another_reason_does_not_cost_the_schema(gate_to):
    replies = iter([Reply({"error": "The prompt was flagged"}, 400)] * 2 + [completion("Hi")])
    with gate_to(lambda _: next(replies)) as (gate, _, posts):
        with pytest.raises(ModelFailed, match="flagged"):
            gate.chat(Tier.FAST, HELLO)
        gate.chat(Tier.FAST, HELLO)
    assert ["response_format" in post.json() for post in posts] == [True, False, True]


@pytest.mark.parametrize(
    "reply",
    ["<think>{draft}</think>\nHi", "Already thinking</think>Hi", "Hi<think>never closed", "<thought>{a}</thought>Hi"],
)
def test_thinking_is_removed(gate_to, reply):
    with gate_to(lambda _: completion(reply)) as (gate, _, _):
        assert gate.chat(Tier.FAST, HELLO) == "Hi"


@pytest.mark.parametrize(
    "bad", [completion("No JSON here"), completion('{"queries": ["one", "tw', "length"), completion("")]
)
def test_a_bad_reply_gets_one_more_try_and_is_not_kept(gate_to, bad):
    failures = []
    with gate_to(lambda _: bad) as (gate, _, posts):
        assistant = Assistant(gate, lambda step, error: failures.append(step))
        assert [assistant.follow_up("Who?", [], 2), assistant.follow_up("Who?", [], 2)] == [[], []]
    assert (len(posts), failures) == (4, ["follow up", "follow up"])


def thinker(needed):
    """Thinks for that many tokens before it answers."""

    def answer(request):
        if request.json()["max_tokens"] < needed:
            return completion("<think>Let me see", "length")
        return completion('<think>Let me see</think>{"queries": ["acme fine"]}')

    return answer


def test_a_model_that_needs_room_to_think_gets_it_from_then_on(gate_to):
    with gate_to(thinker(2000)) as (gate, _, posts):
        assistant = Assistant(gate, None)
        assert [assistant.follow_up(question, [], 2) for question in ("Who?", "Why?")] == [["acme fine"]] * 2
    bodies = [post.json() for post in posts]
    assert [body["max_tokens"] > 2000 for body in bodies] == [False, True, True]
    assert (
        sum(estimate_tokens(message["content"]) for message in bodies[1]["messages"]) + bodies[1]["max_tokens"] <= 4096
    )


@pytest.mark.parametrize(
    ("model", "limits"),
    [
        ({"context": 200_000}, [8192, 32_768]),
        ({"context": 200_000, "max_output": 16_000}, [8192, 16_000]),
        ({"context": 200_000, "max_output": 4096}, [4096]),
    ],
)
def test_a_cut_off_reply_is_never_asked_for_again_at_the_same_limit(gate_to, model, limits):
    failures = []
    with gate_to(thinker(50_000), general=LOCAL | model) as (gate, _, posts):
        Assistant(gate, lambda step, error: failures.append(str(error))).follow_up("Who?", [], 2)
    assert [post.json()["max_tokens"] for post in posts] == limits
    assert "cut off" in failures[0]


def test_a_model_that_is_told_to_think_has_half_its_context_for_it(gate_to):
    tiers = {"general": LOCAL | {"reasoning_effort": "high"}, "fast": LOCAL}
    with gate_to(lambda _: completion("Hi"), **tiers) as (gate, _, posts):
        gate.chat(Tier.GENERAL, HELLO)
        gate.chat(Tier.FAST, HELLO)
    sent = [(post.json().get("reasoning_effort"), post.json()["max_tokens"]) for post in posts]
    assert sent == [("high", 2048), (None, 1024)]


@pytest.mark.parametrize(
    ("content", "thought", "answer"),
    [("", '{"a": 1}', '{"a": 1}'), ('{"a": 2}', '{"a": 1}', '{"a": 2}'), (None, 'Perhaps {"a": 1}? No.', "")],
)
def test_thought_stands_for_the_answer_only_when_it_is_all_json(gate_to, content, thought, answer):
    choice = {"message": {"content": content, "reasoning_content": thought}, "finish_reason": "stop"}
    with gate_to(lambda _: Reply({"choices": [choice]})) as (gate, _, _):
        assert gate.chat(Tier.FAST, HELLO) == answer


def google_quota(quota):
    details = [
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": quota}]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "37s"},
    ]
    return Reply([{"error": {"code": 429, "message": "You exceeded your current quota.", "details": details}}], 429)


@pytest.fixture
def waits(monkeypatch):
    """The gate's waits, which take no time."""
    seconds = []
    opened = HttpClient.__enter__

    def enter(client):
        client.aborted.wait = seconds.append
        return opened(client)

    monkeypatch.setattr(HttpClient, "__enter__", enter)
    return seconds


@pytest.mark.parametrize(
    ("refusal", "seconds"),
    [
        (Reply("", 429), 0.5 + 1 + 2 + 4 + 8),
        (Reply("", 429, {"Retry-After": "90"}), 5 * 90),
        (google_quota("GenerateRequestsPerMinutePerProjectPerModel-FreeTier"), 5 * 37),
        (Reply({"error": {"message": "Rate limit reached. Please try again in 20.5s."}}, 429), 5 * 20.5),
        (Reply({"error": {"type": "overloaded_error", "message": "Overloaded"}}, 529), 15.5),
    ],
)
def test_a_rate_limit_is_waited_out_and_costs_nothing(gate_to, waits, refusal, seconds):
    replies = iter([refusal] * 5 + [completion("Hi", cost=0.01)])
    with gate_to(lambda _: next(replies), general=PAID) as (gate, ledger, _):
        assert gate.chat(Tier.FAST, HELLO) == "Hi"
    assert (sum(waits), ledger.spent_usd, ledger.usage()[0].failed) == (seconds, 0.01, 0)


def test_waiting_ends_with_the_job(gate_to, waits):
    with gate_to(lambda _: Reply("", 429, {"Retry-After": "90"}), general=PAID) as (gate, ledger, posts):
        gate.may_ask = lambda tier: sum(waits) < 10
        with pytest.raises(NotAsked):
            gate.chat(Tier.FAST, HELLO)
    assert (sum(waits), len(posts), ledger.spent_usd) == (10, 1, 0)


@pytest.mark.parametrize(
    ("refusal", "calls"),
    [
        (google_quota("GenerateRequestsPerDayPerProjectPerModel-FreeTier"), 1),
        (Reply({"error": {"message": "You exceeded your current quota.", "code": "insufficient_quota"}}, 429), 1),
        (Reply({"error": {"message": "Over quota."}}, 429, {"Retry-After": "250"}), 3),
    ],
)
def test_a_limit_that_waiting_does_not_lift_is_named_and_the_model_left_alone(gate_to, waits, refusal, calls):
    with gate_to(lambda _: refusal, general=PAID) as (gate, _, posts):
        for _ in range(2):
            with pytest.raises(ModelFailed, match=r"429.* quota"):
                gate.chat(Tier.FAST, HELLO)
    assert len(posts) == calls and sum(waits) <= 600


def test_a_passing_fault_gets_two_more_tries(gate_to, waits):
    with gate_to(lambda _: Reply("", 503)) as (gate, _, posts), pytest.raises(ModelFailed, match="503"):
        gate.chat(Tier.FAST, HELLO)
    assert len(posts) == 3


def test_prompts_are_built_to_fit_the_context(gate_to):
    def count(request):
        return completion({"queries": [str(len(numbered(fields_of(request)["quotes"])))]})

    with gate_to(count, general=LOCAL | {"context": 2048}) as (gate, _, posts):
        [shown] = Assistant(gate, None).follow_up("What was paid?", ["It paid 1,234,567 in 2024. " * 8] * 60, 5)
    body = posts[0].json()
    assert 1 < int(shown) < 60
    assert sum(estimate_tokens(message["content"]) for message in body["messages"]) + body["max_tokens"] <= 2048
    assert body["response_format"]["json_schema"]["schema"]["properties"]["queries"]["maxItems"] == 5


def test_embeddings_on_a_server_pass_through_the_gate(gate_to):
    rows = [{"index": 1, "embedding": [0, 1]}, {"index": 0, "embedding": [1, 0]}]
    with gate_to(lambda _: Reply({"data": rows, "usage": {"prompt_tokens": 4}}), embeddings=LOCAL) as (gate, ledger, _):
        assert gate.embed(["a", "b"]).tolist() == [[1, 0], [0, 1]]
    assert ledger.usage()[0].input_tokens == 4
