"""Chooses the records that are held out for validation."""

from __future__ import annotations

import hashlib
from collections import Counter

from paceline.fine_tune.samples import StoredRecord

DEFAULT_FRACTION = 0.1
MAX_DEFAULT_RECORDS = 500


def count_to_hold_out(records: int, fraction: float | None) -> int:
    """By default, data of fewer than ten records has none to spare."""
    if fraction is None:
        return min(int(records * DEFAULT_FRACTION), MAX_DEFAULT_RECORDS)
    return min(max(round(records * fraction), 1), records - 1)


def hold_out(
    records: list[StoredRecord], fraction: float | None, seed: int
) -> tuple[list[StoredRecord], list[StoredRecord]]:
    """Returns the records to train on and those to validate on, each in the order of the files.

    Records are drawn in the order of a seeded hash of their tokens. So equal records stay together, and neither the
    order of the files nor a library's random generator has any effect. Each class keeps a record to train on.
    """
    groups: dict[bytes, list[str | None]] = {}
    for record in records:
        groups.setdefault(record.digest, []).append(record.label)
    remaining = Counter(record.label for record in records)
    room = count_to_hold_out(len(records), fraction)
    chosen = set()
    for digest in sorted(groups, key=lambda digest: hashlib.sha256(b"%d " % seed + digest).digest()):
        if not room:
            break
        labels = Counter(groups[digest])
        if len(groups[digest]) <= room and all(count < remaining[label] for label, count in labels.items()):
            chosen.add(digest)
            remaining.subtract(labels)
            room -= len(groups[digest])
    train = [record for record in records if record.digest not in chosen]
    return train, [record for record in records if record.digest in chosen]
