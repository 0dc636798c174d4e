"""Finds or downloads the files of a pretrained model, and previews the records that it is to be tuned on."""

from __future__ import annotations

import hashlib
from pathlib import Path

from paceline.agent import variables
from paceline.agent.context import Context
from paceline.common import model_files
from paceline.common.contract import (
    DownloadModelRequest,
    Interpreter,
    ListModelRequest,
    ModelFiles,
    PreviewRecordsRequest,
    RecordsPreview,
    RunVariables,
)
from paceline.common.failure import Failure

LOCK_NAME_HEX_DIGITS = 16


def interpreter_variables(context: Context, interpreter: Interpreter, login: dict[str, str]) -> dict[str, str]:
    """The run file's own variables override those of the `login`."""
    given = interpreter["variables"]
    run_variables = RunVariables(layers=given["layers"], forwarded={**login, **given["forwarded"]})
    env = variables.preparation_variables(run_variables, interpreter["python"])
    env["PYTHONPATH"] = variables.join_search_paths(context.python_folder, interpreter["packages"], env["PYTHONPATH"])
    return env


def list_model(_context: Context, request: ListModelRequest) -> ModelFiles:
    folder = Path(request["query"]["model"])
    if not folder.is_dir():
        raise Failure("no_model", "The pretrained model's folder %1 has gone. Put it back.", folder)
    return model_files.list_folder(folder, request["query"])


def download_model(context: Context, request: DownloadModelRequest) -> ModelFiles:
    # A host that is set up for another hub, such as a mirror, keeps that. The user's token is not meant for it.
    own_hub = interpreter_variables(context, request["interpreter"], {}).get("HF_ENDPOINT", "").rstrip("/")
    uses_same_hub = own_hub in ("", request["login"].get("HF_ENDPOINT", "").rstrip("/"))
    env = interpreter_variables(context, request["interpreter"], request["login"] if uses_same_hub else {})
    command = [request["interpreter"]["python"], "-m", "paceline.fine_tune.hub"]
    if request["uses_only_cache"]:
        command.append("--cached")
    # A download that waited for another one's files would seem to have stalled. A preview never waits for weights.
    query = request["query"]
    key = hashlib.sha256(f"{query['model']} {query['part']}".encode()).hexdigest()[:LOCK_NAME_HEX_DIGITS]
    with context.lock(f"hub-{key}"):
        files: ModelFiles = context.run_for_result(command, env, query, "files")
    return files


def preview_records(context: Context, request: PreviewRecordsRequest) -> RecordsPreview:
    env = interpreter_variables(context, request["interpreter"], {})
    command = [request["interpreter"]["python"], "-m", "paceline.fine_tune.preview"]
    preview: RecordsPreview = context.run_for_result(command, env, request["config"], "preview")
    return preview
