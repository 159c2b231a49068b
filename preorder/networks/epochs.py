"""Running PyTorch training so that it is reproducible, and resumes after a kill."""

import logging
import os
from collections.abc import Callable
from functools import partial

import numpy as np
import torch

from preorder.core.checkpoints import Arrays, Resume

log = logging.getLogger(__name__)


def start_torch(seed: int, threads: int, gpu: bool) -> torch.device:
    """Seed PyTorch, fix its thread count, and choose the GPU if it is wanted and there is one."""
    # oneDNN keeps code for each of 1,024 shapes of batch, which would take 700 MB.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16")
    torch.manual_seed(seed)
    set_threads(threads)
    return torch.device("cuda" if gpu and torch.cuda.is_available() else "cpu")


def set_threads(count: int) -> None:
    """For what the calling thread asks of PyTorch."""
    torch.get_num_threads()  # a thread's first call resets its number
    torch.set_num_threads(count)
    torch.set_flush_denormal(True)  # Adam's averages for rare words decay into slow denormals


def run_epochs(
    network: torch.nn.Module,
    optimizer: torch.optim.Optimizer,
    epochs: int,
    run_epoch: Callable[[int], float],
    resume: Resume,
) -> Arrays:
    """Call `run_epoch(0)` and so on, each returning its loss. Returns the trained parameters.

    An epoch must take its learning rate and its samples' order from its number alone.
    """
    seed = torch.initial_seed()

    def step(epoch: int) -> Arrays:
        torch.manual_seed(seed + epoch + 1)
        log.info("epoch %d of %d: loss %.4f", epoch + 1, epochs, run_epoch(epoch))
        moments = {
            f"optimizer-{index}-{name}": value
            for index, state in optimizer.state_dict()["state"].items()
            for name, value in state.items()
        }
        return trained(network) | _to_arrays(moments)

    for epoch in range(epochs):
        _restore(network, optimizer, resume(f"epoch-{epoch + 1}", partial(step, epoch)))
    return trained(network)


def trained(network: torch.nn.Module) -> Arrays:
    """Its parameters, less the frozen ones."""
    return _to_arrays({name: x for name, x in network.named_parameters() if x.requires_grad})


def set_trained(network: torch.nn.Module, arrays: Arrays) -> None:
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            parameter.detach().copy_(torch.tensor(arrays[name]))


def _to_arrays(tensors: dict[str, torch.Tensor]) -> Arrays:
    return {name: np.array(tensor.detach().cpu().numpy()) for name, tensor in tensors.items()}


def _restore(network: torch.nn.Module, optimizer: torch.optim.Optimizer, arrays: Arrays) -> None:
    set_trained(network, arrays)
    states: dict[int, dict[str, torch.Tensor]] = {}
    for key, array in arrays.items():
        if key.startswith("optimizer-"):
            _, index, name = key.split("-")
            states.setdefault(int(index), {})[name] = torch.tensor(array)
    optimizer.load_state_dict(optimizer.state_dict() | {"state": states})
