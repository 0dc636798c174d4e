"""Launches runs as a user would, on hosts that have a transcript's nvidia-smi and the fake GPU."""

import json
import os
import re
import signal

import pytest
import torch

from support import gpus, models, tiny_models
from support.command_line import run_file, wait_for
from support.hub_runs import LIBRARIES, needs_libraries
from support.python_runs import project, workload_file
from support.reference import Reference, distance

pytestmark = pytest.mark.slow

AUTO = {"hosts": [{"name": "here"}]}


@pytest.fixture
def on_host(paceline):
    def become(name, **env):
        paceline.env["PATH"] = f"{gpus.write_nvidia_smi(paceline.folder / 'bin', name)}:{os.environ['PATH']}"
        paceline.env.update(PACELINE_PYTHON=gpus.write_fake_python(paceline.folder / "bin/fake-python"), **env)

    return become


def on_gpus(*indices):
    return {"hosts": [{"name": "here", "devices": [f"cuda:{index}" for index in indices]}]}


def layout_of(run):
    return run.supervisor_events("launch")[0]["layout"]


def devices_of(run):
    """Each rank's device, and the first letter of its GPU's UUID."""
    return [(rank["device"], rank["gpu"][4:5]) for rank in layout_of(run)["ranks"]]


def test_a_failing_nvidia_smi_stops_all_but_a_cpu_run(paceline, on_host, fashion):
    on_host("driver_mismatch")
    for cluster in (AUTO, on_gpus(0)):
        run = paceline.train(run_file(fashion, ranks=cluster), status=1)
        assert run.incidents() == [("nvidia_smi_failed", None)]
        assert "Driver/library version mismatch" in run.output.stderr
    assert "version mismatch" in paceline("selftest", status=1).stderr
    assert paceline.train(run_file(fashion, ranks=1, steps=1)).incidents() == []


def test_visible_devices_come_from_the_shell_or_the_run_file(paceline, on_host, fashion):
    on_host("server", CUDA_VISIBLE_DEVICES="3,1")
    run = paceline.train(run_file(fashion, models.SMOOTH, AUTO, steps=20, global_batch_size=48))
    assert (devices_of(run), layout_of(run)["backend"]) == ([("cuda:0", "d"), ("cuda:1", "b")], "nccl")
    assert "random/fake" in run.checkpoints()[-1].read_bytes()[:20_000].decode(errors="replace")
    reference = Reference(fashion, models.SMOOTH)
    optimizer = torch.optim.SGD(reference.model.parameters(), 0.02, momentum=0.9)
    assert distance(run.weights(), reference.train(optimizer, 48)) < 1e-4

    hidden = paceline.train(run_file(fashion, ranks=on_gpus(2)), status=1)
    assert "CUDA_VISIBLE_DEVICES is '3,1', which leaves 2 GPUs" in hidden.output.stderr
    own = {"hosts": [{"name": "here", "env": {"CUDA_VISIBLE_DEVICES": 2}}]}
    assert devices_of(paceline.train(run_file(fashion, ranks=own, steps=1))) == [("cuda:0", "c")]
    own["hosts"][0]["env"]["CUDA_VISIBLE_DEVICES"] = 9
    assert paceline.train(run_file(fashion, ranks=own, steps=1)).incidents() == [("gpus_hidden", None)]


@pytest.mark.parametrize(
    ("host", "devices", "warnings"),
    [("desktop", [("cuda:0", "a")], ["gpu_shared"]), ("shared", [("cuda:2", "c")], ["gpu_busy"] * 2)],
)
def test_auto_takes_a_desktops_gpu_and_leaves_a_busy_one(paceline, on_host, fashion, host, devices, warnings):
    on_host(host)
    run = paceline.train(run_file(fashion, ranks=AUTO, steps=1))
    assert (devices_of(run), [kind for kind, _ in run.incidents()]) == (devices, warnings)
    assert "process 9999999" in run.output.stdout


@pytest.mark.parametrize(
    ("host", "devices", "precision"),
    [("mixed", [1], "bf16"), ("mixed", [0, 1], "fp16"), ("pascal", [0, 1], "fp32")],
)
def test_precision_auto_suits_the_oldest_gpu(paceline, on_host, fashion, host, devices, precision):
    on_host(host)
    auto, named = (
        paceline.train(run_file(fashion, models.SMOOTH, on_gpus(*devices), steps=5, precision=word))
        for word in ("auto", precision)
    )
    assert f"The precision is {precision}" in auto.output.stdout
    assert auto.values("loss") == named.values("loss")


def test_bf16_on_an_older_gpu_is_warned_of_and_the_cpu_keeps_fp32(paceline, on_host, fashion):
    on_host("mixed")
    run = paceline.train(run_file(fashion, ranks=on_gpus(0), steps=1, precision="bf16"))
    assert "cuda:0, NVIDIA GeForce RTX 2080 Ti, only emulates bf16" in run.output.stdout
    both = {"hosts": [{"devices": ["cuda:1", "cpu"]}]}
    assert layout_of(paceline.train(run_file(fashion, ranks=both, steps=1, precision="auto")))["precision"] == "fp32"


