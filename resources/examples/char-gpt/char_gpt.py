"""A character-level GPT, with tied embeddings and an optimiser of its own, on the text files in PACELINE_DATA."""

import math
import os
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


class Gpt(nn.Module):
    def __init__(self, width: int, layers: int, context: int) -> None:
        super().__init__()
        self.tokens = nn.Embedding(256, width)
        nn.init.normal_(self.tokens.weight, std=0.02)
        self.positions = nn.Parameter(0.02 * torch.randn(context, width))
        self.blocks = nn.ModuleList(
            nn.TransformerEncoderLayer(width, 4, 4 * width, 0, "gelu", batch_first=True, norm_first=True)
            for _ in range(layers)
        )
        self.norm = nn.LayerNorm(width)
        self.head = nn.Linear(width, 256, bias=False)
        self.head.weight = self.tokens.weight

    def forward(self, text: Tensor) -> Tensor:
        x = self.tokens(text) + self.positions[: text.shape[1]]
        mask = nn.Transformer.generate_square_subsequent_mask(text.shape[1], text.device)
        for block in self.blocks:
            x = block(x, mask, is_causal=True)
        return self.head(self.norm(x))


class Workload:
    def __init__(self, config: dict[str, Any]) -> None:
        self.config = config

    def model(self) -> nn.Module:
        return Gpt(self.config["width"], self.config["layers"], self.config["context"])

    def dataset(self, split: str) -> Tensor:
        """A tensor is a dataset of its rows."""
        text = b"".join(
            path.read_bytes() for path in sorted(Path(os.environ["PACELINE_DATA"]).iterdir()) if not path.is_symlink()
        )
        context = self.config["context"]
        windows = torch.frombuffer(bytearray(text), dtype=torch.uint8).long().unfold(0, context + 1, context)
        return windows[(torch.arange(len(windows)) % 10 == 0) == (split == "validation")]

    def loss(self, model: nn.Module, batch: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
        loss = functional.cross_entropy(model(batch[:, :-1]).flatten(0, 1), batch[:, 1:].flatten())
        return loss, {"bits_per_character": loss / math.log(2)}

    def optimizer(self, model: nn.Module) -> torch.optim.Optimizer:
        matrices = [parameter for parameter in model.parameters() if parameter.dim() > 1]
        others = [parameter for parameter in model.parameters() if parameter.dim() <= 1]
        groups = [{"params": matrices, "weight_decay": 0.1}, {"params": others, "weight_decay": 0.0}]
        return torch.optim.AdamW(groups, lr=0.003, betas=(0.9, 0.95), fused=True)
