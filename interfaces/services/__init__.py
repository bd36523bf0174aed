"""What the command line, the HTTP API, MCP and Telegram can do, in one module for each noun."""
