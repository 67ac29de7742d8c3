"""What a retrieval method must provide.

A method is shown geometry alone: never a label, a file name, a scan's source or its direction. A scan may
have any position, rotation and scale.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from partwhole.arrays import Array, Arrays
from partwhole.errors import InputError, Undescribable
from partwhole.methods.clock import Clock
from partwhole.registration.result import Registration
from partwhole.settings import Configured
from partwhole.shapes.shape import Shape

__all__ = ["Describer", "Method", "Registration", "Undescribable"]


@dataclass(frozen=True)
class Describer(Configured, ABC):
    """Work on one shape that does not depend on the rest of the collection.

    Methods that hold the same Describer share its results. A Describer may hold others in its fields;
    their results, merged, arrive as `shared`.
    """

    name: ClassVar[str]
    # False where a scan's description is too large to keep, or quicker to make than to fetch.
    stores_queries: ClassVar[bool] = True

    @abstractmethod
    def describe_target(self, model: Shape, shared: Arrays) -> Arrays:
        """`model` is centred, with a longest side of 1."""

    @abstractmethod
    def describe_query(self, scan: Shape, shared: Arrays, clock: Clock) -> Arrays:
        """May raise Undescribable."""

    def needs(self) -> list["Describer"]:
        return [part for part in self.parts() if isinstance(part, Describer)]


@dataclass(frozen=True)
class Method(Configured, ABC):
    """Ranks a collection for a scan. Its `section` is also its name."""

    # Arrays of one fixed shape in each target's description. They reach `load` stacked, beside the fit.
    keeps: ClassVar[tuple[str, ...]] = ()
    # If so, `partwhole search` triangulates bare points first.
    needs_faces: ClassVar[bool] = True

    describer: Describer

    @abstractmethod
    def runs(self) -> list[str]:
        """The names of its variants, which share whatever work they can."""

    @abstractmethod
    def fit(self, targets: Sequence[Arrays]) -> Arrays:
        """Everything that `distances` needs. `targets` may be read from disk each time it is indexed."""

    def load(self, fitted: Arrays) -> Any:
        """Make the stored fit ready for queries, once. They get the result as `fitted`."""
        return fitted

    @abstractmethod
    def distances(self, query: Arrays, fitted: Any, clock: Clock) -> dict[str, Array]:
        """For each run, the distance (T,) to every target, in the order that `fit` saw them."""

    def search(
        self, query: Arrays, fitted: Any, scales: Array | None, clock: Clock
    ) -> tuple[Array, dict[int, Registration]]:
        """One run's distances (T,), and a Registration for each target that the scan was aligned with.

        `scales` (T,), if known, is the factor from the scan's lengths to each normalised target's.
        """
        if scales is not None:
            raise InputError(f"{self.section} cannot compare sizes; index the library with viewfit")
        return self.distances(query, fitted, clock)[self.runs()[0]], {}
