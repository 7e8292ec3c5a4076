"""Trains the denoiser on a CUDA device: python3 scripts/denoiser/train.py EXAMPLE_DIRECTORY [--seconds N] [--resume]"""

import argparse
import math
import time
from pathlib import Path

import torch
from torch import Tensor

from examples import BATCH, ExampleSet
from loss import DisplayLoss
from network import Network, read_network

WEIGHTS_PATH = Path(__file__).parents[2] / 'src/materials/mandelbox/display/denoiser/weights.json'
MUON_RATE = 0.012
ADAM_RATE = 0.004
STEPS_PER_UPDATE = 20
"""The learning rates are updated after this many steps."""
REPORT_SECONDS = 10


def orthogonalise_matrices(matrices: Tensor) -> Tensor:
    """The Newton-Schulz iteration of the Muon optimiser (Jordan et al. 2024)."""
    matrices = (matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-9)).bfloat16()
    for _ in range(5):
        gram = matrices @ matrices.mT
        matrices = 3.4445 * matrices + (-4.775 * gram + 2.0315 * gram @ gram) @ matrices
    return matrices.float()


class Trainer:
    """Updates the hidden layers' kernels with Muon, and the other parameters with Adam."""

    def __init__(self, network: Network, examples: ExampleSet) -> None:
        device = examples.snapshots.device
        self.network, self.examples = network, examples
        self.display_loss = DisplayLoss().to(device)
        self.kernels = [layer.weight for layer in network.hidden]
        self.momentum = torch.stack([torch.zeros_like(kernel).flatten(1) for kernel in self.kernels])
        self.muon_rate, self.adam_rate, self.mean_loss = (torch.zeros((), device=device) for _ in range(3))
        others = [value for value in network.parameters() if all(value is not kernel for kernel in self.kernels)]
        self.adam = torch.optim.Adam(others, self.adam_rate, (0.9, 0.98), capturable=device.type == 'cuda', fused=True)

    def set_progress(self, fraction: float) -> None:
        """Sets the learning rates: a short warm-up, and a linear decay."""
        factor = min(1, 0.05 + 100 * fraction, 0.01 + 1.4 * (1 - fraction))
        self.muon_rate.fill_(MUON_RATE * factor)
        self.adam_rate.fill_(ADAM_RATE * factor)

    @torch.compile
    def compute_loss(self, arguments: tuple[Tensor, ...], target: Tensor, uses_aces: Tensor) -> Tensor:
        return self.display_loss(self.network(*arguments), target, uses_aces)

    def run_step(self) -> None:
        self.network.zero_grad()
        arguments, target = self.examples.draw_batch()
        loss = self.compute_loss(arguments, target, torch.rand(len(BATCH), 1, 1, 1, device=target.device) < 0.5)
        loss.backward()
        with torch.no_grad():
            self.mean_loss.lerp_(loss, 0.01)
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1)
            self.adam.step()
            gradients = torch.stack([kernel.grad.flatten(1) for kernel in self.kernels])
            updates = orthogonalise_matrices(gradients.lerp(self.momentum.lerp_(gradients, 0.05), 0.95))
            for kernel, update in zip(self.kernels, updates):
                kernel.sub_((update.view_as(kernel) + 0.02 * kernel) * self.muon_rate)

    def capture_step(self) -> torch.cuda.CUDAGraph:
        """A step is hundreds of small kernels, which a graph launches at once. It needs this trainer to stay alive."""
        stream = torch.cuda.Stream()
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            for _ in range(3):
                self.run_step()
        torch.cuda.current_stream().wait_stream(stream)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            self.run_step()
        return graph


def run_training(trainer: Trainer, seconds: float) -> None:
    graph = trainer.capture_step()
    start_time, report_time, step_count = time.monotonic(), 0, 0
    while (elapsed := time.monotonic() - start_time) < seconds:
        trainer.set_progress(elapsed / seconds)
        for _ in range(STEPS_PER_UPDATE):
            graph.replay()
        step_count += STEPS_PER_UPDATE
        # Reading the loss waits for the steps.
        if not math.isfinite(mean_loss := trainer.mean_loss.item()):
            raise FloatingPointError(f'the loss is {mean_loss} after {step_count} steps')
        if elapsed >= report_time + REPORT_SECONDS:
            report_time += REPORT_SECONDS
            print(f'{elapsed:.0f} s, step {step_count}: loss {mean_loss:.3f}')


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('example_directory', type=Path)
    parser.add_argument('--seconds', type=float, default=60, help='the duration of training, after compilation')
    parser.add_argument('--resume', action='store_true', help='start from the weights in the source tree')
    options = parser.parse_args()
    if not torch.cuda.is_available():
        parser.error('PyTorch finds no CUDA device')
    examples = ExampleSet(sorted(options.example_directory.glob('*.bin')), 'cuda')
    if examples.count == 0:
        parser.error(f'{options.example_directory} has no usable .bin files')
    torch.backends.cudnn.benchmark = True
    network = (read_network(WEIGHTS_PATH) if options.resume else Network()).cuda()
    run_training(Trainer(network, examples), options.seconds)
    network.write_weights(WEIGHTS_PATH)
    print(WEIGHTS_PATH)


if __name__ == '__main__':
    main()
