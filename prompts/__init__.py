"""What we ask of chat models. The only package that imports DSPy."""

import shoeleather.process  # noqa: F401  (switches telemetry off before a library loads)
