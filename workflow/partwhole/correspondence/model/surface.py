"""A shape's operators as tensors."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace

import torch
from torch import Tensor

from partwhole.arrays import Array, Arrays

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


@dataclass(frozen=True)
class Surface:
    """N points of a mesh, with K of its Laplacian's eigenpairs."""

    points: Tensor  # (N, 3)
    normals: Tensor  # (N, 3)
    areas: Tensor  # (N,)
    values: Tensor  # (K,)
    vectors: Tensor  # (N, K)
    gradients: Tensor  # (2, N, K) of the eigenvectors
    distances: Tensor  # (N, N) along the mesh; empty at full resolution
    trust: Tensor  # (N, N) the wormhole mask; empty but for a sampled part

    @classmethod
    def from_record(cls, record: Arrays) -> "Surface":
        return cls(**{item.name: tensor(record.get(item.name, [])) for item in fields(cls)})

    def spectrum(self, functions: Tensor) -> Tensor:
        """The coefficients (..., K, C) of functions (..., N, C)."""
        return (self.vectors.T * self.areas) @ functions

    def centred(self) -> Tensor:
        """The points (N, 3), about the surface's own centre."""
        return self.points - self.areas @ self.points / self.areas.sum()

    def inputs(self, rotations: Tensor | None = None) -> Tensor:
        """Centred points beside normals, (N, 6), or (R, N, 6) under each of some rotations (R, 3, 3)."""
        both = self.centred(), self.normals
        return torch.cat([each if rotations is None else each @ rotations.mT for each in both], dim=-1)

    def turned(self, rotation: Tensor) -> "Surface":
        """By a (3, 3) matrix. The operators and distances are intrinsic, so they stay."""
        return replace(self, points=self.points @ rotation.T, normals=self.normals @ rotation.T)


def tensor(array: Array | list[float]) -> Tensor:
    return torch.as_tensor(array, device=DEVICE).float()


@contextmanager
def quick_products() -> Iterator[None]:
    """Let matrix products round their inputs, where the processor is then faster."""
    before = torch.get_float32_matmul_precision()
    torch.set_float32_matmul_precision("medium")
    try:
        yield
    finally:
        torch.set_float32_matmul_precision(before)


@contextmanager
def using_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)
