"""Keeps the tokenised data in flat arrays, at five bytes a token, and serves it as the datasets of the two splits."""

from __future__ import annotations

import hashlib
from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from paceline.fine_tune.encoding import EncodedRecord

IGNORED = -100  # The label of a token that the loss doesn't count, as in transformers.


class StoredRecord(NamedTuple):
    samples: range  # Its indices in the store.
    digest: bytes  # It is equal for records that the model can't tell apart.
    title: str
    label: str | None


class SampleStore:
    def __init__(self) -> None:
        self.ids = array("i")
        self.is_trained = bytearray()
        self.bounds = array("q", [0])  # Sample n has the tokens from bounds[n] to bounds[n + 1].

    def add(self, record: EncodedRecord) -> StoredRecord | None:
        """Returns None if nothing of the record is left to train on."""
        first = len(self.bounds) - 1
        digest = hashlib.blake2b(digest_size=16)
        for tokens in record.sequences:
            ids = tokens.ids[tokens.is_kept]
            is_trained = tokens.is_trained[tokens.is_kept]
            # Tokens after the last trained one change no loss.
            count = len(ids) if record.label is not None else len(np.trim_zeros(is_trained, "b"))
            if count:
                self.ids.frombytes(ids[:count].tobytes())
                self.is_trained += is_trained[:count].tobytes()
                self.bounds.append(len(self.ids))
                digest.update(ids[:count].astype("<i4").tobytes())
        samples = range(first, len(self.bounds) - 1)
        return StoredRecord(samples, digest.digest(), record.title, record.label) if samples else None

    def length(self, sample: int) -> int:
        return self.bounds[sample + 1] - self.bounds[sample]

    def read(self, sample: int) -> tuple[Any, Any]:
        """Returns the sample's ids, and which of them are trained."""
        tokens = slice(self.bounds[sample], self.bounds[sample + 1])
        return np.array(self.ids[tokens], np.int64), np.frombuffer(self.is_trained[tokens], bool)


class Samples:
    """A map-style dataset. A sample has `input_ids`, and `labels` as the models of transformers take them."""

    def __init__(
        self, store: SampleStore, records: list[StoredRecord], classes: Sequence[str], by_length: bool = False
    ) -> None:
        self.store = store
        self.records = records
        self.class_ids = {name: index for index, name in enumerate(classes)}
        self.entries = [(sample, record.label) for record in records for sample in record.samples]
        if by_length:  # The engine keeps the order for evaluate_split(), but these metrics don't depend on it.
            self.entries.sort(key=lambda entry: -store.length(entry[0]))

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, index: int) -> dict[str, Any]:
        sample, label = self.entries[index]
        ids, is_trained = self.store.read(sample)
        labels = np.where(is_trained, ids, IGNORED) if label is None else self.class_ids[label]
        return {"input_ids": ids, "labels": labels}

    def lengths(self) -> list[int]:
        return [self.store.length(sample) for sample, _ in self.entries]
