"""Runs of the workloads in projects/ordinary.py."""

from support.python_runs import workload_file


def ordinary_file(paceline, name, config=None, ranks=2, ddp=None, **training):
    training = {"steps": 8, "lr": 0.1, "optimizer": {"type": "sgd"}, **training}
    return workload_file(paceline, f"ordinary:{name}", config, ranks, ddp, **training)


def failure_of(paceline, settings):
    """The one incident of a run that fails."""
    [incident] = paceline.train(settings, status=1).status()["incidents"]
    return incident


def warnings_of(run):
    return [incident["message"] for incident in run.status()["incidents"] if incident["kind"] != "late"]


def logged_batches(run, split="train"):
    """Each as its step and its samples, by step and then by rank."""
    logs = sorted(run.path.glob("attempts/*/rank-*.log"))
    lines = [line.split() for log in logs for line in log.read_text().splitlines() if line.startswith(f"batch {split}")]
    return sorted(((int(words[2]), list(map(int, words[3:]))) for words in lines), key=lambda batch: batch[0])
