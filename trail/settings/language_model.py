"""The operator's language model. It serves tenants that have no endpoint of their own."""

import os

from trail.runtime import environment

COMPILE_MODEL = os.environ.get("TRAIL_MODEL", "")
ANSWER_MODEL = os.environ.get("TRAIL_ANSWER_MODEL", "")
MODEL_BASE_URL = os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1"
MODEL_KEY = os.environ.get("OPENAI_API_KEY", "")
MODEL_CONCURRENCY = environment.count("TRAIL_MODEL_CONCURRENCY", 4)
MODEL_TIMEOUT: float = environment.count("TRAIL_MODEL_TIMEOUT", 120)
