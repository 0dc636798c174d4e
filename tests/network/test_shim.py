"""Tests what the socket shim does for ranks: on one host, for a script's own stores, and for the trial of NCCL."""

import contextlib
import json
import os
import re
import shutil
import socket
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from paceline.agent import shim
from support.command_line import ROOT, cpu_ranks, shim_library, wait_for
from support.ledger import ledger_file
from support.python_runs import workload_file
from support.relays import Relays
from support.small_projects import Project, reported, write

pytestmark = pytest.mark.forked_ranks

NOBODY = 65534


def env_on(relays, host):
    (relays.folders[host].path / shim.LINK_NAME).symlink_to(shim_library())
    env = {**os.environ, "PYTHONPATH": str(ROOT / "core/python")}
    return shim.on_private_network(env, relays.places[host], has_several_hosts=True)


def test_the_shim_needs_no_version_of_glibc_and_nothing_of_the_cxx_library():
    symbols = subprocess.check_output(["objdump", "-T", "-p", shim_library()], text=True)
    assert re.findall(r"NEEDED\s+(\S+)", symbols) == ["libdl.so.2"]
    assert re.findall(r"GLIBC_\S+|__isoc\S+|\*UND\*.* _Z\S+", symbols) == []


SOCKETS = """
import ctypes, json, os, socket
listener = socket.create_server(("127.77.0.1", 0))
port = listener.getsockname()[1]
client = socket.socket(socket.AF_INET6)
client.setblocking(False)
client.connect(("::ffff:127.77.0.1", port))
client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
server, peer = listener.accept()
assert (server.getsockname(), peer) == (client.getpeername(), client.getsockname()) == (("127.77.0.1", port), peer)
assert server.getpeername() == peer
assert not client.get_inheritable() and not os.get_blocking(client.fileno())

# Old versions of libuv read errno after a bind() that has succeeded.
with socket.socket() as raw:
    ctypes.set_errno(0)
    address = socket.AF_INET.to_bytes(2, "little") + bytes([250, 0, 127, 77, 0, 1]) + bytes(8)
    assert (ctypes.CDLL(None, use_errno=True).bind(raw.fileno(), address, 16), ctypes.get_errno()) == (0, 0)

def error_of(action):
    try:
        action()
    except OSError as error:
        return os.strerror(error.errno)

seen = [error_of(lambda: socket.create_server(address)) for address in (("127.77.0.1", port), ("127.77.0.2", 0))]
listener.close()
seen += [error_of(lambda: socket.create_connection((host, port))) for host in ("127.77.0.1", "127.77.0.2")]
seen.append(error_of(lambda: socket.create_server(("127.77.0.1", port))))
with socket.create_server(("127.0.0.1", 0)) as real:
    seen.append(socket.create_connection(real.getsockname()).getsockopt(socket.SOL_SOCKET, socket.SO_DOMAIN))
print(json.dumps(seen))
"""


def test_private_sockets_behave_as_tcp_ones_and_others_are_left_alone():
    with Relays(2) as relays:
        relays.link_all()
        seen = json.loads(subprocess.check_output([sys.executable, "-c", SOCKETS], env=env_on(relays, 0)))
    refused = "Connection refused"
    assert seen == ["Address already in use", "Cannot assign requested address", refused, refused, None, socket.AF_INET]


def test_a_host_of_another_architecture_compiles_the_shim(paceline):
    [library] = paceline.data.glob("packages/*/core/shim/*.so")
    library.unlink()
    script = "import socket\nreport(socket.create_server(('127.77.0.1', 0)).getsockopt(1, socket.SO_DOMAIN))"
    paceline.env["PACELINE_PYTHON"] = sys.executable  # The fork server has the shim already.
    assert reported(Project(paceline, script=script).run()) == [socket.AF_UNIX]
    assert library.exists()


@pytest.mark.fresh_ranks
def test_an_interpreter_that_drops_the_shim_is_refused(paceline):
    python = paceline.folder / "python"
    python.write_text(f'#!/bin/sh\nunset LD_PRELOAD\nexec {sys.executable} "$@"\n')
    python.chmod(0o755)
    cluster = {"hosts": [{"name": "here", "devices": ["cpu"], "python": str(python)}]}
    project = Project(paceline, script="report('ran')")
    for run in (
        project.run(cluster, status=1),
        paceline.train(workload_file(paceline, "marked:Marked", ranks=cluster), status=1),
    ):
        assert "set cluster.network to trusted" in run.output.stderr
        assert reported(run) == []
    assert reported(project.run({**cluster, "network": "trusted"})) == ["ran"]


