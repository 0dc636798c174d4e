"""Runs a workload's export() on this host, in a folder of its own that goes when the connection ends."""

from __future__ import annotations

import atexit
import contextlib
import os
import shutil
import uuid
from pathlib import Path

from paceline.agent import data_copy, files, ranks, storage, variables, work_folder
from paceline.agent.context import Context
from paceline.common.contract import BeginExportReply, BeginExportRequest, ExportedFiles, LaunchSpec, RunExportRequest
from paceline.common.failure import Failure


def begin_export(context: Context, _request: BeginExportRequest) -> BeginExportReply:
    for name in storage.entry_names(context):
        if name.startswith("exports/"):  # Unless it is in use, an agent that was killed has left it.
            with contextlib.suppress(Failure, OSError):
                storage.remove_entry(context, name)
    name = f"exports/{uuid.uuid4().hex}"
    folder = context.path(name)
    [lock] = storage.lock_entries(context, [str(folder)])
    folder.mkdir(parents=True)

    def remove_folder() -> None:
        shutil.rmtree(folder, ignore_errors=True)
        Path(lock.name).unlink(missing_ok=True)

    atexit.register(remove_folder)
    return {"folder": str(folder)}


def prepare_project(context: Context, launch: LaunchSpec, folder: Path) -> None:
    """Gives the user's code a working folder and data of its own, so that what it writes there changes no run."""
    if launch.get("copies_data"):
        sent_root = Path(launch["data_root"])
        data_copy.fill(context, sent_root.parent, folder / "data")
        launch["data_root"] = str(folder / "data" / sent_root.name)
    launch["work"] = str(folder / "work")
    shutil.rmtree(launch["work"], ignore_errors=True)  # An export may be tried again with other code.
    work_folder.create(context, launch)
    if "data_root" in launch:
        work_folder.link_data(folder / "work", launch["data_root"], launch.get("data_links", []))


def replace_symlink(context: Context, link: Path) -> None:
    """Puts a copy in a link's place, since the link may lead into the working folder, or to a file of this host."""
    source = Path(os.path.realpath(link))
    if not source.is_file():
        text = "export() made the symbolic link %1, which leads to no file. Have it copy the files instead."
        raise Failure("bad_export", text, link.name)
    link.unlink()
    files.copy_content(context, source, link)


def collect_output(context: Context, output: Path) -> ExportedFiles:
    exported = ExportedFiles(sizes={}, folders=[])
    for folder, subfolders, names in os.walk(output):
        for path in (Path(folder, name) for name in subfolders + names):
            if path.is_symlink():
                replace_symlink(context, path)
            if path.is_dir():
                exported["folders"].append(str(path.relative_to(output)))
            else:
                exported["sizes"][str(path.relative_to(output))] = path.stat().st_size
        context.keep_alive()
    if not exported["sizes"]:
        raise Failure("bad_export", "export() wrote no file into the folder that it was given. Have it write there.")
    return exported


def run_export(context: Context, request: RunExportRequest) -> ExportedFiles:
    job = request["job"]
    launch = job["launch"]
    ranks.make_paths_absolute(context, launch)
    [rank] = launch["layout"]["ranks"]
    rank["cores"] = sorted(os.sched_getaffinity(0))
    with contextlib.ExitStack() as stack:
        for lock in storage.lock_entries(context, ranks.stored_paths(context, launch)):
            stack.enter_context(lock)
        if "code" in launch:
            prepare_project(context, launch, Path(request["folder"]))
        env = variables.rank_variables(launch, rank, [rank], context.python_env(), request["forwarded"])
        Path(job["output"]).mkdir(exist_ok=True)
        command = [launch["python"], "-m", "paceline.rank.export"]
        context.run_for_result(command, env, job, "paceline_exported", launch.get("work"))
        return collect_output(context, Path(job["output"]))
