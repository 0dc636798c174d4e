"""Encodes what paceline.log_image() is given as a PNG file of a bounded size.

It needs only PyTorch, because a host may have neither NumPy nor Pillow.
"""

from __future__ import annotations

import importlib
import io
import struct
import zlib
from typing import Any

MAX_SIDE = 1024
MAX_PNG_BYTES = 1 << 20
SHRINK_FACTOR = 0.7  # It halves the number of pixels.
COLOR_TYPES = {1: 0, 3: 2, 4: 6}  # PNG's number for grey, RGB and RGBA, by the number of channels.
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def to_png(image: Any) -> tuple[bytes, bool]:
    """Returns the file, and whether the image had to be scaled down. Raises an exception if it is no image."""
    pixels = to_bytes_range(to_channels_first(image))
    full_side = max(pixels.shape[1:])
    side = min(full_side, MAX_SIDE)
    while len(png := encode_png(scaled(pixels, side / full_side))) > MAX_PNG_BYTES:
        side = int(side * SHRINK_FACTOR)
    return png, side < full_side


def to_channels_first(image: Any) -> Any:
    """Returns a tensor of channels, height and width. It stays on the image's device."""
    import torch

    if hasattr(image, "savefig"):
        image = render_figure(image)
    if hasattr(image, "getbands"):
        return read_pillow_image(image)
    is_tensor = isinstance(image, torch.Tensor)
    if is_tensor:
        pixels = image.detach()
    elif hasattr(image, "__array__"):
        pixels = torch.from_numpy(image.__array__().copy())  # The copy has no negative strides, which a flip makes.
    else:
        raise TypeError(f"{type(image).__name__} is no tensor, array, PIL image or Matplotlib figure")
    shape = tuple(pixels.shape)
    if pixels.ndim == 4 and len(pixels) == 1:
        pixels = pixels[0]
    if pixels.ndim == 2:
        pixels = pixels[None]
    elif pixels.ndim == 3 and pixels.shape[2] in COLOR_TYPES and not (is_tensor and len(pixels) in COLOR_TYPES):
        pixels = pixels.permute(2, 0, 1)  # Where both would fit, a tensor is CHW and an array HWC.
    if pixels.ndim != 3 or len(pixels) not in COLOR_TYPES or pixels.numel() == 0:
        raise ValueError(f"its shape is {shape}, but must be HW, CHW or HWC, with 1, 3 or 4 channels")
    return pixels


def render_figure(figure: Any) -> Any:
    """Matplotlib itself depends on Pillow."""
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=min(figure.dpi, MAX_SIDE / max(figure.get_size_inches())))
    return importlib.import_module("PIL.Image").open(file)


def read_pillow_image(image: Any) -> Any:
    import torch

    converted = image.convert("RGBA" if "A" in image.getbands() or "transparency" in image.info else "RGB")
    values = torch.frombuffer(bytearray(converted.tobytes()), dtype=torch.uint8)
    return values.reshape(converted.height, converted.width, -1).permute(2, 0, 1)


def to_bytes_range(pixels: Any) -> Any:
    """Returns floats from 0 to 255. Floats and booleans come as 0 to 1, and integers as 0 to 255."""
    import torch

    scale = 255 if pixels.is_floating_point() or pixels.dtype == torch.bool else 1
    return (pixels.float() * scale).nan_to_num().clamp(0, 255)


def scaled(pixels: Any, factor: float) -> Any:
    import torch

    if factor == 1:
        return pixels
    size = [max(1, round(side * factor)) for side in pixels.shape[1:]]
    return torch.nn.functional.interpolate(pixels[None], size=size, mode="area")[0]


def encode_png(pixels: Any) -> bytes:
    import torch

    channels, height, width = pixels.shape
    values = pixels.round().to("cpu", torch.uint8).permute(1, 2, 0).reshape(height, -1)
    # Each row starts with the number of its filter. Filter 1 stores a byte's difference from the pixel to its left.
    data = bytearray(height * (1 + width * channels))
    rows = torch.frombuffer(data, dtype=torch.uint8).reshape(height, -1)
    rows[:, 0] = 1
    rows[:, 1:] = values
    rows[:, 1 + channels :] -= values[:, :-channels]
    header = struct.pack(">IIBBBBB", width, height, 8, COLOR_TYPES[channels], 0, 0, 0)
    return PNG_SIGNATURE + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(data)) + chunk(b"IEND", b"")


def chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
