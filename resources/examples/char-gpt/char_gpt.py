"""A character-level GPT, with tied embeddings and an optimiser of its own, on the text files in PACELINE_DATA."""

import math
import os
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

VOCABULARY = 256  # Each byte is a token.


class Gpt(nn.Module):
    """A decoder-only transformer, which predicts the next byte at each position."""

    def __init__(self, width: int, layers: int, context: int) -> None:
        super().__init__()
        self.tokens = nn.Embedding(VOCABULARY, width)
        nn.init.normal_(self.tokens.weight, std=0.02)
        self.positions = nn.Parameter(0.02 * torch.randn(context, width))
        self.blocks = nn.ModuleList(
            nn.TransformerEncoderLayer(
                width,
                nhead=4,
                dim_feedforward=4 * width,
                dropout=0,
                activation="gelu",
                batch_first=True,
                norm_first=True,
            )
            for _ in range(layers)
        )
        self.norm = nn.LayerNorm(width)
        self.head = nn.Linear(width, VOCABULARY, bias=False)
        self.head.weight = self.tokens.weight

    def forward(self, text: Tensor) -> Tensor:
        x = self.tokens(text) + self.positions[: text.shape[1]]
        mask = nn.Transformer.generate_square_subsequent_mask(text.shape[1], text.device)
        for block in self.blocks:
            x = block(x, mask, is_causal=True)
        return self.head(self.norm(x))


class Workload:
    """run.yaml names this class as its workload_factory, and passes it its workload_config."""

    def __init__(self, config: dict[str, Any]) -> None:
        self.config = config

    def model(self) -> nn.Module:
        return Gpt(self.config["width"], self.config["layers"], self.config["context"])

    def dataset(self, split: str) -> Tensor:
        """Returns a tensor with one sequence in each row, which serves as a dataset of those rows."""
        files = [path for path in sorted(Path(os.environ["PACELINE_DATA"]).iterdir()) if not path.is_symlink()]
        text = b"".join(path.read_bytes() for path in files)
        tokens = torch.frombuffer(bytearray(text), dtype=torch.uint8).long()
        context = self.config["context"]
        sequences = tokens.unfold(0, context + 1, context)  # The extra token is the last position's target.
        is_validation = torch.arange(len(sequences)) % 10 == 0
        return sequences[is_validation] if split == "validation" else sequences[~is_validation]

    def loss(self, model: nn.Module, batch: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
        logits = model(batch[:, :-1])
        targets = batch[:, 1:]
        loss = functional.cross_entropy(logits.flatten(0, 1), targets.flatten())
        return loss, {"bits_per_character": loss / math.log(2)}

    def optimizer(self, model: nn.Module) -> torch.optim.Optimizer:
        """Applies weight decay to the matrices, but not to biases and normalisation weights."""
        matrices = [parameter for parameter in model.parameters() if parameter.dim() > 1]
        others = [parameter for parameter in model.parameters() if parameter.dim() <= 1]
        groups = [{"params": matrices, "weight_decay": 0.1}, {"params": others, "weight_decay": 0.0}]
        return torch.optim.AdamW(groups, lr=0.003, betas=(0.9, 0.95), fused=True)
