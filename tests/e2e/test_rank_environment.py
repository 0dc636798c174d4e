"""Tests the environment variables that ranks get, on this machine and on an SSH host."""

import json
import os
import signal

import pytest

from paceline.agent.expansion import Expansion
from paceline.common.failure import Failure
from support.command_line import cpu_ranks, wait_for
from support.small_projects import Project, make_environment, reported

pytestmark = pytest.mark.slow

CLASSES = """
import multiprocessing
def classes(): return list({f"class {number}" for number in range(30)})
if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        report([os.environ["PYTHONHASHSEED"], classes(), pool.apply(classes)])
"""
SECRET = "s3cret $HOME 'and\n more"
# This script reports the values backwards, so that no log contains them.
SHOW_SECRET = "report([os.environ.get(name, '')[::-1] for name in ('HF_TOKEN', 'NCCL_WORD')])\n"


def test_all_ranks_workers_and_attempts_order_a_set_alike(paceline, sshd):
    project = Project(paceline, script=CLASSES)
    paceline.env["PYTHONHASHSEED"] = "5"
    run = project.run(sshd.cluster())
    paceline.env["PYTHONHASHSEED"] = "random"
    paceline("resume", run.path, "--set", "workload.script.args=[again]")
    order = reported(run)[0][1]
    assert reported(run) + reported(run, 2) == [["0", order, order]] * 4
    assert [seed for seed, _, _ in reported(project.run(sshd.cluster(), env={"PYTHONHASHSEED": 7}))] == ["7", "7"]


def test_the_environments_programs_come_first(paceline, sshd):
    project = Project(
        paceline, script="import shutil; report([shutil.which('python'), os.environ['PATH'].split(':')[0]])"
    )
    pythons = [make_environment(paceline.folder / "env"), make_environment(sshd.home / "env")]
    cluster = sshd.cluster(python="~/env/bin/python")
    for env, first in [({}, None), ({"PATH": "/usr/bin"}, None), ({"PATH": "/opt/tools:$PATH"}, "/opt/tools")]:
        run = project.run(cluster, python_executable=pythons[0], env=env)
        assert reported(run) == [[python, first or os.path.dirname(python)] for python in pythons]


def test_values_are_expanded_on_each_host(paceline, sshd):
    env = {
        "A": "~/cache",
        "B": "$HOME/rank-$RANK",
        "LD_LIBRARY_PATH": "/opt/lib:$LD_LIBRARY_PATH",
        "C": "$(id) `id` $$A",
    }
    project = Project(paceline, script=f"report([os.environ[name] for name in {list(env)}])")
    paceline.env["LD_LIBRARY_PATH"] = "/mine"
    local = paceline.env["HOME"]
    remote = sshd.home
    assert reported(project.run(sshd.cluster(env={"A": "$A/box"}), env=env)) == [
        [f"{local}/cache", f"{local}/rank-0", "/opt/lib:/mine", "$(id) `id` $A"],
        [f"{remote}/cache/box", f"{remote}/rank-1", "/opt/lib", "$(id) `id` $A"],
    ]
    paceline.env["SCRATCH"] = "/scratch"
    stderr = project.run(sshd.cluster(), env={"A": "$SCRATCH/cache"}, status=1).output.stderr
    assert "Host box: The value of A in env uses $SCRATCH, which isn't set on this host" in stderr


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("~:~/a:b~/c:~user/d", "/h:/h/a:b~/c:~user/d"),
        ("$NONE:a:${NONE}:$EMPTY:b::", "a:b::"),
        ("${NONE:-~/a}/${HOME:-b}", "/h/a//h"),
        ("$ $1 5$ ${ $$$HOME", "$ $1 5$ ${ $/h"),
        ("$OTHER", "/h/other"),
        ("$V-$RAW", "old-$HOME"),
        ("$EMPTY", ""),
        ("$NONE", None),
        ("a:$NONE/b", None),
        ("$LOOP", None),
    ],
)
def test_expansion(value, expected):
    inherited = {"HOME": "/h", "EMPTY": "", "V": "old", "RAW": "$HOME"}
    expansion = Expansion([{"V": value, "OTHER": "~/other", "LOOP": "$LOOP"}], inherited)
    if expected is None:
        with pytest.raises(Failure, match="variable_unset"):
            expansion.look_up("V", frozenset())
    else:
        assert expansion.look_up("V", frozenset()) == expected


def assert_stored_nowhere(paceline):
    files = [path for path in paceline.folder.rglob("*") if path.is_file()]
    assert len(files) > 100
    assert [path for path in files if path.exists() and b"s3cret" in path.read_bytes()] == []
    assert [line for line in paceline.processes().values() if "s3cret" in line] == []


