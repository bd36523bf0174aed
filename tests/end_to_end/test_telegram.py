"""The bot, against a loopback server that follows Telegram's Bot API."""

import time

from tests.harness import wait_for
from tests.loopback import Reply, serve
from tests.scripted import Turnstile, page, small_web

TOKEN, FRIEND, STRANGER = "123456:hunter2-hunter2", -100123, 777
STAFF = "Tarnwick Ferries employs 52 people at its yard."


class Telegram:
    def __init__(self):
        self.updates, self.sent, self.floods = [], [], 1

    def write(self, chat, text):
        message = {"message_id": 1, "date": 1, "chat": {"id": chat, "type": "private"}, "text": text}
        self.updates.append({"update_id": 500 + len(self.updates), "message": message})

    def said(self, words):
        return wait_for(lambda: [sent["text"] for sent in self.sent if words in sent["text"]])

    def __call__(self, request):
        assert request.path.startswith(f"/bot{TOKEN}/")
        match request.path.rpartition("/")[2]:
            case "getMe":
                result = {"id": 123456, "is_bot": True, "first_name": "Desk", "username": "desk_bot"}
            case "getUpdates":
                time.sleep(0.3)
                result = [
                    update for update in self.updates if update["update_id"] >= int(request.query.get("offset", 0))
                ]
            case "sendMessage" if self.floods and "52 people" in request.query["text"]:
                self.floods -= 1
                refusal = {"error_code": 429, "description": "Too Many Requests", "parameters": {"retry_after": 1}}
                return Reply({"ok": False, **refusal}, 429)
            case "sendMessage":
                self.sent.append(request.query)
                result = {"message_id": 2, "date": 1, "chat": {"id": int(request.query["chat_id"]), "type": "private"}}
        return Reply({"ok": True, "result": result})


def test_an_allowed_chat_runs_and_cancels_a_job_and_a_stranger_is_ignored(research):
    telegram, slow = Telegram(), Turnstile(page("Tarnwick Ferries", STAFF))
    with serve(telegram) as server, small_web({"/about": slow}, {"tarnwick": ["/about"]}) as web:
        variables = {"RESEARCH_TELEGRAM_BOT_TOKEN": TOKEN, "RESEARCH_TELEGRAM_CHATS": str(FRIEND)}
        with research.start("bot", RESEARCH_TELEGRAM_URL=server.url, **variables, **web.variables) as bot:
            try:
                telegram.write(STRANGER, "/research Who owns Acme?")
                telegram.write(FRIEND, "/research@desk_bot How many people does Tarnwick Ferries employ?")
                slow.wait()
                telegram.write(STRANGER, "/cancel")
                telegram.write(FRIEND, "/status")
                telegram.said(": running")
                job = research.newest_job()
                assert not (job.path / ".stop").exists()
                telegram.write(FRIEND, "/cancel")
                wait_for((job.path / ".stop").exists)
                slow.opened.set()
                [ending] = telegram.said("52 people")
            finally:
                bot.terminate()
            assert "hunter2" not in "".join(bot.communicate())
    assert ": stopped" in ending and f"{web.url}/about" in ending and len(telegram.said("Gathering")) == 1
    assert {sent["chat_id"] for sent in telegram.sent} == {str(FRIEND)} and not any(
        "parse_mode" in s for s in telegram.sent
    )
    assert [path.name for path in (research.folder / "jobs").iterdir()] == [job.id]
