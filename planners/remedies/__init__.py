"""The nearest changes that make a failed task work, each proven by a verified plan."""

DEFAULT_TIMEOUT = 180.0  # s for a task and all its remedies
