"""The one error that bad input raises."""


class InputError(ValueError):
    """Input that cannot be used. The message names the file, the field and the fix."""
