"""The services that a new user meets, refusing as they are reported to, and a terminal to meet them in."""

import os
import pty
import select
import subprocess
from contextlib import contextmanager

from tests.harness import clean_environment
from tests.loopback import Reply, serve
from tests.scripted import completion, page

KEY = "tvly-s3cr3t-k3y"
CHALLENGE = '<form id="challenge-form"><div class="anomaly-modal__title">Bots use DuckDuckGo too.</div></form>'
OWNER = "Tarnwick Ferries is wholly owned by Ostrava Maritime Holdings Ltd."


@contextmanager
def services():
    def answer(request):
        hits = {"query": "asked", "results": [{"url": f"{server.url}/tarnwick", "title": "Tarnwick Ferries"}]}
        match request.path:
            case "/duckduckgo":
                return Reply(CHALLENGE, 202)
            case "/wikipedia" if "@" not in request.headers["User-Agent"]:
                return Reply(b"Please set a user-agent and respect our robot policy https://w.wiki/4wJS.", 403)
            case "/wikipedia":
                pages = [{"title": "Water"}] if "water" in request.query["srsearch"] else []
                return Reply({"query": {"searchinfo": {"totalhits": len(pages)}, "search": pages}})
            case "/keenable":
                return Reply(hits) if request.headers["X-Keenable-Title"] else Reply({}, 400)
            case "/tavily" | "/v1/models" if request.headers["Authorization"] != f"Bearer {KEY}":
                return Reply({"detail": {"error": f"Unauthorized: {request.headers['Authorization']}"}}, 401)
            case "/tavily":
                return Reply(hits)
            case "/v1/models":
                return Reply({"data": [{"id": "small"}]})
            case "/v1/chat/completions":
                return completion("ready")
            case "/tarnwick":
                return Reply(page("Tarnwick Ferries", OWNER))
        return Reply("Not found", 404)

    with serve(answer) as server:
        names = ("duckduckgo", "wikipedia", "keenable", "tavily")
        server.variables = {f"RESEARCH_{name.upper()}_URL": f"{server.url}/{name}" for name in names}
        server.variables["OPENAI_BASE_URL"] = f"{server.url}/v1"
        yield server


def at_terminal(research, arguments, dialogue, **variables):
    """Types each answer once its prompt has appeared. Returns the exit status, and all that the terminal showed."""
    keyboard, terminal = pty.openpty()
    process = subprocess.Popen(
        [research.programs / "research", *arguments],
        env=clean_environment() | research.environment | variables,
        cwd=research.folder,
        preexec_fn=lambda: os.login_tty(terminal),
    )
    os.close(terminal)
    shown, chunk, answered, dialogue = b"", b"", 0, list(dialogue)
    try:
        while select.select([keyboard], [], [], 120)[0] and (chunk := _read(keyboard)):
            shown += chunk
            if dialogue and dialogue[0][0].encode() in shown[answered:] and shown.endswith(b": "):
                os.write(keyboard, dialogue.pop(0)[1].encode())
                answered = len(shown)
        assert not (dialogue or chunk), shown.decode()
        return process.wait(20), shown.decode().replace("\r", "")
    finally:
        process.kill()
        os.close(keyboard)


def _read(keyboard):
    try:
        return os.read(keyboard, 4096)
    except OSError:  # how Linux says that the other end has closed
        return b""
