"""Fuzzes the relay's frame parser against a plain reading of the same bytes."""

import random

from paceline.relay import frames

KINDS = [frames.OPEN, frames.CREDIT, frames.DATA, frames.CLOSE, frames.PING, frames.END_OF_DATA]


def read_whole(data):
    """Returns the frames as (kind, stream, value or payload), and whether an invalid header follows them."""
    found = []
    while len(data) >= 9:
        kind, stream, value = data[0], int.from_bytes(data[1:5], "big"), int.from_bytes(data[5:9], "big")
        if kind not in KINDS or (kind == frames.DATA and not 0 < value <= 256 << 10):
            return found, True
        length = value if kind == frames.DATA else 0
        found.append((kind, stream, data[9 : 9 + length] if kind == frames.DATA else value))
        data = data[9 + length :]
    return found, False


def parse_in_pieces(data, rng):
    parser = frames.FrameParser()
    found = []
    try:
        while data:
            size = rng.choice([0, 1, 2, 8, 9, 10, 100, len(data)])
            for frame in parser.parse(data[:size]):
                found.append((*frame[:2], bytes(frame.payload) if frame.kind == frames.DATA else frame.value))
            data = data[size:]
    except frames.ProtocolError:
        return found, True
    return found, False


def byte_by_byte(result):
    """Splits each payload, since the parser may pass one on in any pieces."""
    found, is_invalid = result
    return [
        (*frame[:2], item) for frame in found for item in (frame[2] if frame[0] == frames.DATA else frame[2:])
    ], is_invalid


def test_valid_damaged_and_random_bytes_are_read_alike_however_they_are_split():
    outcomes = set()
    for seed in range(3000):
        rng = random.Random(seed)
        data = bytearray()
        for kind in rng.choices(KINDS, k=rng.randrange(12)):
            value = rng.randrange(1, 60) if kind == frames.DATA else rng.getrandbits(32)
            data += frames.HEADER.pack(kind, rng.getrandbits(32), value)
            data += rng.randbytes(value if kind == frames.DATA else 0)
        for _ in range(rng.choice([0, 0, 1, 5])):
            position = rng.randrange(len(data) + 1)
            data[position : position + rng.randrange(3)] = rng.randbytes(rng.randrange(3))
        expected = read_whole(bytes(data))
        assert byte_by_byte(parse_in_pieces(bytes(data), rng)) == byte_by_byte(expected), seed
        outcomes.add(expected[1])
    assert outcomes == {False, True}
