"""Reads, checks, tokenises and splits all records, and says what the user should know about them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator

from paceline.common.contract import FineTuneConfig
from paceline.common.failure import MAX_NAMES_LENGTH, Failure
from paceline.fine_tune.encoding import EncodedRecord, Encoder
from paceline.fine_tune.files import DataFile, find_files, join_names
from paceline.fine_tune.hold_out import hold_out
from paceline.fine_tune.labels import Labels
from paceline.fine_tune.pretrained import Pretrained
from paceline.fine_tune.records import Chat, Completion, LabelledText, Record, count_characters, read_records
from paceline.fine_tune.samples import Samples, SampleStore, StoredRecord

RECORDS_PER_BATCH = 128
CHARACTERS_PER_BATCH = 1 << 19  # While it works, a tokeniser takes many times the memory of its text.
CUT_FRACTION_TO_WARN = 0.1


class Data:
    """A bad record raises a Failure. For a preview, only the first `limit` records are tokenised, and `on_record` gets
    each of those.
    """

    def __init__(
        self,
        config: FineTuneConfig,
        pretrained: Pretrained,
        limit: int | None = None,
        on_record: Callable[[EncodedRecord], None] = lambda record: None,
    ) -> None:
        self.config = config
        self.pretrained = pretrained
        self.limit = limit
        self.on_record = on_record
        self.encoder = Encoder(pretrained)
        self.store = SampleStore()
        self.labels = Labels()
        self.format = ""  # That of the first file.
        self.ignored_columns: dict[str, None] = {}
        self.first_record: Record | None = None
        self.record_count = 0
        self.encoded_count = 0
        self.counts: Counter[str] = Counter()  # Of the records with each finding.
        self.first_places: dict[str, str] = {}  # Of each finding.
        self.files = find_files(config["data_root"])
        train = self.load(self.files.train)
        validation = self.load(self.files.validation)
        self.is_whole = self.encoded_count == self.record_count
        if not train and self.is_whole:
            text = (
                "No record has a token to train on within its first %1 tokens. Raise workload.fine_tune.max_length, or "
                "shorten the prompts."
            )
            raise Failure("no_data", text, pretrained.max_length)
        self.classes = self.labels.in_order(pretrained.classes()) if self.labels.count else []
        trained = {record.digest for record in train}
        unseen = [record for record in validation if record.digest not in trained]
        self.repeated_count = len(validation) - len(unseen)
        self.is_held_out = not unseen
        if self.is_held_out:
            train, unseen = hold_out(train, config.get("validation_fraction"), config["seed"])
        self.train = Samples(self.store, train, self.classes)
        self.validation = Samples(self.store, unseen, self.classes, by_length=True)

    @property
    def is_chat(self) -> bool:
        return isinstance(self.first_record, Chat)

    def load(self, files: list[DataFile]) -> list[StoredRecord]:
        stored = []
        for file in files:
            for batch in self.read_batches(file):
                stored += [self.keep(record) for record in self.encoder.encode(batch)]
        return [record for record in stored if record]

    def read_batches(self, file: DataFile) -> Iterator[list[Record]]:
        batch = []
        characters = 0
        for format_name, record in read_records(file, self.config["settings"], self.ignored_columns):
            self.format = self.format or format_name
            self.check(record)
            self.record_count += 1
            if self.limit is None or self.record_count <= self.limit:
                batch.append(record)
                characters += count_characters(record)
            if len(batch) == RECORDS_PER_BATCH or characters > CHARACTERS_PER_BATCH:
                yield batch
                batch = []
                characters = 0
        if batch:
            yield batch

    def check(self, record: Record) -> None:
        is_labelled = isinstance(record, LabelledText)
        if self.first_record is None:
            self.first_record = record
            if is_labelled:
                self.pretrained.check_can_classify()
            else:
                self.pretrained.check_can_write()
        if is_labelled != isinstance(self.first_record, LabelledText):
            text = "Only one of %1 and %2 has a label. Give all files the same columns, or move one out of the folder."
            raise Failure("bad_record", text, self.first_record.place, record.place)
        if isinstance(record, LabelledText):
            self.labels.add(record)

    def keep(self, record: EncodedRecord) -> StoredRecord | None:
        self.on_record(record)
        self.encoded_count += 1
        stored = self.store.add(record)
        findings = {
            "left_out": stored is None,
            "cut": stored is not None and not all(tokens.is_kept.all() for tokens in record.sequences),
            "divided": len(record.sequences) > 1,
            "loses_content": record.loses_content,
        }
        for finding in filter(findings.__getitem__, findings):
            self.counts[finding] += 1
            self.first_places.setdefault(finding, record.place)
        return stored

    def notes(self) -> list[Failure]:
        return [
            *self.split_notes(),
            *self.length_notes(),
            *self.template_notes(),
            *self.class_notes(),
            *self.column_notes(),
        ]

    def column_notes(self) -> Iterator[Failure]:
        if self.ignored_columns:
            names = ", ".join(self.ignored_columns)[:MAX_NAMES_LENGTH]
            yield Failure(
                "data_note", "The records have the format %1, which doesn't use these columns: %2.", self.format, names
            )

    def class_notes(self) -> Iterator[Failure]:
        if self.classes:
            names = ", ".join(self.classes)[:MAX_NAMES_LENGTH]
            yield Failure("data_note", "The model learns to tell %1 classes apart: %2.", len(self.classes), names)
            yield from self.labels.warnings()

    def split_notes(self) -> Iterator[Failure]:
        counts = (self.record_count, len(self.train.records), len(self.validation.records))
        if self.is_whole and not self.is_held_out:
            text = "Of %1 records, %2 are trained on. The %3 in %4 are for validation."
            yield Failure("data_note", text, *counts, join_names(self.files.validation))
        elif self.is_whole and self.validation.records:
            yield Failure("data_note", "Of %1 records, %2 are trained on, and %3 are held out for validation.", *counts)
        elif self.is_whole:
            text = "Of %1 records, %2 are trained on. There are too few different ones to hold any out for validation."
            yield Failure("data_note", text, *counts[:2])
        if self.repeated_count:
            text = "%1 validation records are in the training data too, so they are left out of the validation."
            yield Failure("records_repeated", text, self.repeated_count)
        if self.files.test:
            yield Failure("data_note", "Test files are not read: %1.", join_names(self.files.test))

    def length_notes(self) -> Iterator[Failure]:
        max_length = self.pretrained.max_length
        cut = self.counts["cut"]
        if cut:
            code = "records_cut" if cut > CUT_FRACTION_TO_WARN * self.encoded_count else "data_note"
            text = "%1 of %2 records were cut short at %3 tokens, by max_length or the model. The first is %4."
            yield Failure(code, text, cut, self.encoded_count, max_length, self.first_places["cut"])
        elif self.is_whole and not self.counts["left_out"]:
            yield Failure("data_note", "No record was cut short: all fit into %1 tokens.", max_length)
        if left_out := self.counts["left_out"]:
            text = (
                "%1 of %2 records are left out, because they have nothing to train on in their first %3 tokens. The "
                "first is %4. Raise workload.fine_tune.max_length to keep them."
            )
            yield Failure(
                "records_left_out", text, left_out, self.encoded_count, max_length, self.first_places["left_out"]
            )

    def template_notes(self) -> Iterator[Failure]:
        if divided := self.counts["divided"]:
            text = (
                "The chat template writes an answer differently once another turn follows. So %1 of %2 records are "
                "each trained as several samples, in which every answer follows its own prompt."
            )
            yield Failure("data_note", text, divided, self.encoded_count)
        if lost := self.counts["loses_content"]:
            text = (
                "The chat template leaves out a part of an answer, such as its reasoning or a tool call, in %1 of %2 "
                "records. The first is %3. To train on that part, set workload.fine_tune.chat_template."
            )
            yield Failure("answers_changed", text, lost, self.encoded_count, self.first_places["loses_content"])
        is_raw = self.format == "prompt_completion" and isinstance(self.first_record, Completion)
        if is_raw and self.pretrained.tokenizer.chat_template:
            text = (
                "Each prompt and its completion are joined as they are, without the model's chat template. To train "
                "them as a chat, name the columns instruction and output."
            )
            yield Failure("data_note", text)
