"""Writes the matting network as the file that the crate embeds, and a fixture of its output."""

import json
from pathlib import Path

import torch
from fixtures import FOLDER, write_levels
from matte_examples import Batch
from matte_network import MatteNetwork
from pictures import DEVICE, read_picture
from safetensors.torch import save_file

from export import FILE_VERSION, Numbered

TARGET = Path(__file__).parent / "matting.safetensors"
# As in src/model/matting.rs.
FEATURE_UNIT, TERM_UNIT = 1 / 4096, 1 / 2048
# A channel's largest weight becomes this integer.
LEVELS = 63


@torch.no_grad()
def write(network: MatteNetwork, sample: Batch) -> None:
    network.prepare()
    seen = network(sample.pictures, sample.selections, sample.doubts)[2]
    inputs = [network.half_input, network.full_input]
    outputs = [network.half_terms, network.full_terms]
    units = {index: tensor.abs().max().item() / 8192 for index, tensor in seen.items()}
    units |= dict.fromkeys(inputs, FEATURE_UNIT) | dict.fromkeys(outputs, TERM_UNIT)
    file = Numbered(network, inputs, units)
    tensors: dict[str, torch.Tensor] = {}
    for index, (kernel, bias) in list(network.kernels.items()):
        steps = kernel.abs().amax((1, 2, 3), keepdim=True) / LEVELS
        integers = (kernel / steps).round()
        means = seen[network.layers[index].wiring.source].mean((0, 2, 3))
        lost = (kernel - integers * steps) * means.view_as(network.layers[index].input_means)
        bias = bias + lost.sum((1, 2, 3))
        network.kernels[index] = integers * steps, bias
        tensors |= file.tensors(index, integers, steps.flatten(), (bias / units[index]).round())
    described = {
        "version": FILE_VERSION,
        "layers": file.layers(),
        "terms": [file.numbers[index] for index in outputs],
    }
    save_file(tensors, TARGET, {"cmmh": json.dumps(described, separators=(",", ":"))})

    # As in the test in src/matting/alpha.rs.
    picture = read_picture(FOLDER / "network-input.png")[None].to(DEVICE) / 255
    selection, doubt = torch.zeros(2, 1, 1, *picture.shape[2:], device=DEVICE)
    selection[..., 20:60, 30:70], doubt[..., 40:70, 10:50] = 1, 1
    write_levels("matting-output", network(picture, selection, doubt)[1][0, 0].clamp(0, 1))
