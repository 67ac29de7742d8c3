"""Between arrays and PyTorch, and how PyTorch computes."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor

from partwhole.arrays import Array, Arrays, under

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


def tensor(array: Array | list[float]) -> Tensor:
    return torch.as_tensor(array, device=DEVICE).float()


def named_arrays(prefix: str, tensors: dict[str, Tensor]) -> Arrays:
    """Copies, named `prefix/...`, for the store."""
    return {f"{prefix}/{name}": value.detach().cpu().numpy().copy() for name, value in tensors.items()}


def named_tensors(prefix: str, arrays: Arrays) -> dict[str, Tensor]:
    """The reverse of `named_arrays`."""
    return {name: tensor(array) for name, array in under(prefix, arrays).items()}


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
