"""All that a connector imports, here or in another package. These names are public."""

from connectors.lookup.answers import Answer, Original, Shape
from connectors.lookup.keywords import keywords
from connectors.lookup.listing import Listing, parameter_of
from connectors.lookup.rates import Rate, every, per_day, per_hour, per_minute
from connectors.lookup.record import Lead, Record
from connectors.lookup.service import Service
from connectors.lookup.site_search import site_search
from connectors.lookup.spec import Connector, Family, Key, Options, Request, Words
from connectors.lookup.values import Texts, day_of, dollars, joined, plain
from shoeleather.text.name_matching import has_name

__all__ = [
    "Answer", "Connector", "Family", "Key", "Lead", "Listing", "Options", "Original", "Rate", "Record", "Request",
    "Service", "Shape", "Texts", "Words", "day_of", "dollars", "every", "has_name", "joined", "keywords",
    "parameter_of", "per_day", "per_hour", "per_minute", "plain", "site_search",
]  # fmt: skip