def test_hosts_with_other_versions_of_nccl_use_gloo(paceline, on_host, fashion):
    on_host("server")
    hosts = [
        {"name": name, "devices": [f"cuda:{index}"], "python": gpus.write_fake_python(paceline.folder / name, version)}
        for index, (name, version) in enumerate([("old", "2.27.3"), ("new", "2.27.5")])
    ]
    run = paceline.train(run_file(fashion, ranks={"hosts": hosts}, steps=2))
    assert (layout_of(run)["backend"], run.incidents()) == ("cpu", [("nccl_unusable", None)])
    assert "uses Gloo, which is slower than NCCL. new has NCCL 2.27.5, but old has NCCL 2.27.3" in run.output.stdout
    insisting = paceline.train(run_file(fashion, ranks={"hosts": hosts}, ddp={"backend": "nccl"}), status=1)
    assert "With ddp.backend: auto" in insisting.output.stderr

    hosts[1]["python"] = hosts[0]["python"]
    same = paceline.train(run_file(fashion, ranks={"hosts": hosts}, steps=2))
    assert (layout_of(same)["backend"], same.incidents()) == ("nccl", [])


def test_a_bad_label_fails_the_run_once_and_the_other_rank_saves(paceline, on_host):
    on_host("server")
    (project(paceline) / "bad.py").write_text(
        "import os, paceline, workloads\n"
        "class Bad(workloads.Plain):\n"
        "    def loss(self, model, batch):\n"
        "        is_bad = paceline.current_step() == 5 and os.environ['RANK'] == '1'\n"
        "        return super().loss(model, (batch[0], batch[1] + 7 * is_bad))\n"
    )
    run = paceline.train(workload_file(paceline, "bad:Bad", ranks=on_gpus(0, 1), steps=50), status=1)
    assert run.incidents() == [("device_assert", 1)]
    assert "a label or a token ID is out of range" in run.output.stderr
    assert [path.name for path in run.checkpoints()] == ["step-00000004.safetensors"]


def test_a_stop_saves_the_workloads_own_generator_before_the_next_batch(paceline, on_host):
    on_host("server")
    (project(paceline) / "noisy.py").write_text(
        "import os, signal, time, paceline, torch, workloads\n"
        "class Noisy(workloads.Plain):\n"
        "    generator = torch.Generator().manual_seed(1)\n"
        "    def collate(self, samples):\n"
        "        inputs, labels = torch.utils.data.default_collate(samples)\n"
        "        return inputs + torch.randn(inputs.shape, generator=self.generator), labels\n"
        "    def loss(self, model, batch):\n"
        "        if paceline.current_step() == self.config['stop_in']:\n"
        "            os.kill(os.getpid(), signal.SIGTERM)\n"
        "        time.sleep(0.05)\n"
        "        return super().loss(model, batch)\n"
        "    def state_dict(self):\n"
        "        return {'generator': self.generator.get_state()}\n"
        "    def load_state_dict(self, state):\n"
        "        self.generator.set_state(state['generator'])\n"
    )
    training = {"steps": 40, "eval_every": 0, "global_batch_size": 2}
    whole, broken = (
        paceline.train(workload_file(paceline, "noisy:Noisy", {"stop_in": step}, on_gpus(0), **training))
        for step in (0, 3)
    )
    assert broken.status()["state"] == "stopped"
    paceline("resume", broken.path)
    assert distance(broken.weights(), whole.weights()) == 0


def test_a_layer_is_unfrozen_while_an_average_is_under_way(paceline, on_host):
    on_host("server")
    ddp = {"policy": "async", "anchor": 1, "max_anchor": 1, "max_batch_diff": 0}
    run = paceline.train(
        workload_file(paceline, "ordinary:CountsToUnfreeze", {"lag": 100}, on_gpus(0, 1), ddp, steps=8)
    )
    assert all(tensor.isfinite().all() for tensor in run.weights().values())


def test_a_killed_rank_comes_back(paceline, on_host, fashion):
    on_host("server")
    run = paceline.start(run_file(fashion, models.SMOOTH, on_gpus(0, 1, 2), epochs=10**5, lr=1e-3))
    os.kill(run.status()["ranks"][1]["pid"], signal.SIGKILL)
    wait_for(lambda: len(run.events("regrouped")) >= 2)
    run.wait_for_ranks(0, 1, 2)
    assert [kind for kind, _ in run.incidents()] == ["rank_killed"]
    assert run.events("note") == []  # No rank's weights have differed from the others'.


