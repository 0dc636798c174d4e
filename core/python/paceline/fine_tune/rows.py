"""Reads a data file as rows of named values, each with its place in the file.

`datasets` streams every file, so nothing is cached. For JSON and CSV it supplies the lines, and the standard library
parses them. Its own loaders for those formats know no line numbers, and they infer a type for each column, which turns
"007" into 7, "NA" into nothing, "2024-01-01" into a time, and a key that a message lacks into a null.
"""

from __future__ import annotations

import contextlib
import csv
import itertools
import json
import re
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import datasets

from paceline.common.failure import Failure, summarize_error
from paceline.fine_tune.files import DataFile

MAX_RECORD_MIB = 16
MAX_DOCUMENT_MIB = 1024  # A JSON array is read as a whole.
MAX_DEPTH = 64
ROWS_PER_READ = 256
DELIMITERS = ",;\t|"
WHITESPACE = re.compile(r"\s*")


class Row(NamedTuple):
    place: str  # Such as chats.jsonl:12.
    values: dict[str, Any]  # By column_key().
    class_names: Mapping[str, list[str]] = {}  # What the numbers in a Parquet file's ClassLabel columns stand for.


def column_key(name: str) -> str:
    return name.strip().lower()


def read_rows(file: DataFile) -> Iterator[Row]:
    if file.suffix == ".parquet":
        return read_parquet(file)
    return read_table(file) if file.suffix in (".csv", ".tsv") else read_json(file)


@contextlib.contextmanager
def open_stream(file: DataFile, reader: Any, **options: Any) -> Iterator[Any]:
    """Gives the IterableDataset that `reader` makes of the file. What reading it raises becomes a Failure."""
    with tempfile.TemporaryDirectory() as folder:
        # `datasets` takes a path for a pattern or a chain of URLs, so it gets a link with a harmless name.
        link = Path(folder, "records" + file.suffix)
        link.symlink_to(file.path.absolute())
        try:
            file.path.open("rb").close()
            yield reader(str(link), cache_dir=folder, **options)
        except (OSError, EOFError, ValueError) as error:
            text = "%1 can't be read: %2. Check that the file is whole, and of the kind that its name says."
            raise Failure("bad_data", text, file.name, summarize_error(str(error))) from error


def read_lines(file: DataFile) -> Iterator[str]:
    """Yields each line with a final \\n, however the file ends its lines."""
    # Latin-1 passes every byte on, so that the line which isn't UTF-8 can be named.
    with open_stream(file, datasets.IterableDataset.from_text, encoding="latin-1", chunksize=1 << 20) as stream:
        lines = itertools.chain.from_iterable(batch["text"] for batch in stream.iter(ROWS_PER_READ))
        for number, line in enumerate(lines, 1):
            try:
                decoded = line.encode("latin-1").decode()
            except UnicodeDecodeError:
                decoded = "\0"
            if "\0" in decoded:  # UTF-16 has these even where it has no byte order mark.
                text = "%1 is not UTF-8 text, or has a NUL byte. Save the file as UTF-8; in Excel, that is CSV UTF-8."
                raise Failure("bad_record", text, f"{file.name}:{number}")
            yield decoded.lstrip("\ufeff") + "\n"


def check_size(place: str, characters: int) -> None:
    if characters > MAX_RECORD_MIB << 20:
        raise Failure("bad_record", "%1 is longer than %2 MiB. Divide it into several records.", place, MAX_RECORD_MIB)


def too_deep(place: str) -> Failure:
    return Failure("bad_record", "%1 is nested more than %2 levels deep. Flatten it.", place, MAX_DEPTH)


def check_depth(place: str, value: Any) -> None:
    level = [value]
    for _ in range(MAX_DEPTH):
        children = (item.values() if isinstance(item, dict) else item for item in level)
        level = [child for child in itertools.chain.from_iterable(children) if isinstance(child, (dict, list))]
        if not level:
            return
    raise too_deep(place)


# JSON


def bad_json(place: str, error: ValueError) -> Failure:
    cause = f"{error.msg}: column {error.colno}" if isinstance(error, json.JSONDecodeError) else str(error)
    return Failure("bad_record", "%1 is not valid JSON (%2). Correct or remove that record.", place, cause)


def json_row(place: str, value: Any, characters: int) -> Row:
    if not isinstance(value, dict):
        raise Failure("bad_record", '%1 is not a JSON object. Write each record as one, such as {"text": "Hi"}.', place)
    check_size(place, characters)
    check_depth(place, value)
    # Of two keys that differ only in case, the one in lower case counts.
    values = {column_key(name): item for name, item in value.items()}
    values.update((name, item) for name, item in value.items() if name in values)
    return Row(place, values)


