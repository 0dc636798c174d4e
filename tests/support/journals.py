"""Reads journals. It is written from docs/formats.md, and shares no code with the product."""

import json
import struct
import zlib
from collections import namedtuple

SPAN_KINDS = ["data", "forward", "backward", "optimizer", "wait", "transfer", "evaluation", "checkpoint", "bubble"]
TaggedSpan = namedtuple("TaggedSpan", "kind start seconds step micro_batch stage peer")
# The first byte of a frame's body says what the frame holds.
EVENT_FRAME = 1
POINTS_FRAME = 2
SPANS_FRAME = 3
TAGGED_SPANS_FRAME = 4


def frames(path, kind):
    """Yields the body of each whole frame of that kind, without its first byte."""
    data = path.read_bytes()
    assert b"PCLJ\1\0\0\0".startswith(data[:8])  # A new file is empty for a moment.
    offset = 8
    while offset + 8 <= len(data):
        length, checksum = struct.unpack_from("<II", data, offset)
        body = data[offset + 8 : offset + 8 + length]
        if len(body) < length:  # The last frame is still being written.
            return
        assert zlib.crc32(body) == checksum
        if body[0] == kind:
            yield body[1:]
        offset += 8 + length


def events(path, kind):
    return [event for event in map(json.loads, frames(path, EVENT_FRAME)) if event["type"] == kind]


def points(path, metric, rank=-1):
    """Returns a metric's points as (step, seconds, value). Rank -1 stands for the whole run."""
    head = struct.pack("<iH", rank, len(metric)) + metric.encode()
    bodies = (body[len(head) :] for body in frames(path, POINTS_FRAME) if body.startswith(head))
    return [point for body in bodies for point in struct.iter_unpack("<qdd", body)]


def spans(path):
    """Returns the spans as (kind, step, start, seconds)."""
    stored = (span for body in frames(path, SPANS_FRAME) for span in struct.iter_unpack("<dfIB", body))
    return [(SPAN_KINDS[kind], step, start, seconds) for start, seconds, step, kind in stored]


def tagged_spans(path):
    """Returns the spans of a model-parallel rank, which also have a micro-batch, a stage and a peer."""
    stored = (span for body in frames(path, TAGGED_SPANS_FRAME) for span in struct.iter_unpack("<dfIBHHh", body))
    return [TaggedSpan(SPAN_KINDS[kind], start, seconds, step, *tags) for start, seconds, step, kind, *tags in stored]
