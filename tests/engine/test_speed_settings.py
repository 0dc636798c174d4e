"""Tests `training.compile`, `training.tf32` and `training.cudnn_benchmark`."""

import pytest
import torch

from support.python_runs import InOneProcess, project, workload_file

pytestmark = pytest.mark.forked_ranks

REPORTING = """
import torch, workloads

class Reporting(workloads.Plain):
    def loss(self, model, batch):
        flags = torch.backends.cuda.matmul.allow_tf32, torch.backends.cudnn.allow_tf32, torch.backends.cudnn.benchmark
        loss, _ = super().loss(model, batch)
        graphs = torch._dynamo.utils.counters["stats"]["unique_graphs"]
        return loss, {"flags": int("".join(str(int(flag)) for flag in flags), 2), "graphs": graphs}
"""


def train(paceline, **training):
    (project(paceline) / "reporting.py").write_text(REPORTING)
    return paceline.train(workload_file(paceline, "reporting:Reporting", **training))


@pytest.mark.parametrize(
    ("training", "flags"), [({}, 0b010), ({"tf32": True}, 0b110), ({"tf32": False, "cudnn_benchmark": True}, 0b001)]
)
def test_the_flags_reach_pytorch(paceline, training, flags):
    run = train(paceline, ranks=1, steps=1, **training)
    assert (run.values("flags"), run.values("graphs")) == ([flags], [0])


@pytest.mark.slow
def test_a_compiled_model_trains_and_exports_as_a_plain_one(paceline):
    run = train(paceline, steps=8, compile=True, lr=0.1, optimizer={"type": "sgd"}, eval_every=0)
    assert run.values("graphs")[0] >= 1
    plain = InOneProcess("Plain")
    expected = plain.train(torch.optim.SGD(plain.model.parameters(), 0.1), 8)
    torch.testing.assert_close(run.weights(), dict(expected))


def test_a_divided_model_is_not_compiled(paceline):
    settings = workload_file(paceline, "Plain", compile=True)
    path, _ = paceline.write({**settings, "model_parallel": {"pipeline_config": {"num_stages": 2}}})
    assert "can't be compiled" in paceline("validate", path, status=2).stderr
