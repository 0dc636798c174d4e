"""Tests that on a trusted network nothing is unpickled from a peer that lacks the attempt's key."""

import pytest

from support.command_line import cpu_ranks
from support.python_runs import workload_file
from support.small_projects import Project, reported

pytestmark = pytest.mark.forked_ranks

TRUSTED = {**cpu_ranks(2), "network": "trusted"}

# Unpickling a Witness creates a file. A rank forgets the key in order to play a stranger on the network.
WITNESS = """
import os, pathlib
class Witness:
    def __init__(self, folder): self.path = pathlib.Path(folder, "unpickled")
    def __reduce__(self): return pathlib.Path.touch, (self.path,)
def forget_key(): os.environ["PACELINE_SIGNING_KEY"] = "another"
"""
WORKLOAD = """
import torch
from witness import *
class Stateful:
    def __init__(self, config): self.config = config
    def model(self): return torch.nn.Linear(1, 1)
    def dataset(self, split): return torch.ones(48, 1) if split == "train" else None
    def loss(self, model, batch): return model(batch).square().mean()
    def load_state_dict(self, state): pass
    def state_dict(self):
        import paceline
        if os.environ["RANK"] == self.config["stranger"] and paceline.current_step() >= 4:
            forget_key()
        return {"witness": Witness(self.config["folder"])} if paceline.current_step() >= 4 else {}
"""
SCRIPT = """
import torch.distributed as dist
from witness import *
dist.init_process_group("gloo")
folder, stranger = sys.argv[1:]
if os.environ["RANK"] == stranger:
    forget_key()
objects = [Witness(folder), "text"] if dist.get_rank() == 0 else [None, None]
dist.broadcast_object_list(objects)
report(objects[1])
"""


def test_a_scripts_objects_are_unpickled_only_with_the_right_signature(paceline):
    project = Project(paceline, {"witness.py": WITNESS}, SCRIPT)

    def run_with(stranger, status):
        return project.run(
            TRUSTED, {"script": {"path": "train.py", "args": [str(paceline.folder), stranger]}}, status=status
        )

    assert ("bad_signature", 1) in run_with("0", status=1).incidents()
    assert not (paceline.folder / "unpickled").exists()
    assert reported(run_with("nobody", status=0)) == ["text", "text"]
    assert (paceline.folder / "unpickled").exists()


def test_a_pickle_without_the_signature_never_reaches_a_checkpoint(paceline):
    project = Project(paceline, {"witness.py": WITNESS, "stateful.py": WORKLOAD})

    def run_with(stranger, status):
        config = {"folder": str(paceline.folder), "stranger": stranger}
        settings = workload_file(paceline, "stateful:Stateful", config, TRUSTED, steps=4)
        settings["workload"]["runtime"]["module_search_roots"] = [str(project.folder)]
        return paceline.train(settings, status=status)

    forged = run_with("1", status=1)
    assert "bad_signature" in [kind for kind, _ in forged.incidents()]
    assert not any(b"replica/1/python" in path.read_bytes() for path in forged.checkpoints())
    honest = run_with("nobody", status=0)
    assert b"replica/1/python" in honest.checkpoints()[-1].read_bytes()
    paceline("resume", honest.path, "--set", "training.steps=5")
    assert (paceline.folder / "unpickled").exists()