def read_json(file: DataFile) -> Iterator[Row]:
    """The first line shows whether each line is a record, since people use .json and .jsonl for either kind."""
    lines = itertools.dropwhile(lambda numbered: numbered[1].isspace(), enumerate(read_lines(file), 1))
    first_number, first = next(lines, (1, ""))
    opening = first.strip()
    if opening.startswith("[") or opening == "{" or (file.suffix == ".json" and not opening.endswith("}")):
        document = join_lines(file, itertools.chain(["\n" * (first_number - 1), first], (line for _, line in lines)))
        yield from read_json_document(file, document)
        return
    for number, line in itertools.chain([(first_number, first)], lines):
        if not line.strip():
            continue
        place = f"{file.name}:{number}"
        try:
            value = json.loads(line.rstrip())
        except ValueError as error:
            raise bad_json(place, error) from error
        except RecursionError:
            raise too_deep(place) from None
        yield json_row(place, value, len(line))


def join_lines(file: DataFile, lines: Iterator[str]) -> str:
    kept = []
    size = 0
    for line in lines:
        kept.append(line)
        size += len(line)
        if size > MAX_DOCUMENT_MIB << 20:
            text = "%1 is one JSON value of more than %2 MiB. Save it as JSONL, with a record on each line."
            raise Failure("bad_data", text, file.name, MAX_DOCUMENT_MIB)
    return "".join(kept)


def read_json_document(file: DataFile, document: str) -> Iterator[Row]:
    """Yields the items of an array, or objects that follow each other. Each is decoded alone, to learn its line."""

    def skip_space(position: int) -> int:
        space = WHITESPACE.match(document, position)
        return space.end() if space else position

    decoder = json.JSONDecoder()
    start = skip_space(0)
    is_in_array = False
    line = 1
    counted = 0
    try:
        while start < len(document) or is_in_array:
            if document.startswith("]" if is_in_array else "[", start):
                is_in_array = not is_in_array
                start = skip_space(start + 1)
                continue
            line += document.count("\n", counted, start)
            counted = start
            value, end = decoder.raw_decode(document, start)
            yield json_row(f"{file.name}:{line}", value, end - start)
            start = skip_space(end)
            if is_in_array and document.startswith(",", start):
                start = skip_space(start + 1)
            elif is_in_array and not document.startswith("]", start):
                raise json.JSONDecodeError("Expecting ',' or ']'", document, end)
    except ValueError as error:
        raise bad_json(f"{file.name}:{getattr(error, 'lineno', line)}", error) from error
    except RecursionError:
        raise too_deep(f"{file.name}:{line}") from None


# CSV


def read_table(file: DataFile) -> Iterator[Row]:
    """The delimiter is the one that the header has most of. Every cell stays the text that it is."""
    lines = itertools.dropwhile(lambda numbered: numbered[1].isspace(), enumerate(read_lines(file), 1))
    first_number, first = next(lines, (1, ""))
    if first.lower().startswith("sep="):  # Excel's hint, which says no more than the header does.
        first_number, first = next(lines, (1, ""))
    delimiter = max("\t" + DELIMITERS if file.suffix == ".tsv" else DELIMITERS, key=re.sub('"[^"]*"', "", first).count)
    csv.field_size_limit(MAX_RECORD_MIB << 20)
    all_lines = itertools.chain([first], (line for _, line in lines))
    reader = csv.reader(all_lines, delimiter=delimiter, skipinitialspace=delimiter + " " in first, strict=True)
    header: list[str] = []
    while True:
        place = f"{file.name}:{first_number + reader.line_num}"
        try:
            cells = next(reader, None)
        except csv.Error as error:
            text = "%1 is not valid CSV (%2). Put the whole cell in quotes, and double each quote inside it."
            raise Failure("bad_record", text, place, error) from error
        if cells is None:
            return
        if not any(cell.strip() for cell in cells):
            continue
        if not header:
            header = read_header(place, cells)
            continue
        if any(header[len(cells) :]) or any(cell.strip() for cell in cells[len(header) :]):
            text = (
                "%1 has %2 cells, but the header has %3. The first line must name the columns, and a cell that holds "
                "the delimiter or a line break must be in quotes."
            )
            raise Failure("bad_record", text, place, len(cells), len(header))
        if [column_key(cell) for cell in cells] != header:  # Files that were joined repeat their header.
            yield Row(place, {name: cell for name, cell in zip(header, cells) if name})


def read_header(place: str, cells: list[str]) -> list[str]:
    header = [column_key(cell) for cell in cells]
    seen = set()
    for name in filter(None, header):
        if name in seen:
            raise Failure("bad_record", "%1 has two columns named %2. Rename one of them.", place, name)
        seen.add(name)
    return header


# Parquet


def without_nulls(value: Any) -> Any:
    """Parquet gives every object of a column the keys of all, with a null for each that it didn't have."""
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value


def read_parquet(file: DataFile) -> Iterator[Row]:
    with open_stream(file, datasets.IterableDataset.from_parquet, batch_size=ROWS_PER_READ) as stream:
        class_names = {
            column_key(name): feature.names
            for name, feature in stream.features.items()
            if isinstance(feature, datasets.ClassLabel)
        }
        for number, row in enumerate(stream.decode(False), 1):
            values = {column_key(name): without_nulls(value) for name, value in row.items()}
            yield Row(f"{file.name}, row {number}", values, class_names)
