"""Defines layer lists as a run file has them, and builds the same models in plain PyTorch."""

import torch
from torch import nn

FLATTEN = {"type": "flatten"}
RELU = {"type": "relu"}
POOL = {"type": "max_pool", "kernel_size": 2}


def linear(size, **options):
    return {"type": "linear", "out_features": size, **options}


def conv(channels, **options):
    return {"type": "conv2d", "out_channels": channels, "kernel_size": 3, "padding": 1, **options}


def transformer_block(**options):
    return {"type": "transformer_block", "nhead": 4, "dim_feedforward": 128, "dropout": 0, **options}


SMALL = [FLATTEN, linear(32), RELU, linear(10)]
# GELU has no kink, at which a rounding difference would be amplified.
SMOOTH = [FLATTEN, linear(32), {"type": "gelu"}, linear(10)]
MLP = [FLATTEN, linear(256), RELU, linear(128), RELU, linear(10)]
CNN = [conv(16), RELU, POOL, conv(32), RELU, POOL, FLATTEN, linear(128), RELU, linear(10)]
# An image's 28 rows are its tokens.
TRANSFORMER = [
    linear(64),
    {"type": "positional_embedding"},
    transformer_block(),
    transformer_block(),
    FLATTEN,
    linear(10),
]


class PositionalEmbedding(nn.Embedding):
    def forward(self, x):
        return x + self.weight[: x.shape[1]]


class ResidualBlock(nn.Module):
    def __init__(self, channels, out_channels=None, stride=1):
        super().__init__()
        out = out_channels or channels
        self.conv1 = nn.Conv2d(channels, out, 3, stride, 1, bias=False)
        self.bn1 = nn.BatchNorm2d(out)
        self.conv2 = nn.Conv2d(out, out, 3, 1, 1, bias=False)
        self.bn2 = nn.BatchNorm2d(out)
        self.downsample = nn.Identity()
        if (out, stride) != (channels, 1):
            self.downsample = nn.Sequential(nn.Conv2d(channels, out, 1, stride, bias=False), nn.BatchNorm2d(out))

    def forward(self, x):
        return (self.bn2(self.conv2(self.bn1(self.conv1(x)).relu())) + self.downsample(x)).relu()


class CausalEncoderLayer(nn.TransformerEncoderLayer):
    def forward(self, x):
        return super().forward(x, nn.Transformer.generate_square_subsequent_mask(x.shape[1]), is_causal=True)


def module_for(kind, shape, is_causal=False, **options):
    """Returns the PyTorch module for one layer. `shape` is the shape of one sample of its input."""
    block = CausalEncoderLayer if is_causal else nn.TransformerEncoderLayer
    return {
        "linear": lambda: nn.Linear(shape[-1], **options),
        "conv2d": lambda: nn.Conv2d(shape[0], **options),
        "batch_norm": lambda: (nn.BatchNorm2d if len(shape) == 3 else nn.BatchNorm1d)(shape[0], **options),
        "layer_norm": lambda: nn.LayerNorm(**{"normalized_shape": shape[-1], **options}),
        "relu": nn.ReLU,
        "gelu": nn.GELU,
        "dropout": lambda: nn.Dropout(**options),
        "max_pool": lambda: nn.MaxPool2d(**options),
        "avg_pool": lambda: nn.AvgPool2d(**options),
        "flatten": nn.Flatten,
        "embedding": lambda: nn.Embedding(**options),
        "positional_embedding": lambda: PositionalEmbedding(*shape),
        "residual_block": lambda: ResidualBlock(shape[0], **options),
        "transformer_block": lambda: block(shape[-1], batch_first=True, **options),
    }[kind]()


def sequential(layers, example):
    """Builds a layer list as an nn.Sequential. The layers' input sizes are found by running the batch `example`."""
    model = nn.Sequential()
    for layer in layers:
        options = {key: value for key, value in layer.items() if key not in ("type", "repeat")}
        for _ in range(layer.get("repeat", 1)):
            model.append(module_for(layer["type"], example.shape[1:], **options))
            with torch.no_grad():
                example = model[-1].eval()(example)
    return model.train()
