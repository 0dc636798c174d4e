"""Shows the records as the model would see them. It needs neither PyTorch nor the model's weights.

`python -m paceline.fine_tune.preview` reads a FineTuneConfig as JSON, and prints one line of JSON: {"preview": ...}
with a RecordsPreview, or {"error": ...} with a Message.
"""

from __future__ import annotations

import contextlib
import itertools
import json
import sys
import traceback
from typing import Any

from paceline.common.contract import FineTuneConfig, PreviewRecord, PreviewSpan, RecordsPreview
from paceline.common.failure import Failure, summarize_error
from paceline.fine_tune.data import Data
from paceline.fine_tune.encoding import EncodedRecord, Tokens
from paceline.fine_tune.pretrained import Pretrained

SHOWN_RECORDS = 50
MEASURED_RECORDS = 5000
MAX_SPAN_CHARACTERS = 20_000
CONTEXT_TOKENS = 4


def decode_span(tokenizer: Any, ids: list[int], start: int, end: int) -> str:
    """Decodes the tokens behind a few earlier ones, since a tokeniser may drop the space at the start of a text."""
    first = max(start - CONTEXT_TOKENS, 0)
    before, both, alone = (
        str(tokenizer.decode(part, clean_up_tokenization_spaces=False)) if part else ""
        for part in (ids[first:start], ids[first:end], ids[start:end])
    )
    text = both[len(before) :] if both.startswith(before) else alone
    return text if len(text) <= MAX_SPAN_CHARACTERS else text[:MAX_SPAN_CHARACTERS] + "…"


def make_spans(tokenizer: Any, tokens: Tokens) -> list[PreviewSpan]:
    ids = tokens.ids.tolist()
    marks = zip((tokens.is_trained & tokens.is_kept).tolist(), tokens.is_kept.tolist())
    spans = []
    start = 0
    for (is_trained, is_kept), run in itertools.groupby(marks):
        end = start + len(list(run))
        text = decode_span(tokenizer, ids, start, end)
        spans.append(PreviewSpan(text=text, is_trained=is_trained, is_cut_off=not is_kept))
        start = end
    return spans


def make_preview(config: FineTuneConfig) -> RecordsPreview:
    pretrained = Pretrained(config)
    shown: list[PreviewRecord] = []
    lengths = []

    def add(record: EncodedRecord) -> None:
        lengths.append(max(len(tokens.ids) for tokens in record.sequences))
        for tokens in record.sequences[: SHOWN_RECORDS - len(shown)]:
            shown.append(
                PreviewRecord(
                    place=record.place,
                    spans=make_spans(pretrained.tokenizer, tokens),
                    label=record.label or "",
                    tokens=len(tokens.ids),
                    trained_tokens=int((tokens.is_trained & tokens.is_kept).sum()),
                )
            )

    data = Data(config, pretrained, MEASURED_RECORDS, add)
    return RecordsPreview(
        format=data.format,
        records=shown,
        record_count=data.record_count,
        lengths=lengths,
        max_length=pretrained.max_length,
        labels=data.classes,
        notes=[note.message for note in data.notes()],
    )


def main() -> None:
    answer: dict[str, Any]
    try:
        with contextlib.redirect_stdout(sys.stderr):  # A model's own code may print.
            answer = {"preview": make_preview(json.load(sys.stdin.buffer))}
    except Failure as failure:
        answer = {"error": failure.message}
    except Exception as error:
        traceback.print_exc()
        cause = summarize_error(f"{type(error).__name__}: {error}")
        answer = {"error": Failure("preview_failed", "The records can't be shown: %1.", cause).message}
    print(json.dumps(answer))


if __name__ == "__main__":
    main()
