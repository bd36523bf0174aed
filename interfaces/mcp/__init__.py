"""`research-mcp`: a server for AI agents, over standard input and output."""

import sys

from shoeleather.errors import ConfigError
from shoeleather.settings import load_settings


def main() -> None:
    if sys.argv[1:]:
        print("usage: research-mcp\n\nAn MCP server over standard input and output. Add it to your agent's settings.")
        sys.exit(0 if sys.argv[1] in ("-h", "--help") else 2)
    try:
        load_settings()
    except ConfigError as error:
        sys.exit(f"Error: {error}")
    from interfaces.mcp import agent_led, jobs  # noqa: F401  (they add their tools)
    from interfaces.mcp.server import server

    server.run()
