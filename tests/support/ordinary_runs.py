"""Builds run files for the workloads in projects/ordinary.py, and reads what their runs report."""

from support.python_runs import workload_file


def ordinary_file(paceline, name, config=None, ranks=2, ddp=None, **training):
    training = {"steps": 8, "lr": 0.1, "optimizer": {"type": "sgd"}, **training}
    return workload_file(paceline, f"ordinary:{name}", config, ranks, ddp, **training)


def failure_of(paceline, settings):
    """Launches a run that must fail, and returns its only incident."""
    [incident] = paceline.train(settings, status=1).status()["incidents"]
    return incident


def warnings_of(run):
    """Returns the messages of the run's incidents, without `late`, which depends on the machine's load."""
    return [incident["message"] for incident in run.status()["incidents"] if incident["kind"] != "late"]


def logged_batches(run, split="train"):
    """Returns each batch that the workload printed as (step, samples), ordered by step and then by rank."""
    batches = []
    for log in sorted(run.path.glob("attempts/*/rank-*.log")):
        for line in log.read_text().splitlines():
            if line.startswith(f"batch {split}"):
                step, *samples = map(int, line.split()[2:])
                batches.append((step, samples))
    return sorted(batches, key=lambda batch: batch[0])