@pytest.mark.skipif(os.geteuid() != 0, reason="acting as another user takes root")
def test_another_user_of_the_host_reaches_neither_the_store_nor_the_runs_files(paceline):
    run = paceline.start(ledger_file(paceline, cpu_ranks(2)))
    [member, _] = run.supervisor_events("generation")[0]["members"]
    folder = Path(f"/tmp/paceline-net-{run.supervisor_events('routes')[0]['id']}-0")
    assert [stat.S_IMODE(path.stat().st_mode) for path in (folder, run.path)] == [0o700, 0o700]
    tries = (
        f"import socket\nprint(socket.socket(socket.AF_UNIX).connect_ex('{folder}/{member['port']}'))\n"
        f"print(socket.socket().connect_ex(('{member['address']}', {member['port']})))"
    )
    python = shutil.which("python3", path=os.defpath)
    results = {user: subprocess.check_output([python, "-c", tries], user=user, cwd="/").split() for user in (0, NOBODY)}
    assert results == {0: [b"0", b"111"], NOBODY: [b"13", b"111"]}  # EACCES is 13, and ECONNREFUSED 111.
    paceline("stop", run.path)
    wait_for(lambda: not folder.exists())


OWN_STORES = """
import torch.distributed as dist
from marked import report_tcp_sockets
rank = int(os.environ["RANK"])
if os.environ["GROUP_WORLD_SIZE"] == "1":
    os.environ["MASTER_ADDR"] = "localhost"
dist.init_process_group("gloo")
store = dist.TCPStore(os.environ["MASTER_ADDR"], int(os.environ["MASTER_PORT"]) + 1, 2, is_master=rank == 0)
store.set(f"from-{rank}", "hello")
assert store.get(f"from-{1 - rank}") == b"hello"
report_tcp_sockets()
dist.barrier()
"""


@pytest.mark.parametrize("hosts", [[["cpu", "cpu"]], [["cpu"], ["cpu"]]])
def test_a_script_may_say_localhost_and_serve_a_store_of_its_own(paceline, hosts):
    marked = (ROOT / "tests/support/projects/marked.py").read_text()
    cluster = {"hosts": [{"name": f"h{number}", "devices": devices} for number, devices in enumerate(hosts)]}
    assert reported(Project(paceline, {"marked.py": marked}, OWN_STORES).run(cluster)) == [[], []]


CHILD_WITH_STORE = """
import subprocess
serve = (
    "import sys; sys.path.append(''); import torch, marked\\n"
    "store = torch.distributed.TCPStore('localhost', 0, 1, True); marked.report_tcp_sockets()"
)
subprocess.run([sys.executable, "-I", "-c", serve], check=True)
"""


def test_a_store_in_a_child_process_is_private_even_if_that_ignores_pythonpath(paceline):
    marked = (ROOT / "tests/support/projects/marked.py").read_text()
    assert reported(Project(paceline, {"marked.py": marked}, CHILD_WITH_STORE).run()) == [[]]


NAMED_STORES = """
import json, socket, sys, torch.distributed as dist
from datetime import timedelta
from marked import report_tcp_sockets

def store(name, port, **options):
    return dist.TCPStore(name, port, timeout=timedelta(seconds=30), wait_for_workers=False, **options)

served = [store("a-router.invalid", 5000, is_master=True), store("::1", 5001, is_master=True, use_libuv=False)]
served[0].clone().set("host", sys.argv[1])
try:
    dist.TCPStore("198.51.100.7", 5000, timeout=timedelta(seconds=0.1))
    sys.exit("a store outside the run was taken for the one that has its port here")
except dist.DistError:
    pass
print("serving", flush=True)
print(json.dumps([store(name, 5000).get("host").decode() for name in input().split()]))
report_tcp_sockets()
# Other sockets of a process with PyTorch are left alone.
assert socket.getaddrinfo("127.0.0.1", 5000)[0][4] == ("127.0.0.1", 5000)
with socket.socket() as unlistened:
    unlistened.bind(("", 0))
    assert unlistened.getsockopt(socket.SOL_SOCKET, socket.SO_DOMAIN) == socket.AF_INET
input()
"""


