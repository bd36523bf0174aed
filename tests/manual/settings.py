"""The reference of settings and .env.example, from the settings, the model providers and the connectors' specs."""

import re
from collections import defaultdict

from shoeleather.settings import Settings
from shoeleather.settings.loading import SHIPPED, read_yaml
from shoeleather.settings.models import model_providers
from shoeleather.settings.schema import Depth, variable_name
from tests.manual.catalogue import specs
from tests.manual.tables import code, table

IN_YAML_ALONE = ("depths", "search_prices", "mcp_servers")
DEFAULTS = read_yaml(SHIPPED / "defaults.yaml")


def own_settings():
    """Each as its variable, default and meaning."""
    return [
        (variable_name(name), DEFAULTS.get(name, "" if field.is_required() else field.default), field.description)
        for name, field in Settings.model_fields.items()
        if name not in IN_YAML_ALONE
    ]


def of_services():
    """The variables that a model provider or a connector names, with what each is for."""
    uses, signups = defaultdict(list), defaultdict(str)
    for name, provider in model_providers().items():
        uses[provider.key_variable].append(f"The key of {name}/ models")
        uses[provider.url_variable].append(f"{'Another' if provider.url else 'The'} address for {name}/ models")
        for variable in dict.fromkeys(re.findall(r"{(\w+)}", provider.url)):
            uses[variable].append(f"For {name}/ models")
    for spec in specs():
        for key in spec.keys:
            signups[key.variable] = f": {key.signup}"
            uses[key.variable].append(spec.name + " (optional)" * (not key.required))
    own = {"", *(variable for variable, _, _ in own_settings())}
    return [(name, "", ", ".join(uses[name]) + signups[name]) for name in uses if name not in own]


def reference():
    depths = DEFAULTS["depths"]
    spent = [
        (code(name), *(str(depth[name]) for depth in depths.values()), field.description)
        for name, field in Depth.model_fields.items()
    ]
    parts = [
        "## Variables",
        table(("Variable", "Default", "Meaning"), [(code(v), code(d), said) for v, d, said in own_settings()]),
        "## Keys and addresses of other services",
        "These are read from the environment and the `.env` files, not from `settings.yaml`.",
        table(("Variable", "Meaning"), [(code(variable), said) for variable, _, said in of_services()]),
        "## In settings.yaml alone",
        table(("Name", "Meaning"), [(code(name), Settings.model_fields[name].description) for name in IN_YAML_ALONE]),
        table(("In `depths`", *map(code, depths), "Meaning"), spent),
    ]
    return "\n\n".join(parts) + "\n"


def env_example():
    entries = [*own_settings(), *of_services()]
    return "\n".join(f"# {said}\n# {variable}={default or ''}\n" for variable, default, said in entries)
