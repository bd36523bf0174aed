"""Chat models on servers, with the one gate for calls to them, and the small models that run in this process."""
