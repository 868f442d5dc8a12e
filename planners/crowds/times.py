"""A crowd's clock, which counts seconds from midnight."""

STEP = 0.05  # s between two positions
STEPS = 10  # in a beat; people decide, come and go, and doors move, between beats
BEAT = STEP * STEPS
LATEST = 7 * 86_400.0  # s


def time_of_day(seconds: float) -> str:
    """As 9:05, or 9:05:30. Hours go on past 24."""
    minutes, second = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}" + (f":{second:02}" if second else "")
