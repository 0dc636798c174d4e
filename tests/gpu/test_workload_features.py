"""Trains on two fake GPUs with frozen weights, a stream and sample lengths, and compares with two CPU ranks."""

import os

import pytest

from support import gpus
from support.python_runs import workload_file
from support.reference import assert_same_weights

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", ["loops:Backbone", "loops:Sentences", "streams:Counting", "streams:Buckets"])
def test_a_run_that_moves_to_gpus_ends_as_one_on_the_cpu(paceline, name):
    (paceline.folder / "pretrained").write_text("1")
    config = {"pretrained": str(paceline.folder / "pretrained"), "samples": 70}
    settings = workload_file(paceline, name, config, steps=14, lr=0.01, optimizer="sgd", frozen_weights="rebuild")
    if name == "streams:Buckets":
        del settings["training"]["global_batch_size"]
    expected = paceline.train(settings).weights()
    settings["training"]["steps"] = 3
    run = paceline.train(settings)

    paceline.env["PATH"] = f"{gpus.write_nvidia_smi(paceline.folder / 'bin', 'server')}:{os.environ['PATH']}"
    paceline.env["PACELINE_PYTHON"] = gpus.write_fake_python(paceline.folder / "bin/fake-python")
    changes = ["--set", "training.steps=14", "--set", "cluster.hosts[0].devices=['cuda:0', 'cuda:1']"]
    paceline("resume", run.path, *changes)
    assert run.supervisor_events("launch")[-1]["layout"]["backend"] == "nccl"
    assert_same_weights(run.weights(), expected)
