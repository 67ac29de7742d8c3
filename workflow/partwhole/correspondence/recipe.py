"""The settings of the correspondence benchmark. They load without PyTorch."""

import math
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from partwhole.errors import InputError
from partwhole.settings import Configured, setting

LAYERS = ("softmax", "functional_map")
KINDS = ("M", "H", "cut", "scan")
MODES = ("fast", "default", "rotated")
BUNDLED_BODIES = "workflow/bodies"
BUNDLED_WEIGHTS = Path(__file__).with_name("bodies.h5")


def require_learn() -> None:
    if not (find_spec("torch") and find_spec("robust_laplacian")):
        raise InputError('matching needs the extra `learn`: in the project\'s folder, pip install ".[learn]"')


@dataclass(frozen=True)
class Plan(Configured):
    """What is trained and tested, and on which shapes."""

    section = "correspondence"

    dataset: str = setting(BUNDLED_BODIES, minLength=1)
    runs: tuple[str, ...] = setting(LAYERS, enum=[*LAYERS, "bundled"])
    modes: tuple[str, ...] = setting(MODES, enum=list(MODES))
    kinds: tuple[str, ...] = setting(KINDS, enum=list(KINDS))
    training_parts: int = setting(200, minimum=1)
    validation_pairs: int = setting(24, minimum=1)
    test_pairs: int = setting(48, minimum=1)


@dataclass(frozen=True)
class Resolution(Configured):
    """Counts are for a whole; a part gets its share."""

    section = "correspondence"

    vertices: int = setting(2000, minimum=500, maximum=20_000)
    points: int = setting(1000, minimum=300, maximum=5000)
    eigenvectors: int = setting(128, minimum=50, maximum=250)


@dataclass(frozen=True)
class Objective(Configured):
    section = "correspondence"

    temperature: float = setting(0.03, exclusiveMinimum=0)
    stretch_weight: float = setting(1000.0, minimum=0)
    wormhole: bool = setting(True)


@dataclass(frozen=True)
class Schedule(Configured):
    section = "correspondence"

    steps: int = setting(20_000, minimum=1)
    compass_steps: int = setting(8000, minimum=1)
    rate: float = setting(1e-3, exclusiveMinimum=0)
    final_rate: float = setting(1e-4, minimum=0)
    dropout: float = setting(0.0, minimum=0, exclusiveMaximum=1)
    validate_every: int = setting(1000, minimum=1)
    up: str = setting("y", enum=["x", "y", "z"])
    turn: float = setting(60.0, minimum=0, maximum=180)
    tilt: float = setting(15.0, minimum=0, maximum=180)
    seed: int = 0

    def rate_at(self, progress: float) -> float:
        """A cosine, from `rate` at 0 to `final_rate` at 1."""
        return self.final_rate + (self.rate - self.final_rate) * (1 + math.cos(math.pi * progress)) / 2
