import pytest

from shoeleather.errors import ConfigError
from shoeleather.settings.models import CHAT_TIERS, Tier, load_tiers


def test_order_of_precedence(configure, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "settings.yaml").write_text("contact: yaml\ndepths: {quick: {pages: 7}}")
    assert configure().contact == "yaml"
    (tmp_path / ".env").write_text("RESEARCH_CONTACT=env", "utf-8-sig")
    assert configure().contact == "env"
    (tmp_path / ".env.local").write_text("RESEARCH_CONTACT=local")
    assert configure().contact == "local"
    settings = configure(RESEARCH_CONTACT="shell", RESEARCH_ALLOW_HOSTS="A.example, b.example,")
    assert (settings.contact, settings.allow_hosts) == ("shell", ["a.example", "b.example"])
    assert (settings.depths["quick"].pages, settings.depths["quick"].cycles) == (7, 1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("contcat: x", "contcat: no such setting"),
        ("- a list", "pairs"),
        ('openai_api_key: "sk-secret\n', "not valid YAML"),
    ],
)
def test_a_wrong_file_is_named_and_not_quoted(configure, tmp_path, content, message):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "settings.yaml").write_text(content)
    with pytest.raises(ConfigError, match=f"settings.yaml.*{message}") as caught:
        configure()
    assert "sk-secret" not in str(caught.value)


@pytest.mark.parametrize("preset", ["lmstudio", "ollama", "OpenRouter", "hybrid"])
def test_presets_fill_every_tier(preset):
    assert set(load_tiers(preset)) == set(Tier)


def test_model_sets_every_chat_tier():
    tiers = load_tiers("openrouter", "Ollama/some/name:7b")
    assert {tiers[tier].label for tier in CHAT_TIERS} == {"ollama/some/name:7b"}
    assert set(load_tiers("embedded")) == {Tier.EMBEDDINGS}
