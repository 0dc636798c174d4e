"""Reads and writes IDX files, the format of MNIST, with NumPy."""

import gzip
from functools import cache
from pathlib import Path

import numpy as np

FASHION = Path("/usr/share/datasets/fashion-mnist")
TYPES = {0x08: ">u1", 0x09: ">i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}


def read(path):
    data = path.read_bytes()
    if path.suffix == ".gz":
        data = gzip.decompress(data)
    type_code = data[2]
    dimensions = data[3]
    shape = np.frombuffer(data, ">u4", count=dimensions, offset=4)
    values = np.frombuffer(data, TYPES[type_code], offset=4 + 4 * dimensions).reshape(shape)
    return values.astype(values.dtype.newbyteorder("="))


def write(path, values):
    code = next(code for code, name in TYPES.items() if np.dtype(name).newbyteorder("=") == values.dtype)
    data = bytes([0, 0, code, values.ndim]) + np.array(values.shape, ">u4").tobytes()
    data += values.astype(TYPES[code]).tobytes()
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)


def write_split(folder, split, inputs, labels, suffix=""):
    folder.mkdir(parents=True, exist_ok=True)
    write(folder / f"{split}-images-idx{inputs.ndim}-ubyte{suffix}", inputs)
    write(folder / f"{split}-labels-idx{labels.ndim}-ubyte{suffix}", labels)
    return folder


@cache
def read_split(folder, split):
    """Returns the images and the labels."""
    return tuple(read(next(Path(folder).glob(f"{split}-{role}-*"))) for role in ("images", "labels"))


def fashion_part(folder, train, validation):
    """Writes the first samples of Fashion-MNIST into `folder`. Only the training files are gzipped."""
    for split, count, suffix in (("train", train, ".gz"), ("t10k", validation, "")):
        if count:
            write_split(folder, split, *(part[:count] for part in read_split(FASHION, split)), suffix)
    return folder
