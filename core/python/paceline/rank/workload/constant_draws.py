"""Takes the chance out of a forward pass in training mode, so that passes over different samples can be compared."""

from __future__ import annotations

from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

DROPOUT_ARGUMENTS = ("dropout", "dropout_p")
CONSTANT = 0.6  # It could be a uniform draw or a normal one.


class ConstantDraws(TorchDispatchMode):  # type: ignore[misc]
    """Within it, dropout keeps every value, and any other draw of PyTorch gives each element the same number.

    A permutation is the reversed order, so code that mixes a batch's samples still does.
    """

    def __torch_dispatch__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name = function.overloadpacket.__name__
        names = [argument.name for argument in function._schema.arguments]
        rates = {*DROPOUT_ARGUMENTS, "p"} if name == "native_dropout" else set(DROPOUT_ARGUMENTS)
        args = [0.0 if key in rates else value for key, value in zip(names, args)]
        kwargs = {key: 0.0 if key in rates else value for key, value in (kwargs or {}).items()}
        result = function(*args, **kwargs)
        is_draw = torch.Tag.nondeterministic_seeded in function.tags and rates.isdisjoint(names)
        if not (is_draw and isinstance(result, torch.Tensor)):
            return result
        if name == "randperm":
            return result.copy_(torch.arange(len(result)).flip(0))
        if name.startswith("bernoulli"):
            return result.fill_(1)
        return result.fill_(CONSTANT if result.is_floating_point() else dict(zip(names, args)).get("low", 0))