@pytest.mark.usefixtures("make_lab")  # It skips the test where the lookups can't be kept in a network namespace.
def test_a_store_is_found_by_any_name_or_address_of_its_host():
    """The two hosts have one address in common, as behind two routers. SSH reaches the first through a tunnel."""
    addresses = {"0": ["first.invalid", "localhost", "192.0.2.1", "192.0.2.9"], "1": ["2001:db8::2", "192.0.2.9"]}
    names = "localhost 127.0.1.1 first.invalid 192.0.2.1 2001:db8:0::2 192.0.2.9"
    with Relays(2) as relays, contextlib.ExitStack() as stack:
        relays.link_all()
        ranks = []
        for host in (0, 1):
            env = {**env_on(relays, host), **shim.address_variables(addresses), "PYTHONUNBUFFERED": "1"}
            command = ["unshare", "--net", sys.executable, "-c", NAMED_STORES, str(host)]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            rank = subprocess.Popen(command, env=env, cwd=ROOT / "tests/support/projects", **pipes)
            ranks.append(stack.enter_context(rank))
        assert [rank.stdout.readline() for rank in ranks] == ["serving\n"] * 2
        for rank in ranks:
            print(names, file=rank.stdin, flush=True)
        assert ["".join(json.loads(rank.stdout.readline())) for rank in ranks] == ["000010", "110011"]
        assert [rank.stdout.readline() for rank in ranks] == ["SEEN []\n"] * 2
        assert [rank.communicate("\n") and rank.returncode for rank in ranks] == [0, 0]


def test_the_trial_all_reduce_passes_over_the_private_network():
    """Without a GPU, Gloo stands in for NCCL."""
    with Relays(2) as relays:
        relays.link_all()
        command = [sys.executable, "-m", "paceline.environment.nccl_trial", "gloo"]
        trials = [
            subprocess.Popen([*command, str(host), "0", "1"], env=env_on(relays, host), stdout=subprocess.PIPE)
            for host in (0, 1)
        ]
        assert [json.loads(trial.communicate()[0]) for trial in trials] == [{"failure": ""}] * 2


@pytest.fixture
def two_gpu_hosts(paceline):
    """Returns two hosts that each seem to have a GPU, and a CUDA build of PyTorch. NCCL really fails on them."""
    describing = (
        f"""case "$*" in *toolchain*) {sys.executable} "$@" | sed 's/"cuda": null/"cuda": "12.8"/'; exit;; esac"""
    )
    programs = {
        "nvidia-smi": 'case $1 in --query-gpu=*) echo "0, GPU-aaaa, Card"; echo "1, GPU-bbbb, Card";; esac',
        "gpu-python": f'{describing}\nexec {sys.executable} "$@"',
    }
    write(paceline.folder / "bin", {name: f"#!/bin/sh\n{text}\n" for name, text in programs.items()})
    for name in programs:
        (paceline.folder / "bin" / name).chmod(0o755)
    paceline.env["PATH"] = f"{paceline.folder}/bin:{paceline.env['PATH']}"
    python = str(paceline.folder / "bin/gpu-python")
    return {"hosts": [{"name": f"h{gpu}", "devices": [f"cuda:{gpu}"], "python": python} for gpu in (0, 1)]}


@pytest.mark.slow
def test_if_nccl_fails_the_engine_takes_gloo_and_a_script_fails(paceline, two_gpu_hosts):
    script = Project(paceline, script="report('ran')").run(two_gpu_hosts, status=1)
    [incident] = script.status()["incidents"]
    assert (incident["kind"], incident["fatal"], reported(script)) == ("nccl_failed", True, [])
    assert re.search(r"CUDA.*cluster\.network", incident["message"])

    # Its ranks go on to fail too, since the GPUs don't exist.
    engine = paceline.train(ledger_file(paceline, two_gpu_hosts), status=1)
    assert tuple(engine.status()["incidents"][0][key] for key in ("kind", "fatal")) == ("nccl_failed", False)
    assert engine.supervisor_events("launch")[0]["layout"]["backend"] == "cpu"
    assert len(engine.supervisor_events("routes")) == 1