def test_check_measures_the_memory_and_skips_a_policy_that_does_not_fit(paceline, on_host, fashion):
    parameters = 785 * 1000 + 6 * 1001 * 1000 + 10010
    on_host("server", FAKE_GPU_BYTES=str(27 * parameters))
    layers = [models.FLATTEN, *[models.linear(1000)] * 7, models.linear(10)]
    path, _ = paceline.write(run_file(fashion, layers, on_gpus(0, 1), optimizer={"type": "adamw"}, lr=1e-5))
    result = json.loads(paceline("check", path, "--json").stdout)
    messages = {entry["code"]: entry["message"] for entry in result["checks"]}
    megabytes = float(re.match(r"The run takes ([\d.]+) MB of the", messages["gpu_memory"])[1])
    assert 16 < megabytes * 1e6 / parameters < 22  # Up to 25 MiB of gradients wait for their copy.
    assert messages["policy_too_large"].startswith("async was not timed")
    assert "async" not in result["predictions"]
    assert "sync" in result["predictions"]


def test_selftest_prints_a_table(paceline, on_host):
    on_host("desktop")
    result = paceline("selftest")
    assert "cuda:0 is NVIDIA GeForce RTX 4070, compute capability 8.9, driver 575.64.03" in result.stdout
    assert re.search(r"^a killed rank +3 on 1 GPU over NCCL 0.0.0 +ok +weights off by", result.stdout, re.MULTILINE)
    assert re.search(r"^memory under sync .* ok +16.0 bytes", result.stdout, re.MULTILINE)
    assert result.stdout.endswith("13 of 13 checks passed.\n")
    assert (paceline.processes(), list(paceline.data.glob("selftest-*"))) == ({}, [])


def test_selftest_puts_one_rank_on_an_exclusive_gpu(paceline, on_host):
    on_host("exclusive")
    output = paceline("selftest").stdout
    assert set(re.findall(r"  (\d on .*?) +ok ", output)) == {
        "1 on 1 GPU",
        "2 on 1 GPU + 1 CPU over Gloo",
        "3 on 1 GPU + 2 CPU over Gloo",
    }
    assert output.endswith("12 of 12 checks passed.\n")


def test_selftest_on_an_ssh_host_shows_what_has_failed(paceline, sshd):
    """Each rank of this host dies as it starts."""
    (paceline.folder / "broken").mkdir()
    (paceline.folder / "broken/sitecustomize.py").write_text(
        "import os, sys\n"
        "def fail(event, arguments):\n"
        "    if event == 'socket.bind' and 'RANK' in os.environ:\n"
        "        raise OSError(13, '')\n"
        "sys.addaudithook(fail)\n"
    )
    text = f'PYTHONPATH="$PYTHONPATH:{paceline.folder}/broken" exec {os.environ["PACELINE_PYTHON"]} "$@"'
    python = gpus.write_program(paceline.folder / "bin/broken-python", text)
    result = paceline("selftest", "--host", "box", "--ssh-config", sshd.config, "--python", python, status=1)
    assert "No GPU is visible, so the checks ran on the CPU" in result.stdout
    assert re.search(r"^sync in fp32 +2 on 2 CPU over Gloo +FAILED", result.stdout, re.MULTILINE)
    assert result.stdout.count("FAILED  Cannot listen on 127.0.0.1: Permission denied") == 9
    assert re.findall(r"^\w.*; \d on .*:$", result.stdout, re.MULTILINE) == ["sync in fp32; 2 on 2 CPU over Gloo:"]
    assert result.stdout.endswith("0 of 9 checks passed.\n")


def test_a_gpu_rank_and_a_cpu_rank_see_a_streams_end_together(paceline, on_host):
    """The GPU rank loads a batch further ahead. With a pause after each step, the ranks compare at every place."""
    on_host("server")
    both = {"hosts": [{"devices": ["cuda:0", "cpu"]}]}
    run = paceline.train(workload_file(paceline, "streams:Counting", {"samples": 300}, both, eval_every_steps=1))
    assert (run.status()["samples"], run.incidents()) == (300, [])


@needs_libraries
def test_a_fine_tune_on_a_gpu_and_a_cpu_has_the_losses_of_one_cpu_rank(paceline, on_host):
    """It also shows that transformers looks for no kernels on the hub, because it would refuse the fake GPU."""
    on_host("server", PYTHONPATH=LIBRARIES)
    model = tiny_models.build("causal", paceline.folder / "model")
    data = tiny_models.write_jsonl(paceline.folder / "chats.jsonl", tiny_models.chats(80))
    settings = {
        "workload": {"fine_tune": {"model": str(model), "max_new_tokens": 4}, "dataset": {"root": str(data)}},
        "training": {"steps": 4, "lr": 0.01},
    }
    mixed, alone = (
        paceline.train({**settings, "cluster": {"hosts": [{"devices": devices}]}})
        for devices in (["cuda:0", "cpu"], ["cpu"])
    )
    assert mixed.values("loss") == pytest.approx(alone.values("loss"), rel=1e-4)
    assert mixed.values("val_loss") == pytest.approx(alone.values("val_loss"), rel=1e-4)
