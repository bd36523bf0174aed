"""Settings of the whole process, which are made by importing this module.

It switches off our libraries' telemetry. They read these variables when they are imported, so every package that uses
one of them imports this first.
"""

import atexit
import gc
import os
import sys

NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",  # DSPy fetches a price list otherwise
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
}

for _name, _value in NO_TELEMETRY.items():
    os.environ.setdefault(_name, _value)
if not os.isatty(2):  # a model's download shows its progress on a terminal, and must not fill a log
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")

# By default the collector goes through everything that is loaded again and again, which is a fifth of a short job.
gc.set_threshold(50_000, 20, 20)


@atexit.register
def _skip_last_collection() -> None:
    """It takes a second. But Triton, which torch loads, prints a page about leaks unless it is collected."""
    if "triton" not in sys.modules:
        gc.freeze()
