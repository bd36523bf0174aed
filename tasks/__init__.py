"""The research work, in a folder for each stage."""

import shoeleather.process  # noqa: F401  (switches telemetry off before a library loads)
