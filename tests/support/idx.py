"""IDX files, read and written with NumPy."""

import gzip
from functools import cache
from pathlib import Path

import numpy as np

FASHION = Path("/usr/share/datasets/fashion-mnist")
TYPES = {0x08: ">u1", 0x09: ">i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}


def read(path):
    data = path.read_bytes()
    data = gzip.decompress(data) if path.suffix == ".gz" else data
    shape = np.frombuffer(data, ">u4", data[3], 4)
    values = np.frombuffer(data, TYPES[data[2]], offset=4 + 4 * data[3]).reshape(shape)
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
    return tuple(read(next(Path(folder).glob(f"{split}-{role}-*"))) for role in ("images", "labels"))


def fashion_part(folder, train, validation):
    """The first samples of the real data; the training files gzipped, the others not."""
    for split, count, suffix in (("train", train, ".gz"), ("t10k", validation, "")):
        if count:
            write_split(folder, split, *(part[:count] for part in read_split(FASHION, split)), suffix)
    return folder
