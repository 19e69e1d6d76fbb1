import pytest
import torch

from foundry.core.device import one_thread_a_task


@pytest.fixture(autouse=True)
def seeded():
    one_thread_a_task()
    torch.manual_seed(0)
