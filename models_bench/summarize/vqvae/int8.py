"""A frozen encoder's linear layers in 8-bit integers, for a CPU without bfloat16.

Each token has a scale of its own, so an utterance's vector does not depend on the others in its pass.
"""

import platform

import torch
from torch import Tensor, nn

# Seven bits, so that AVX2's sums of two products cannot overflow.
LARGEST_WEIGHT = 63
LARGEST_INPUT = 127
ZERO = 128
# No bias, scale 1, zero point 0, float32, and no activation after it.
PLAIN_OUTPUT: tuple[object, ...] = (None, 1.0, 0, torch.float32, "none", [], "")


def has_int8(device: torch.device) -> bool:
    on_x86 = device.type == "cpu" and platform.machine().lower() in {"x86_64", "amd64"}
    return on_x86 and hasattr(torch.ops.onednn, "qlinear_pointwise")


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach()
        self.scales = _scales(weight, LARGEST_WEIGHT)[:, 0]
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        rounded = (weight / self.scales[:, None]).round().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(rounded, None)
        self.bias = torch.zeros(len(weight)) if linear.bias is None else linear.bias.detach()

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2)
        scales = _scales(rows, LARGEST_INPUT)
        # The cast rounds down, so the half makes it round to the nearest.
        rounded = torch.addcdiv(torch.tensor(ZERO + 0.5), rows, scales).to(torch.uint8)
        weights = (self.packed, self.scales, self.zeros)
        products = torch.ops.onednn.qlinear_pointwise(rounded, 1.0, ZERO, *weights, *PLAIN_OUTPUT)
        return torch.addcmul(self.bias, products, scales, out=products).view(*inputs.shape[:-1], -1)


def _scales(rows: Tensor, largest: int) -> Tensor:
    reach = torch.maximum(rows.amax(dim=1, keepdim=True), -rows.amin(dim=1, keepdim=True))
    return reach.clamp_min(1e-12) / largest


def to_int8(network: nn.Module) -> None:
    for name, part in network.named_children():
        if isinstance(part, nn.Linear):
            setattr(network, name, Int8Linear(part))
        else:
            to_int8(part)
