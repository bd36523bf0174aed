"""Sending a message to Apprise URLs. They hold passwords, so they are never shown, logged or stored."""

import logging
from typing import Any

from shoeleather.errors import ConfigError
from shoeleather.settings import Settings
from shoeleather.store.files import sha256

# Chat services turn these into links, or into a call to everyone in a channel.
_INERT = str.maketrans({"<": "‹", ">": "›", "@": "@\u200b"})


class Notifier:
    def __init__(self, settings: Settings) -> None:
        self._services: dict[str, Any] = {}
        if not settings.notify:
            return
        import apprise  # slow to import
        from apprise.utils.parse import parse_urls

        logging.getLogger("apprise").disabled = True
        for number, url in enumerate(parse_urls(settings.notify.get_secret_value()), 1):
            service = apprise.Apprise()
            if not service.add(url):
                raise ConfigError(f"RESEARCH_NOTIFY: entry {number} is not an Apprise URL, such as mailto://…")
            self._services[sha256(url)[:8]] = service

    @property
    def recipients(self) -> list[str]:
        return list(self._services)

    def send(self, recipient: str, title: str, body: str) -> bool:
        title, body = title.translate(_INERT), body.translate(_INERT)
        return bool(self._services[recipient].notify(title=title, body=body, body_format="text"))
