"""Reads the files that render-examples.ts writes, and draws batches from them."""

from pathlib import Path

import numpy
import torch
from torch import Tensor

SAMPLE_COUNTS = [1, 4, 16, 64, 128, 256, 512]
"""The counts at which an example has a snapshot. The samples between the last two are its target."""
PREDICTION_RAY_COUNTS = [4, 16, 64, 128, 256]
"""The camera rays of an example's light predictions, which fit 1, 4 and then 16 paths."""
EXAMPLE_SIZE = (320, 512)
CROP_SIDE = 64
BATCH = [(1, 1), (1, 4), (4, 4), (64, 64)] + [(4, 16), (16, 16), (64, 256), (128, 256), (256, 256)] * 2
BATCH += [(16, 64), (16, 128)] * 5
"""Per crop of a batch: the number of paths, and of camera rays."""
SAMPLE_CHANNEL_COUNT = 20
CHANNEL_COUNT = SAMPLE_CHANNEL_COUNT + 16
COVERAGE_CHANNEL = 15
MAX_HALF = 65504


def read_example(path: Path, device: str) -> Tensor:
    """Returns snapshots × height × width × channels: the means, the four guides of guides.ts, and a `LightPrediction`."""
    words = numpy.fromfile(path, numpy.int32)
    width, height = words[:2]
    buffers = torch.from_numpy(words[2:]).to(device).view(-1, height, width, 4)
    snapshots, predictions = buffers.tensor_split([3 * len(SAMPLE_COUNTS)])
    means, surface, lighting = snapshots.unflatten(0, (-1, 3)).unbind(1)
    unorms = (surface.contiguous().view(torch.int16).int() & 0xFFFF) / 65535
    light = torch.zeros(len(SAMPLE_COUNTS), height, width, CHANNEL_COUNT - SAMPLE_CHANNEL_COUNT, device=device)
    indices = [SAMPLE_COUNTS.index(count) for count in PREDICTION_RAY_COUNTS]
    light[indices] = predictions.view(torch.float32).view(len(indices), height, width, -1)
    channels = [
        means.contiguous().view(torch.float32),
        unorms[..., :4],
        unorms[..., 4:] * 2 - 1,
        lighting.contiguous().view(torch.float16).float(),
        light,
    ]
    return torch.cat(channels, -1)


def compute_target(example: Tensor) -> Tensor:
    """The mean of the samples that no input has. With a guide's samples in it, its noise would pass for detail."""
    (first, last), (first_count, last_count) = example[-2:, ..., :3], SAMPLE_COUNTS[-2:]
    return (last * last_count - first * first_count).clamp(min=0) / (last_count - first_count)


class ExampleSet:
    """Draws random batches without leaving the device, so that a CUDA graph can capture it."""

    def __init__(self, paths: list[Path], device: str) -> None:
        shape = (len(paths), len(SAMPLE_COUNTS) - 1, *EXAMPLE_SIZE, CHANNEL_COUNT)
        self.snapshots = torch.empty(shape, dtype=torch.half, device=device)
        self.targets = torch.empty(len(paths), *EXAMPLE_SIZE, 3, device=device)
        self.count = 0
        self.pairs = torch.tensor([[SAMPLE_COUNTS.index(count) for count in pair] for pair in BATCH], device=device)
        self.counts = torch.tensor(BATCH, device=device).float().T.contiguous()[..., None, None, None]
        for path in paths:
            self.add_example(read_example(path, device))

    def add_example(self, example: Tensor) -> None:
        """Skips an example that is black, or mostly sky."""
        height, width = EXAMPLE_SIZE
        example = example[:, :height, :width]
        target = compute_target(example)
        if example[-1, ..., COVERAGE_CHANNEL].mean() < 0.1 or target.mean() < 0.003:
            return
        self.snapshots[self.count], self.targets[self.count] = example[:-1].clamp(max=MAX_HALF), target
        self.count += 1

    def draw_batch(self) -> tuple[tuple[Tensor, ...], Tensor]:
        """Returns the network's arguments and its target."""
        device = self.snapshots.device
        selection, top, left, flip_y, flip_x, transpose, exposure = torch.rand(7, len(BATCH), 1, 1, device=device)
        example = (selection * self.count).long()
        steps = torch.arange(CROP_SIDE, device=device)
        rows = torch.where(flip_y < 0.5, steps, steps.flip(0)).mT
        columns = torch.where(flip_x < 0.5, steps, steps.flip(0))
        y = (top * (EXAMPLE_SIZE[0] - CROP_SIDE)).long() + torch.where(transpose < 0.5, rows, columns)
        x = (left * (EXAMPLE_SIZE[1] - CROP_SIDE)).long() + torch.where(transpose < 0.5, columns, rows)

        # The exposure, the order of the colours, and the order and signs of the world's axes are random too.
        colours, axes = torch.rand(2, 3, device=device).argsort()
        order = torch.arange(CHANNEL_COUNT, device=device).view(-1, 4)
        order[:5, :3] = order[:5, :1] + torch.stack([colours, colours, axes, colours, colours])
        gain = (2 ** (exposure * 2.4 - 1.4))[..., None]
        signs, one = (torch.rand(len(BATCH), 1, 1, 3, device=device) - 0.5).sign(), torch.ones_like(gain)
        scale = torch.cat([*[gain] * 4, *[one] * 4, signs, one, *[gain] * 3, one, *[gain] * 4, *[*[gain] * 6, one, one] * 2], 3)

        crops = self.snapshots[example, self.pairs.T[..., None, None], y, x].index_select(4, order.flatten()) * scale
        samples, all_rays = crops.permute(0, 1, 4, 2, 3).contiguous()
        target = self.targets[example, y, x].index_select(3, colours) * gain
        path_count, ray_count = self.counts
        guides, prediction = all_rays[:, 4:SAMPLE_CHANNEL_COUNT], all_rays[:, SAMPLE_CHANNEL_COUNT:]
        inputs = (samples[:, :SAMPLE_CHANNEL_COUNT], guides, prediction * (ray_count > path_count))
        return (*inputs, path_count, ray_count), target.permute(0, 3, 1, 2).contiguous()
