"""Computes the cross-entropy of a causal model's trained tokens, without holding the logits of the whole batch.

With a large vocabulary, those would take more memory than the rest of the model. A hook therefore takes the output
layer's input at the trained positions, and the logits are computed from it a few tokens at a time. Some models scale or
cap their logits after that layer. They compute the logits of all trained positions themselves, and of no others.
"""

from __future__ import annotations

from typing import Any

import torch
import torch.utils.checkpoint

from paceline.rank.workload.randomness import preserve_random_state

TOKENS_AT_A_TIME = 256


def score(logits: Any, targets: Any) -> tuple[Any, Any]:
    """Returns the sum of the tokens' losses, and how many of them are predicted right."""
    logits = logits.float()
    hits = (logits.detach().argmax(-1) == targets).sum()
    return torch.nn.functional.cross_entropy(logits, targets, reduction="sum"), hits


class TokenLoss:
    """Each model has its own. The hook stays on the model, since torch.compile doesn't notice a hook that changes."""

    def __init__(self, base_model: Any) -> None:
        self.base_model = base_model
        self.layer = base_model.get_output_embeddings()
        self.has_plain_logits: bool | None = None  # The first batch finds that out, on the model's device.
        self.positions: Any = None  # It is set only while the model runs for the loss.
        self.hidden: Any = None
        if self.layer is not None:
            self.layer.register_forward_pre_hook(torch.compiler.disable(self.select_positions))

    def select_positions(self, _layer: Any, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
        if self.positions is None:
            return inputs
        self.hidden = inputs[0].flatten(0, 1).index_select(0, self.positions)
        passed_on = self.hidden[:1].detach() if self.has_plain_logits else self.hidden
        return (passed_on.unsqueeze(0), *inputs[1:])

    def returns_layer_output(self, input_ids: Any) -> bool:
        """Replaces the layer's output with a ramp, and looks whether the model's logits are that ramp."""
        if self.layer is None:
            return False
        ramps = []

        def replace(_layer: Any, _inputs: Any, output: Any) -> Any:
            ramps.append(torch.linspace(-100, 100, output.shape[-1]).to(output).expand_as(output))
            return ramps[0].clone()

        with self.layer.register_forward_hook(replace), torch.no_grad(), preserve_random_state():
            logits = self.base_model(input_ids=input_ids[:1, :2], use_cache=False).logits
        return len(ramps) == 1 and torch.equal(logits.float(), ramps[0].float())

    def compute(self, model: Any, input_ids: Any, positions: Any, targets: Any) -> tuple[Any, Any]:
        """Returns the mean loss and accuracy at the `positions` of the flattened batch. It is padded on the right."""
        if self.has_plain_logits is None:
            self.has_plain_logits = self.returns_layer_output(input_ids)
        self.positions = positions
        try:
            # No token attends to the padding, which comes after it. Without a mask, attention takes its fastest kernel.
            logits = model(input_ids=input_ids, use_cache=False).logits.flatten(0, 1)
            hidden = self.hidden
        finally:
            self.positions = None
            self.hidden = None
        if self.has_plain_logits:
            parts = zip(hidden.split(TOKENS_AT_A_TIME), targets.split(TOKENS_AT_A_TIME))
            losses, hits = zip(*(self.score_part(*part) for part in parts))
            return sum(losses) / len(targets), sum(hits) / len(targets)
        if hidden is None:  # The model uses the layer's weight without calling the layer.
            logits = logits.index_select(0, positions)
        loss, hits = score(logits, targets)
        return loss / len(targets), hits / len(targets)

    def score_hidden(self, hidden: Any, targets: Any) -> tuple[Any, Any]:
        return score(self.layer(hidden), targets)

    def score_part(self, hidden: Any, targets: Any) -> Any:
        """Does what score_hidden() does, but keeps no logits for the backward pass."""
        if not torch.is_grad_enabled():
            return self.score_hidden(hidden, targets)
        if any(parameter.requires_grad for parameter in self.layer.parameters()):
            return torch.utils.checkpoint.checkpoint(self.score_hidden, hidden, targets, use_reentrant=False)
        # Behind a frozen layer only the input's gradient is needed. Taking it now saves computing the logits twice.
        leaf = hidden.detach().requires_grad_()
        loss, hits = self.score_hidden(leaf, targets)
        [gradient] = torch.autograd.grad(loss, leaf)
        carrier = (hidden.float() * gradient).sum()  # It has the same gradient as the loss.
        return loss.detach() + (carrier - carrier.detach()), hits
