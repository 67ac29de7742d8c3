"""DiffusionNet (Sharp, Attaiki, Crane and Ovsjanikov)."""

import torch
from torch import Tensor, nn

from partwhole.correspondence.model.surface import Surface

HALF_PRECISION = any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))


class Block(nn.Module):
    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.times = nn.Parameter(torch.zeros(width))
        self.turn = nn.Linear(width, 2 * width, bias=False)  # a complex matrix's two parts
        self.mix = nn.Sequential(
            nn.Linear(3 * width, width),
            nn.ReLU(inplace=True),
            nn.Dropout(dropout),
            nn.Linear(width, width),
            nn.ReLU(inplace=True),
            nn.Dropout(dropout),
            nn.Linear(width, width),
        )

    def forward(self, surface: Surface, channels: Tensor) -> Tensor:
        # Clamping the stored times, not a copy, leaves those at the floor a gradient.
        self.times.data.clamp_(min=1e-8)
        spectrum = surface.spectrum(channels) * torch.exp(-surface.values[:, None] * self.times)
        first, second = surface.gradients
        real, imaginary = self.turn(spectrum).chunk(2, dim=-1)
        # A complex product: blind to the choice of tangent axes, but not to mirroring.
        both = torch.cat([first, second], dim=1)
        along = (first @ spectrum) * (both @ torch.cat([real, -imaginary], dim=-2))
        across = (second @ spectrum) * (both @ torch.cat([imaginary, real], dim=-2))
        mixed = torch.cat([channels, surface.vectors @ spectrum, torch.tanh(along + across)], dim=-1)
        return channels + self.mix(mixed)


class DiffusionNet(nn.Module):
    def __init__(self, dropout: float = 0.0, width: int = 128, blocks: int = 4, outputs: int = 256) -> None:
        super().__init__()
        self.first = nn.Linear(6, width)
        self.blocks = nn.ModuleList(Block(width, dropout) for _ in range(blocks))
        self.last = nn.Linear(width, outputs)

    def descend(self, optimiser: torch.optim.Optimizer, loss: Tensor) -> None:
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self.parameters(), 1)
        optimiser.step()

    def forward(self, surface: Surface, inputs: Tensor) -> Tensor:
        """Features (..., N, outputs), from inputs (..., N, 6)."""
        with torch.autocast("cpu", enabled=HALF_PRECISION):
            channels = self.first(inputs)
            for block in self.blocks:
                channels = block(surface, channels)
            return self.last(channels).float()
