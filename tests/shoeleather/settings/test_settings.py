import os
import pickle
import subprocess
import sys

import pytest

from shoeleather.errors import ConfigError
from shoeleather.settings import load_settings
from shoeleather.settings.environment import save_variables
from shoeleather.settings.loading import SHIPPED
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


def test_saved_variables_lie_between_the_dotenv_files_and_the_yaml(configure, tmp_path):
    save_variables(tmp_path / "home", {"RESEARCH_CONTACT": "saved ${HOME}"})
    (tmp_path / "home" / "settings.yaml").write_text("contact: yaml")
    assert configure().contact == "saved ${HOME}"
    (tmp_path / ".env").write_text("RESEARCH_CONTACT=env")
    assert configure().contact == "env"
    assert load_settings({"RESEARCH_CONTACT": "trial"}).contact == "trial"
    assert configure(RESEARCH_CONTACT="").contact == "saved ${HOME}"


def test_a_wrong_variable_is_named(configure):
    with pytest.raises(
        ConfigError, match=r"^RESEARCH_MIN_SCORE: min_score: Input should be less than or equal to 5\.$"
    ):
        configure(RESEARCH_MIN_SCORE="9")


def test_only_a_settings_own_variable_sets_it(configure):
    assert configure(contact="lower", CONTACT="bare", research_contact="small").contact == ""


def test_settings_reach_another_process_whole(configure):
    settings = configure(ANTHROPIC_API_KEY="key")
    copy = pickle.loads(pickle.dumps(settings))
    assert copy == settings and copy.variable("ANTHROPIC_API_KEY") == "key"


def test_a_users_own_config_module_does_not_break_a_connector(tmp_path):
    (tmp_path / "config.py").write_text("MINE = 'mine'")
    code = """
from connectors.lookup import Connector
from shoeleather.settings import load_settings
import config
print(config.MINE, *load_settings().depths)
"""
    variables = os.environ | {"PYTHONPATH": str(SHIPPED.parent), "RESEARCH_HOME": str(tmp_path / "home")}
    run = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=variables, capture_output=True, text=True)
    assert run.stdout == "mine quick standard deep\n", run.stderr


def test_config_holds_only_yaml():
    files = [path for path in SHIPPED.rglob("[!.]*") if path.is_file() and "__pycache__" not in path.parts]
    assert {path.suffix for path in files} == {".yaml"}
