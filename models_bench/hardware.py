"""Which device a model runs on, and in what precision."""

import torch

from workspace.wording import counted


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_bfloat16(device: torch.device) -> bool:
    """Only in hardware: emulated, it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return torch.cpu._is_avx512_bf16_supported()


def describe(device: torch.device, *, bfloat16: bool) -> str:
    name = torch.cuda.get_device_name(device) if device.type == "cuda" else "CPU"
    threads = "" if device.type == "cuda" else f", {counted(torch.get_num_threads(), 'thread')}"
    return f"{name}{threads}, {'bfloat16' if bfloat16 else 'float32'}"
