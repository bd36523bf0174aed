"""How this user reaches a service: their endpoints, keys and contact."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from connectors.http.identity import SET_CONTACT
from connectors.lookup.rates import Rate
from connectors.lookup.spec import Connector, Family
from shoeleather.settings import Settings
from shoeleather.store.files import sha256


@dataclass(frozen=True, repr=False)
class Access:
    spec: Connector
    settings: Settings

    @property
    def keys(self) -> dict[str, str]:
        """Those that are set, by variable."""
        return {key.variable: value for key in self.spec.keys if (value := self.settings.variable(key.variable))}

    @property
    def lack(self) -> str:
        """What the user must set before it can be used, as a sentence. Empty if nothing."""
        if missing := [key for key in self.spec.keys if key.required and key.variable not in self.keys]:
            return f"Set {' and '.join(key.variable for key in missing)}; see {missing[0].signup}"
        if self.spec.needs_contact and "@" not in self.settings.contact:
            return f"{self.spec.publisher} requires a contact. {SET_CONTACT}"
        address = self.spec.url_variable()
        if self.spec.family == Family.WEB and not (self.spec.endpoint or self.settings.variable(address)):
            return f"Set {address} to your instance."
        return ""

    @property
    def rates(self) -> Sequence[Rate]:
        is_identified = self.keys if self.spec.keys else self.settings.contact.strip()
        return (is_identified and self.spec.identified_rates) or self.spec.rates

    @property
    def held_folder(self) -> Path:
        """Where its downloads are kept. Other endpoints have another, as a replay is not the real list."""
        origin = sha256(" ".join(map(self.endpoint, self.spec.endpoints)))[:12]
        return self.settings.data_dir / "connectors" / self.spec.name / origin

    def endpoint(self, host: str = "") -> str:
        url = self.settings.variable(self.spec.url_variable(host)).rstrip("/") or self.spec.endpoints[host]
        return url if "://" in url else f"http://{url}"
