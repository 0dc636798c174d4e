"""Builds a run's workload as a rank does, but on the CPU and without the engine, and calls its export().

Usage: python -m paceline.rank.export

It reads an ExportJob as JSON. Its last line is either {"paceline_exported": true} or {"error": Message}.
"""

from __future__ import annotations

import json
import os
import sys
import traceback
from pathlib import Path
from typing import Any

import paceline
from paceline.common.contract import ExportJob
from paceline.common.failure import Failure, is_out_of_memory, summarize_error
from paceline.rank.weights import load_exported_weights, read_metadata
from paceline.rank.workload import checks
from paceline.rank.workload.factory import SPLITS, WorkloadFactory, factory_for
from paceline.rank.workload.randomness import seed_everything


def build_users_workload(factory: WorkloadFactory, weights: str) -> tuple[Any, Any]:
    """Returns the workload and its trained model. The datasets come first, as model() may rely on what they found."""
    workload = factory.build_workload()
    if not callable(getattr(workload, "export", None)):
        text = "What %1 returns has no method export(model, folder). Add one, or get the weights with --as model."
        raise Failure("no_export", text, factory.target)
    for split in SPLITS:
        factory.build_dataset(workload, split)
    seed_everything(factory.seed)
    model = checks.prepare_model(workload.model(), replica_count=1)
    load_exported_weights(model, weights)
    return workload, model.eval()


def export(job: ExportJob) -> None:
    factory = factory_for(job["launch"])
    folder = Path(job["output"])
    step = int((read_metadata(job["weights"]) or {}).get("step", 0))
    if "model_folder" in job["launch"]:
        workload, model = factory.import_target().for_export(factory.config, job["weights"])
        workload.export(model, folder, merge=job["merges"])
    else:
        workload, model = build_users_workload(factory, job["weights"])
        paceline._step = step
        workload.export(model, folder)


def explain(error: BaseException, work: str | None) -> Failure:
    """Names the innermost line of the user's code, which is in the folder `work`, or else the line that raised."""
    if isinstance(error, Failure):
        return error
    cause = summarize_error(f"{type(error).__name__}: {error}")
    if is_out_of_memory(cause):
        return Failure("out_of_memory", "The export needs more memory than is free: %1.", cause)
    frames = traceback.extract_tb(error.__traceback__)
    own_folder = os.path.realpath(work) + "/" if work else None
    users_frames = [frame for frame in frames if own_folder and os.path.realpath(frame.filename).startswith(own_folder)]
    frame = (users_frames or frames)[-1]
    file = os.path.relpath(os.path.realpath(frame.filename), own_folder) if users_frames else frame.filename
    return Failure(
        "workload_error", "The export failed: %1 (%2, line %3, in %4).", cause, file, frame.lineno, frame.name
    )


def main() -> None:
    job: ExportJob = json.load(sys.stdin)
    report: dict[str, object] = {"paceline_exported": True}
    try:
        export(job)
    except (Exception, SystemExit) as error:
        report = {"error": explain(error, job["launch"].get("work")).message}
    # The workload may have replaced sys.stdout, or left a line unfinished.
    print("\n" + json.dumps(report), file=sys.__stdout__, flush=True)


if __name__ == "__main__":
    main()
