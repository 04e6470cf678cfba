"""A model that thinks spends its reply's tokens on that first, so it needs room beyond the reply itself."""

LEAST_ROOM = 4000
MOST_ROOM = 16_000
MAX_RETRIES = 3  # enough to go from no room to the most


def room_for(thought: int) -> int:
    """For a model whose longest recent thought took so many tokens."""
    return min(max(2 * thought, LEAST_ROOM), MOST_ROOM) if thought else 0
