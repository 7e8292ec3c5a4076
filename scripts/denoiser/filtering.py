"""A 3 × 3 filter with a kernel per pixel. The last three axes of a tensor are channel, y and x."""

import torch
from torch import Tensor
from torch.nn import functional

MAX_LOGIT = 30


def list_taps(image: Tensor, dilation: int) -> list[Tensor]:
    """Returns `image` at the nine offsets of a kernel in row-major order, with zeros outside it."""
    height, width = image.shape[-2:]
    padded = functional.pad(image, [dilation] * 4)
    offsets = [0, dilation, 2 * dilation]
    return [padded[..., y : y + height, x : x + width] for y in offsets for x in offsets]


class WeightedSum(torch.autograd.Function):
    """Its gradient gathers. The automatic one scatters each tap into an image of its own, which is slower."""

    @staticmethod
    def forward(context, signals: Tensor, weights: Tensor, dilation: int) -> Tensor:
        context.save_for_backward(signals, weights)
        context.dilation = dilation
        return sum(tap * weight for tap, weight in zip(list_taps(signals, dilation), weights.split(1, -3)))

    @staticmethod
    def backward(context, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        signals, weights = context.saved_tensors
        signal_taps, weight_taps, gradient_taps = (list_taps(x, context.dilation) for x in (signals, weights, gradient))
        # The neighbour at tap i reads this pixel with its weight 8 − i.
        signal_gradient = sum(gradient_taps[i] * weight_taps[i].narrow(-3, 8 - i, 1) for i in range(9))
        return signal_gradient, torch.stack([(tap * gradient).sum(-3) for tap in signal_taps], -3), None


def filter_signals(signals: Tensor, logits: Tensor, dilation: int) -> Tensor:
    """`logits` has those of the eight neighbours; that of the centre is 0. A tap outside the image has no weight."""
    before, after = logits.split(4, -3)
    centre = torch.zeros_like(before.narrow(-3, 0, 1))
    mask = torch.stack(list_taps(logits.new_ones(logits.shape[-2:]), dilation))
    weights = torch.cat([before, centre, after], -3).clamp(max=MAX_LOGIT).exp() * mask
    return WeightedSum.apply(signals, weights / weights.sum(-3, True), dilation)
