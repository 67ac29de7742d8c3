"""The settings of adaptive clustering, which each method that uses it has in its own section."""

from dataclasses import dataclass

from partwhole.arrays import Array
from partwhole.errors import InputError
from partwhole.geometry.clustering import adaptive_clusters
from partwhole.settings import Configured, setting


@dataclass(frozen=True)
class Clustering(Configured):
    join: float = setting(0.1, minimum=0)
    separation: float = setting(0.2, exclusiveMinimum=0)
    min_size: int = setting(10, minimum=1)
    passes: int = setting(10, minimum=1, maximum=1000)

    def __post_init__(self) -> None:
        if self.separation <= self.join:
            raise InputError(f"config: {self.section}.separation must be greater than {self.section}.join")

    def clusters(self, points: Array, keep_leftovers: bool = False) -> Array:
        """The cluster (N,) of each of the points (N, D), or -1."""
        return adaptive_clusters(
            points, self.join, self.separation, self.min_size, self.passes, keep_leftovers
        )
