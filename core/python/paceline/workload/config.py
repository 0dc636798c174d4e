"""Reads the workload_config that a launch or a patch carries."""

from __future__ import annotations

import json
from typing import Any


def config_of(settings: dict[str, Any]) -> dict[str, Any]:
    return dict(json.loads(settings["workload"]["runtime"].get("workload_config", "{}")))
