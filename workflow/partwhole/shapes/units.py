"""Units of length."""

from partwhole.errors import InputError

METRES = {"mm": 0.001, "cm": 0.01, "m": 1.0, "in": 0.0254}


def in_metres(unit: str | None) -> float | None:
    if unit is not None and unit not in METRES:
        raise InputError(f"units must be one of {', '.join(METRES)}, not {unit!r}")
    return METRES[unit] if unit else None
