"""A shape's operators as tensors."""

from dataclasses import dataclass, fields, replace

import torch
from torch import Tensor

from partwhole.arrays import Arrays
from partwhole.correspondence.model.operators import Operators
from partwhole.correspondence.model.tensors import tensor


@dataclass(frozen=True)
class Surface:
    """N points of a mesh, with K of its Laplacian's eigenpairs."""

    points: Tensor  # (N, 3)
    normals: Tensor  # (N, 3)
    areas: Tensor  # (N,)
    eigenvalues: Tensor  # (K,)
    eigenvectors: Tensor  # (N, K)
    gradients: Tensor  # (2, N, K) of the eigenvectors
    geodesics: Tensor  # (N, N) empty at full resolution
    wormhole_mask: Tensor  # (N, N) empty but for a sampled part

    @classmethod
    def of(cls, operators: Operators) -> "Surface":
        return cls.from_record(operators.to_record())

    @classmethod
    def from_record(cls, record: Arrays) -> "Surface":
        return cls(**{item.name: tensor(record.get(item.name, [])) for item in fields(cls)})

    def spectrum(self, functions: Tensor) -> Tensor:
        """The coefficients (..., K, C) of functions (..., N, C)."""
        return (self.eigenvectors.T * self.areas) @ functions

    def centred(self) -> Tensor:
        """The points (N, 3), about the surface's own centre."""
        return self.points - self.areas @ self.points / self.areas.sum()

    def inputs(self, rotations: Tensor | None = None) -> Tensor:
        """Centred points beside normals, (N, 6), or (R, N, 6) under each of some rotations (R, 3, 3)."""
        both = self.centred(), self.normals
        return torch.cat([each if rotations is None else each @ rotations.mT for each in both], dim=-1)

    def turned(self, rotation: Tensor) -> "Surface":
        """By a (3, 3) matrix. The operators and geodesics are intrinsic, so they stay."""
        return replace(self, points=self.points @ rotation.T, normals=self.normals @ rotation.T)
