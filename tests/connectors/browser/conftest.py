from tests.connectors.network import ask, client, clock, no_proxy, shared  # noqa: F401
