"""Random histories of a wiki, and what must hold of every one. `test_promises.py` runs them."""

import pytest

ASSERTING = ("clean", "history", "homes", "page_steps", "playing", "record", "steps", "undoing")
pytest.register_assert_rewrite(*(f"{__name__}.{module}" for module in ASSERTING))
