"""All that a connector imports, here or in another package. These names are public."""

from connectors.lookup.answers import Answer, Original, Shape, Texts
from connectors.lookup.limits import Rate, every, per_day, per_hour, per_minute
from connectors.lookup.queries import keywords
from connectors.lookup.results import Lead, Record, day_of, dollars, joined, plain
from connectors.lookup.service import Listing, Service, parameter_of
from connectors.lookup.site_search import site_search
from connectors.lookup.spec import Connector, Family, Key, Options, Request, Words
from shoeleather.text.name_matching import has_name

__all__ = [
    "Answer", "Connector", "Family", "Key", "Lead", "Listing", "Options", "Original", "Rate", "Record", "Request",
    "Service", "Shape", "Texts", "Words", "day_of", "dollars", "every", "has_name", "joined", "keywords",
    "parameter_of", "per_day", "per_hour", "per_minute", "plain", "site_search",
]  # fmt: skip
