"""A reader for journals, written from docs/formats.md."""

import json
import struct
import zlib
from collections import namedtuple

SPAN_KINDS = ["data", "forward", "backward", "optimizer", "wait", "transfer", "evaluation", "checkpoint", "bubble"]
Tagged = namedtuple("Tagged", "kind start seconds step micro stage peer")


def frames(path, kind):
    data = path.read_bytes()
    assert b"PCLJ\1\0\0\0".startswith(data[:8])  # A new file is empty for a moment.
    offset = 8
    while offset + 8 <= len(data):
        length, checksum = struct.unpack_from("<II", data, offset)
        body = data[offset + 8 : offset + 8 + length]
        if len(body) < length:  # It is being written.
            return
        assert zlib.crc32(body) == checksum
        if body[0] == kind:
            yield body[1:]
        offset += 8 + length


def events(path, kind):
    return [event for event in map(json.loads, frames(path, 1)) if event["type"] == kind]


def points(path, metric, rank=-1):
    """(step, seconds, value)"""
    head = struct.pack("<iH", rank, len(metric)) + metric.encode()
    bodies = (body[len(head) :] for body in frames(path, 2) if body.startswith(head))
    return [point for body in bodies for point in struct.iter_unpack("<qdd", body)]


def spans(path):
    """(kind, step, start, seconds)"""
    stored = (span for body in frames(path, 3) for span in struct.iter_unpack("<dfIB", body))
    return [(SPAN_KINDS[kind], step, start, seconds) for start, seconds, step, kind in stored]


def tagged_spans(path):
    stored = (span for body in frames(path, 4) for span in struct.iter_unpack("<dfIBHHh", body))
    return [Tagged(SPAN_KINDS[span[3]], *span[:3], *span[4:]) for span in stored]
