"""The denoiser, as src/materials/mandelbox/display/denoiser/ evaluates it. Images are batch × channels × y × x."""

import base64
import json
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from filtering import filter_signals

FEATURE_COUNT = 56
COMPONENT_COUNT = 2
"""The direct and the indirect light."""
OUTPUT_COUNTS = [8, 8, 8, 4, 3, 1, 4, 4]
"""The outputs of one component, as reconstruction.ts describes them."""
FILTER_DILATIONS = [1, 2, 4]
RADIANCE_FLOOR = 0.01
MAX_LOG_GAIN = 3
DEPTH_DETAIL_SCALE = 100
MAX_FITTED_PATHS = 16


def compress_radiance(radiance: Tensor) -> Tensor:
    return (radiance + RADIANCE_FLOOR).log() * 0.4 + 0.6


def compute_log_ratio(guide: Tensor, filtered: Tensor) -> Tensor:
    return ((guide + RADIANCE_FLOOR) / (filtered + RADIANCE_FLOOR)).log()


def split_reflected(samples: Tensor) -> tuple[Tensor, Tensor]:
    """Returns the radiance that needs secondary rays, and the fraction of it that is direct light."""
    means, _, _, emission, _ = samples.split(4, 1)
    reflected = (means[:, :3] - emission[:, :3]).clamp(min=0)
    return reflected, (means[:, 3:] / (reflected.mean(1, True) + 1e-6)).clamp(max=1)


def extend_to_all_paths(prediction: Tensor, path_count: Tensor) -> Tensor:
    rays, paths = prediction.chunk(2, 1)
    return torch.cat([rays, rays.lerp(paths, (MAX_FITTED_PATHS / path_count).clamp(max=1))], 1)


def compute_features(
    samples: Tensor, guides: Tensor, prediction: Tensor, path_count: Tensor, ray_count: Tensor
) -> Tensor:
    """`samples` has the means and guides of `path_count` paths, and `guides` the guides of `ray_count` rays."""
    means, own_albedo, own_normal, _, own_unoccluded = samples.split(4, 1)
    albedo, normal, emission, unoccluded = guides.split(4, 1)
    reflected, direct_fraction = split_reflected(samples)
    direct = compress_radiance(means[:, 3:])
    depth = functional.pad(normal[:, 3:], (1, 1, 1, 1), 'replicate')
    neighbours = depth[..., 1:-1, :-2] + depth[..., 1:-1, 2:] + depth[..., :-2, 1:-1] + depth[..., 2:, 1:-1]
    concavity = (normal[:, 3:] - neighbours / 4) * 400
    indirect = compress_radiance(reflected.mean(1, True) * (1 - direct_fraction))
    ray_light, path_light = compress_radiance(prediction).chunk(2, 1)
    prediction_features = [
        ray_light,
        (path_light - ray_light) * 6,
        (direct - path_light[:, :1]) * 3,
        (indirect - path_light[:, 4:5]) * 3,
        prediction[:, 6:7] * 3 - 1.5,
        torch.ones_like(direct),
    ]
    features = [
        compress_radiance(reflected),
        direct,
        compress_radiance(unoccluded),
        (compress_radiance(own_unoccluded) - compress_radiance(unoccluded)) * 6,
        albedo * 2 - 1,
        (own_albedo - albedo) * 8,
        normal[:, :3],
        concavity / (concavity.abs() + 1),
        (own_normal[:, :3] - normal[:, :3]) * 4,
        normal[:, :3].square().sum(1, True).sqrt() * 4 - 3,
        compress_radiance(emission[:, :3].mean(1, True)),
        emission[:, 3:],
        (path_count.log2() / 4 - 1).expand_as(direct),
        (ray_count.log2() / 4 - 1).expand_as(direct),
        indirect,
        direct_fraction * 2 - 1,
        (direct - compress_radiance(own_unoccluded[:, :3].mean(1, True))) * 3,
        (direct - compress_radiance(own_unoccluded[:, 3:])) * 3,
        torch.cat(prediction_features, 1) * (ray_count > path_count),
    ]
    return torch.cat(features, 1)


