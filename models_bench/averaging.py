"""Keeps the processes that train together at the same weights. See `models_bench.devices`."""

from collections.abc import Iterable

import torch
from accelerate import PartialState
from accelerate.utils import broadcast, gather_object, reduce
from torch import Tensor, nn

from models_bench.run_folder import CurvePoint


@torch.no_grad()
def take_from_first(tensors: Iterable[Tensor]) -> None:
    for tensor in tensors:
        tensor.copy_(broadcast(tensor.detach().to(PartialState().device).contiguous()))


def average_step(model: nn.Module, own: CurvePoint) -> CurvePoint:
    """Averages the gradients, and gives the step's mean figures. Buffers follow the first process's."""
    weights = list(model.parameters())
    reports = gather_object([(own, [weight.grad is not None for weight in weights])])
    points, touched = zip(*reports, strict=True)
    for weight, *has_gradient in zip(weights, *touched, strict=True):
        # One share of a batch may never reach a weight that another does.
        if any(has_gradient):
            gradient = torch.zeros_like(weight) if weight.grad is None else weight.grad
            total = reduce(gradient.to(PartialState().device), "sum")
            weight.grad = (total / len(points)).to(weight.device)
    take_from_first(model.buffers())
    measures = {
        name: [each.measures[name] for each in points if name in each.measures] for name in own.measures
    }
    means = {name: sum(values) / len(values) for name, values in measures.items()}
    return CurvePoint(own.step, sum(each.loss for each in points) / len(points), means)
