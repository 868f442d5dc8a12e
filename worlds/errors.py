"""The one error that bad input raises."""


class InputError(ValueError):
    """Input that cannot be used. The message names the file, the field and the fix."""


def check_range(key: str, value: float, low: float, high: float, unit: str = "") -> None:
    if not low <= value <= high:
        units = f", in {unit}" if unit else ""
        raise InputError(f"{key} is {value:g}; give {low:g} to {high:g}{units}")
