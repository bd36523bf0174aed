"""Everything outside the process: the web, files, models and servers."""

import shoeleather.process  # noqa: F401  (switches telemetry off before a library loads)
