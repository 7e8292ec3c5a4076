"""The error of a denoised image as it is displayed. Images are batch × RGB × y × x."""

import torch
from torch import Tensor, nn

TO_ACES = [[0.59719, 0.35458, 0.04823], [0.076, 0.90834, 0.01566], [0.0284, 0.13383, 0.83777]]
FROM_ACES = [[1.60475, -0.53108, -0.07367], [-0.10208, 1.10813, -0.00605], [-0.00327, -0.07276, 1.07602]]
SRGB_LINEAR_LIMIT = 0.0031308
MIN_SQUARED_ERROR = 2e-5
"""About one 8-bit level, squared. A crop with less error has little gradient."""


def apply_neutral(colour: Tensor) -> Tensor:
    """Khronos PBR Neutral."""
    minimum = colour.amin(1, True)
    shifted = colour - torch.where(minimum < 0.08, minimum - 6.25 * minimum.square(), 0.04)
    peak = shifted.amax(1, True).clamp(min=0.76)
    compressed_peak = 1 - 0.0576 / (peak - 0.52)
    return (shifted * compressed_peak / peak).lerp(compressed_peak, 1 - 1 / (0.15 * (peak - compressed_peak) + 1))


def encode_srgb(colour: Tensor) -> Tensor:
    """Continues a little below 0, so that a clipped channel still has a gradient."""
    curve = 1.055 * colour.clamp(min=SRGB_LINEAR_LIMIT) ** (1 / 2.4) - 0.055
    return torch.where(colour < SRGB_LINEAR_LIMIT, 12.92 * colour.clamp(min=-0.001), curve)


class DisplayLoss(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.aces_matrices = nn.Buffer(torch.tensor([TO_ACES, FROM_ACES])[..., None, None])

    def apply_aces(self, colour: Tensor) -> Tensor:
        """Stephen Hill's fit of ACES, at three's exposure."""
        x = (colour[:, None] / 0.6 * self.aces_matrices[0]).sum(2)
        mapped = (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081)
        return (mapped[:, None] * self.aces_matrices[1]).sum(2)

    def forward(self, radiance: Tensor, target: Tensor, uses_aces: Tensor) -> Tensor:
        """The mean logarithm of each crop's squared error, so that every crop's relative error counts."""
        displayed, expected = (
            encode_srgb(torch.where(uses_aces, self.apply_aces(image), apply_neutral(image)))
            for image in (radiance, target)
        )
        return ((displayed - expected).square().mean((1, 2, 3)) + MIN_SQUARED_ERROR).log().mean()
