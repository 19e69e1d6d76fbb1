"""Where the networks run."""

import cv2
import torch
from threadpoolctl import threadpool_limits

from foundry.core.errors import InputError
from foundry.core.options import Device


def choose_device(choice: Device) -> torch.device:
    if choice != "cpu" and torch.cuda.is_available():
        return torch.device("cuda")
    if choice == "cuda":
        raise InputError(
            "no_cuda", "This machine has no CUDA device that torch can use: choose the device auto or cpu."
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
