"""Order, fan-out and stop rules."""

import shoeleather.process  # noqa: F401  (switches telemetry off before a library loads)
