"""DiffusionNet (Sharp, Attaiki, Crane and Ovsjanikov)."""

import torch
from torch import Tensor, nn

from partwhole.correspondence.model.surface import Surface

HALF_PRECISION = any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))
MIN_DIFFUSION_TIME = 1e-8  # a negative time would amplify high frequencies without bound
MAX_GRADIENT_NORM = 1  # so that one odd part cannot undo the training


class Block(nn.Module):
    """Learned diffusion, gradient features and a perceptron. Weights files use its attributes' names."""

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
        self.times.data.clamp_(min=MIN_DIFFUSION_TIME)
        diffused = surface.spectrum(channels) * torch.exp(-surface.eigenvalues[:, None] * self.times)
        gradient_features = self._gradient_features(surface, diffused)
        mixed = torch.cat([channels, surface.eigenvectors @ diffused, gradient_features], dim=-1)
        return channels + self.mix(mixed)

    def _gradient_features(self, surface: Surface, spectrum: Tensor) -> Tensor:
        """Each channel's gradient, dotted with a learned complex mix of them all: (..., K, C) -> (..., N, C).

        The complex product is blind to the choice of tangent axes, but not to mirroring.
        """
        d_dx, d_dy = surface.gradients
        real, imaginary = self.turn(spectrum).chunk(2, dim=-1)
        both = torch.cat([d_dx, d_dy], dim=1)
        along_x = (d_dx @ spectrum) * (both @ torch.cat([real, -imaginary], dim=-2))
        along_y = (d_dy @ spectrum) * (both @ torch.cat([imaginary, real], dim=-2))
        return torch.tanh(along_x + along_y)


class DiffusionNet(nn.Module):
    def __init__(self, dropout: float = 0.0, width: int = 128, blocks: int = 4, outputs: int = 256) -> None:
        super().__init__()
        self.first = nn.Linear(6, width)
        self.blocks = nn.ModuleList(Block(width, dropout) for _ in range(blocks))
        self.last = nn.Linear(width, outputs)

    def descend(self, optimiser: torch.optim.Optimizer, loss: Tensor) -> None:
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self.parameters(), MAX_GRADIENT_NORM)
        optimiser.step()

    def forward(self, surface: Surface, inputs: Tensor) -> Tensor:
        """Features (..., N, outputs), from inputs (..., N, 6)."""
        with torch.autocast("cpu", enabled=HALF_PRECISION):
            channels = self.first(inputs)
            for block in self.blocks:
                channels = block(surface, channels)
            return self.last(channels).float()
