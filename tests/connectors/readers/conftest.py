from tests.connectors.network import shared  # noqa: F401
