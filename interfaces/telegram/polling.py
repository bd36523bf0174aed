"""Carrying messages to and from Telegram's Bot API."""

import re
import time

from requests import RequestException
from telebot import TeleBot, apihelper, util
from telebot.types import LinkPreviewOptions, Message

from interfaces.connecting import Say
from interfaces.telegram.chatting import Desk
from shoeleather.errors import ConfigError
from shoeleather.settings import Settings

POLL_SECONDS = 2
RETRY_SECONDS = 5
# Telegram allows 4,096 UTF-16 units, and a character may take two.
LONGEST_MESSAGE = 2000

_COMMAND = re.compile(r"/(\w+)(?:@(\w+))?\s*(.*)", re.DOTALL)


class Bot:
    def __init__(self, settings: Settings, say: Say) -> None:
        token = settings.telegram_bot_token.get_secret_value().strip() if settings.telegram_bot_token else ""
        if not re.fullmatch(r"\d+:[\w-]+", token, re.ASCII):
            raise ConfigError("Set RESEARCH_TELEGRAM_BOT_TOKEN to the token that Telegram's @BotFather gave you.")
        if settings.telegram_url:
            apihelper.API_URL = settings.telegram_url + "/bot{0}/{1}"  # type: ignore[assignment]
        self._api, self._desk = TeleBot(token, threaded=False), Desk(settings, token.partition(":")[0], say)
        self._chats, self._say, self._name = settings.telegram_chats, say, ""

    def serve(self) -> None:
        """Until it is stopped. The library's errors spell out the token, so none is shown."""
        while True:
            try:
                self._take_turn()
            except apihelper.ApiTelegramException as error:
                if error.error_code in (401, 404):
                    raise ConfigError("Telegram refused RESEARCH_TELEGRAM_BOT_TOKEN.") from None
                self._wait(error.description, error.result_json.get("parameters", {}).get("retry_after", RETRY_SECONDS))
            except (apihelper.ApiException, RequestException) as error:
                self._wait(type(error).__name__, RETRY_SECONDS)

    def _take_turn(self) -> None:
        if not self._name:
            self._name = self._api.get_me().username or "bot"
            self._say(f"Listening as @{self._name}. Ctrl-C leaves jobs running.")
        state = self._desk.state
        for update in self._api.get_updates(
            state.next_update, allowed_updates=["message"], long_polling_timeout=POLL_SECONDS
        ):
            state.next_update = update.update_id + 1
            self._desk.save()  # first, so that no command is obeyed twice
            if update.message:
                self._obey(update.message)
        for chat, text in self._desk.news():
            self._send(chat, text)

    def _obey(self, message: Message) -> None:
        command = _COMMAND.fullmatch(message.text or "")
        if message.chat.id not in self._chats:
            self._say(f"Ignored chat {message.chat.id}, which is not in RESEARCH_TELEGRAM_CHATS.")
        elif command and (command[2] or self._name).lower() == self._name.lower():
            self._send(message.chat.id, self._desk.answer(message.chat.id, command[1].lower(), command[3]))

    def _send(self, chat: int, text: str) -> None:
        """As plain text. A preview would have Telegram fetch the page, and so tell its owner."""
        try:
            for part in util.smart_split(text, LONGEST_MESSAGE) if chat in self._chats else []:
                self._api.send_message(chat, part, link_preview_options=LinkPreviewOptions(is_disabled=True))
        except apihelper.ApiTelegramException as error:
            if error.error_code not in (400, 403):
                raise
            self._say(f"Chat {chat} did not take a message: {error.description}")

    def _wait(self, cause: str, seconds: float) -> None:
        self._say(f"Telegram did not answer ({cause}). Trying again in {seconds} s.")
        time.sleep(seconds)