def test_forwarded_values_reach_all_ranks_and_restarts_and_no_disk(paceline, sshd):
    # The first attempt fails once both ranks have reported. The second goes on until it is stopped.
    ending = f"""
import time
if os.environ["TORCHELASTIC_RESTART_COUNT"] == "1":
    time.sleep(600)
open("{paceline.folder}/reported-" + os.environ["RANK"], "w").close()
while not all(os.path.exists("{paceline.folder}/reported-" + rank) for rank in "01"):
    time.sleep(0.05)
sys.exit(1)
"""
    project = Project(paceline, script=SHOW_SECRET + ending)
    cluster = {**sshd.cluster(), "max_restarts": 1}
    names = ["HF_TOKEN", "NCCL_W*"]
    refused = project.run(cluster, forward_env=names, status=2)
    assert "names HF_TOKEN, which isn't set" in refused.output.stderr
    assert not refused.path.exists()
    assert "s3cret" not in project.run(cluster, forward_env=["HF_TOKEN=s3cret"], status=2).output.stderr

    paceline.env.update(HF_TOKEN=SECRET, NCCL_WORD=SECRET)
    run = project.run(cluster, forward_env=names, flags=["--detach"])
    wait_for(lambda: sum("SEEN" in log.read_text() for log in run.path.glob("attempts/2/rank-*.log")) == 2)
    assert reported(run, 2) == [[SECRET[::-1]] * 2] * 2
    assert_stored_nowhere(paceline)

    del paceline.env["HF_TOKEN"]
    assert "names HF_TOKEN" in paceline("patch", run.path, "workload.runtime.env.A=1", status=1).stderr
    assert run.status()["state"] in ("starting", "running")
    paceline("stop", "--now", run.path)


def test_a_report_masks_a_forwarded_value_that_was_printed(paceline):
    paceline.env["HF_TOKEN"] = "hf_s3cret"
    project = Project(paceline, script="raise ValueError('refused ' + os.environ['HF_TOKEN'])")
    paceline("report", project.run(forward_env=["HF_TOKEN"], status=1).path, "-o", "report.md")
    text = (paceline.folder / "report.md").read_text()
    assert "refused •••" in text
    assert "s3cret" not in text


def test_hosts_whose_pythons_hash_strings_differently_are_named(paceline, sshd):
    version = "import platform; platform.python_version = lambda: '{}'"
    cluster = sshd.cluster(python=make_environment(sshd.home / "env", {"version.pth": version.format("3.10.4")}))
    local = make_environment(paceline.folder / "env", {"version.pth": version.format("3.11.0")})
    stdout = Project(paceline, script="pass").run(cluster, python_executable=local).output.stdout
    assert "Host box: It has Python 3.10.4, and here has 3.11.0." in stdout


def test_a_queued_run_keeps_its_own_values_and_never_gets_another_runs(paceline):
    waiting = f"import time\nwhile not os.path.exists('{paceline.folder}/go'): time.sleep(0.05)"
    project = Project(paceline, script=SHOW_SECRET + waiting)
    runs = []
    for token in ("first", "second", "third"):
        paceline.env["HF_TOKEN"] = token
        runs.append(project.run(cpu_ranks(1), forward_env=["HF_TOKEN"], flags=["--queue", "--detach"]))
    os.kill(wait_for(lambda: runs[2].supervisor_events("supervisor"))[0]["pid"], signal.SIGKILL)
    (paceline.folder / "go").touch()
    [lost] = wait_for(lambda: runs[2].supervisor_events("incident"))
    assert lost["kind"] == "variable_lost"
    assert reported(runs[1]) == [["dnoces", ""]]
    wait_for(lambda: runs[2].status()["state"] == "failed")
    paceline("resume", runs[2].path)
    assert reported(runs[2], 2) == [["driht", ""]]


def test_variables_that_only_local_ranks_would_have_are_named(paceline, sshd):
    project = Project(paceline, script="pass")
    paceline.env = {name: value for name, value in paceline.env.items() if not name.startswith(("HF_", "WANDB_"))}
    paceline.env.update(HF_HOME="s3cret", WANDB_PROJECT="mine", WANDB_MODE="offline", HF_TOKEN="a", MY_SETTING="3")
    runtime = {"forward_env": ["HF_TOKEN"], "env": {"WANDB_MODE": "offline"}}
    named = "which are set on this machine: HF_HOME, WANDB_PROJECT. To pass them on"
    assert named in project.run(sshd.cluster(), **runtime).output.stdout
    checks = json.loads(paceline("check", project.run_file(sshd.cluster(), **runtime), "--json").stdout)["checks"]
    assert [(check["host"], check["result"]) for check in checks if named in check["message"]] == [("box", "warning")]
    assert "HF_HOME" not in project.run(**runtime).output.stdout
