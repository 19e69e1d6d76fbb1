"""Where the networks run."""

import logging
import sys
from functools import cache

import cv2
from threadpoolctl import threadpool_limits

from foundry.core.errors import HandfontError, InputError
from foundry.core.options import Device

try:
    import torch
except (ImportError, OSError) as error:
    cure = "install the Visual C++ Redistributable" if sys.platform == "win32" else "install handfont again"
    raise HandfontError("no_torch", f"torch cannot be loaded ({error}); {cure}.") from error

log = logging.getLogger(__name__)


@cache
def cuda_fault() -> str | None:
    """Why the GPU cannot be used, if so. `is_available` is true even for a card too old for torch."""
    if not torch.cuda.is_available():
        return "torch sees none"
    try:
        ones = torch.ones(1, 1, 4, 4, device="cuda")
        torch.nn.functional.conv2d(ones @ ones, ones).item()
    except RuntimeError as error:
        fault = str(error).partition("\n")[0]
        log.warning("The GPU cannot be used (%s), so the device auto means the CPU.", fault)
        return fault
    return None


def choose_device(choice: Device) -> torch.device:
    if choice != "cpu" and not cuda_fault():
        return torch.device("cuda")
    if choice == "cuda":
        cure = "choose the device auto or cpu"
        raise InputError(
            "no_cuda", f"This machine has no CUDA device that torch can use ({cuda_fault()}): {cure}."
        )
    return torch.device("cpu")


def one_thread_a_task() -> None:
    """Stops the numeric libraries from starting threads: `parallel` shares out the cores instead.

    On our small arrays their threads gain little, and on a busy machine they spin while they wait for each
    other, which can make a build ten times slower. It also keeps results the same on any number of cores.
    """
    threadpool_limits(1, "blas")
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