def reconstruct_radiance(samples: Tensor, guides: Tensor, prediction: Tensor, outputs: Tensor) -> Tensor:
    """Applies the network's `outputs`. The tensors here have an axis for the component after that of the batch."""
    _, own_albedo, own_geometry, _, own_unoccluded = samples.split(4, 1)
    albedo, geometry, emission, unoccluded = guides.split(4, 1)
    reflected, direct_fraction = split_reflected(samples)
    outputs = outputs.unflatten(1, (COMPONENT_COUNT, -1))
    *logits, exponents, gains, emission_logit, slopes, light_exponents = outputs.split(OUTPUT_COUNTS, 2)
    ray_light, path_light = prediction.unflatten(1, (2, COMPONENT_COUNT, -1)).unbind(1)
    components = torch.stack([reflected * direct_fraction, reflected * (1 - direct_fraction)], 1)
    shared = torch.cat([emission[:, :3], own_unoccluded[:, :3], own_albedo[:, :3], own_geometry], 1)
    signals = torch.cat([components, path_light, torch.stack([shared] * COMPONENT_COUNT, 1)], 2)
    for level_logits, dilation in zip(logits, FILTER_DILATIONS):
        signals = filter_signals(signals, level_logits, dilation)
    mean_reflected, mean_light, mean_emission, *mean_colours, mean_geometry = signals.split([3, 4, 3, 3, 3, 4], 2)

    ratios = []
    for colour, mean_colour in zip([unoccluded[:, None, :3], albedo[:, None, :3]], mean_colours):
        mean_ratio = compute_log_ratio(colour.mean(2, True), mean_colour.mean(2, True))
        ratios += [compute_log_ratio(colour, mean_colour) - mean_ratio, mean_ratio]
    normal_detail, depth_detail = (geometry[:, None] - mean_geometry).split([3, 1], 2)
    geometry_detail = torch.cat([normal_detail, depth_detail * DEPTH_DETAIL_SCALE], 2).clamp(-1, 1)
    terms = [ratio * exponent for ratio, exponent in zip(ratios, exponents.split(1, 2))]
    terms.append((geometry_detail * slopes + compute_log_ratio(ray_light, mean_light) * light_exponents).sum(2, True))
    log_gain = sum(terms, gains * 0.25).clamp(-MAX_LOG_GAIN, MAX_LOG_GAIN)
    emission_weight = (emission_logit - 3).sigmoid() * (emission[:, None, 3:] > 0)
    mixed_emission = emission[:, None, :3].lerp(mean_emission, emission_weight)
    return (mean_reflected * log_gain.exp() + mixed_emission / COMPONENT_COUNT).sum(1)


class Network(nn.Module):
    """Predicts per pixel a cascade of filter kernels, and how the guides modulate the filtered radiance."""

    def __init__(self, channel_count: int = 48, dilations: tuple[int, ...] = (1, 2, 4, 2, 1, 1)) -> None:
        """The shader requires `channel_count` to be a multiple of 16."""
        super().__init__()
        self.first = nn.Conv2d(FEATURE_COUNT, channel_count, 1)
        self.hidden = nn.ModuleList(nn.Conv2d(channel_count, channel_count, 3, 1, d, d) for d in dilations)
        self.last = nn.Conv2d(channel_count, COMPONENT_COUNT * sum(OUTPUT_COUNTS), 1)
        nn.init.zeros_(self.last.weight)
        # At first, the light is proportional to its two predictions, and has the chromaticity of the albedo.
        biases = nn.init.zeros_(self.last.bias).detach().view(COMPONENT_COUNT, -1).split(OUTPUT_COUNTS, 1)
        biases[3][:, 2], biases[-1][:, :2] = 1, 0.5

    def forward(
        self, samples: Tensor, guides: Tensor, prediction: Tensor, path_count: Tensor, ray_count: Tensor
    ) -> Tensor:
        prediction = extend_to_all_paths(prediction, path_count)
        features = compute_features(samples, guides, prediction, path_count, ray_count)
        with torch.autocast('cuda', torch.bfloat16, enabled=features.is_cuda):
            activations = self.first(features.contiguous(memory_format=torch.channels_last)).float()
            for layer in self.hidden:
                activations = activations + layer(activations.relu())
            outputs = self.last(activations)
        return reconstruct_radiance(samples, guides, prediction, outputs.float().contiguous())

    def list_weights(self) -> list[Tensor]:
        """Per layer: the biases, and then the weights by tap, input channel and output channel. They are views."""
        layers = [self.first, *self.hidden, self.last]
        return [part.detach() for layer in layers for part in (layer.bias, layer.weight.permute(2, 3, 1, 0))]

    def write_weights(self, path: Path) -> None:
        values = torch.cat([part.flatten() for part in self.list_weights()])
        members = {
            'channelCount': self.first.out_channels,
            'dilations': [layer.dilation[0] for layer in self.hidden],
            'weights': base64.b64encode(values.half().cpu().numpy().tobytes()).decode(),
        }
        lines = [f'  "{name}": {json.dumps(value)}' for name, value in members.items()]
        path.write_text('{\n' + ',\n'.join(lines) + '\n}\n')


def read_network(path: Path) -> Network:
    model = json.loads(path.read_text())
    network = Network(model['channelCount'], model['dilations'])
    values = torch.frombuffer(bytearray(base64.b64decode(model['weights'])), dtype=torch.half)
    parts = network.list_weights()
    for part, part_values in zip(parts, values.split([part.numel() for part in parts])):
        part.copy_(part_values.view(part.shape))
    return network
