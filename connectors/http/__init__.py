"""The one HTTP client that every connector shares."""

from connectors.http.client import HttpClient, Page
from connectors.http.urls import without_credentials

__all__ = ["HttpClient", "Page", "without_credentials"]
