"""Collects the classes of labelled texts, and numbers them."""

from __future__ import annotations

import re
import unicodedata

from paceline.common.failure import MAX_VALUE_LENGTH, Failure
from paceline.fine_tune.records import LabelledText

MAX_CLASSES = 10_000
INTEGER = re.compile(r"-?[0-9]{1,18}")


def plain_spelling(label: str) -> str:
    """It is the same for "Good" and "good.", and for "1" and "1.0"."""
    return re.sub(r"\.0*$", "", unicodedata.normalize("NFKC", label).casefold())


class Labels:
    def __init__(self) -> None:
        self.first_records: dict[str, LabelledText] = {}  # Of each label.
        self.first_number: LabelledText | None = None
        self.first_word: LabelledText | None = None
        self.count = 0

    def add(self, record: LabelledText) -> None:
        self.count += 1
        self.first_records.setdefault(record.label, record)
        if len(self.first_records) > MAX_CLASSES:
            text = "%1: with this label there are more than %2 classes. Check workload.fine_tune.label_column."
            raise Failure("bad_labels", text, record.place, MAX_CLASSES)
        if not record.is_label_text:
            self.first_number = self.first_number or record
        elif not INTEGER.fullmatch(record.label) and record.label not in ("true", "false"):
            self.first_word = self.first_word or record
        if self.first_number and self.first_word:
            text = "%1 has a number as its label, but %2 has a text. Use one kind of label in all records."
            raise Failure("bad_labels", text, self.first_number.place, self.first_word.place)

    def in_order(self, model_classes: list[str]) -> list[str]:
        """Returns the classes by their ids. They keep the order that the pretrained model or the file gives them."""
        labels = self.first_records.keys()
        first = next(iter(self.first_records.values()))
        if len(labels) < 2:
            text = "Every record has the label %1. Classification needs two classes; otherwise set task to causal_lm."
            raise Failure("bad_labels", text, first.label[:MAX_VALUE_LENGTH])
        if sorted(labels) == sorted(model_classes):
            return model_classes
        if labels <= set(first.class_names):
            return first.class_names
        return sorted(labels, key=lambda label: (int(label) if INTEGER.fullmatch(label) else 0, label))

    def warnings(self) -> list[Failure]:
        found = []
        spellings: dict[str, LabelledText] = {}
        for label, record in self.first_records.items():
            other = spellings.setdefault(plain_spelling(label), record)
            if other is not record:
                text = "The labels %1 (%2) and %3 (%4) count as two classes. If they are one, spell them alike."
                found.append(Failure("similar_labels", text, other.label, other.place, label, record.place))
                break
        if len(self.first_records) > max(10, self.count / 2):
            text = "%1 records have %2 different labels, too many to learn. Check workload.fine_tune.label_column."
            found.append(Failure("many_labels", text, self.count, len(self.first_records)))
        return found
