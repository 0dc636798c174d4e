"""Tests how a fine-tune's hosts get its packages and its model, with a real sshd and a mock of the Hugging Face Hub."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from support import tiny_models
from support.command_line import ROOT, wait_for
from support.hub_runs import CLUTTER, LIBRARIES, MODEL, MODEL_FILES, Machines, needs_libraries, with_libraries
from support.mock_hub import MockHub

pytestmark = needs_libraries

TOKEN = "hf_kqZrTbWnXcVmLpYdGsHjAeUoFi"
# It opens an adapter and a merged model as their users would, and compares their outputs with the pretrained model's.
COMPARE_EXPORTS = """
import json, sys, peft, torch, transformers
base_folder, adapter_folder, merged_folder = sys.argv[1:]
load = transformers.AutoModelForCausalLM.from_pretrained
tokenizer = transformers.AutoTokenizer.from_pretrained(merged_folder)
inputs = tokenizer.apply_chat_template([{"role": "user", "content": "What is rain?"}], return_tensors="pt")
base = load(base_folder)(**inputs).logits
adapted = peft.PeftModel.from_pretrained(load(base_folder), adapter_folder)(**inputs).logits
merged = load(merged_folder)(**inputs).logits
print(json.dumps([(adapted - base).abs().max().item(), (adapted - merged).abs().max().item()]))
"""
WRITE_WIDE_MODEL = """
import sys
sys.path.append(sys.argv[2])
from support import tiny_models
tiny_models.write_causal_model(sys.argv[1], hidden_size=768, intermediate_size=3072)
print("null")
"""
OWN_CODE = """
import os, pathlib, transformers
pathlib.Path(os.environ["HOME"], "own-code-ran").touch()
class Tiny(transformers.LlamaForCausalLM):
    pass
"""


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return tiny_models.build("causal", tmp_path_factory.mktemp("tiny") / "model")


@pytest.fixture
def hub():
    server = MockHub()
    yield server
    server.stop()


@pytest.fixture
def make_machines(paceline, hub):
    made = []
    yield lambda **options: made.append(Machines(paceline, hub, **options)) or made[-1]
    paceline.close()
    for machines in made:
        machines.sshd.stop()


@pytest.fixture
def machines(make_machines):
    return make_machines()


def activities(run, host):
    return [event["message"]["text"] for event in run.supervisor_events("activity") if event["host"] == host]


def files_with(text, folder):
    return [path for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


def assert_exports_agree(paceline, model):
    change, merging_error = with_libraries(
        COMPARE_EXPORTS, model, paceline.folder / "adapter", paceline.folder / "merged"
    )
    assert change > 0.01
    assert merging_error < 1e-4


def provision(machines, **options):
    """Launches a run, and ends it as soon as its hosts have all that they need."""
    run = machines.paceline.train(machines.run_file(**options), "--detach")
    wait_for(lambda: run.supervisor_events("launch") or run.status()["state"] == "failed")
    assert run.supervisor_events("launch"), run.status()["incidents"]
    machines.paceline.close()
    return run


def fail_to_provision(machines, **options):
    return machines.paceline.train(machines.run_file(**options), status=1)


@pytest.mark.slow
def test_all_hosts_and_attempts_load_one_commit_and_the_token_is_stored_nowhere(paceline, machines, hub, model):
    first = hub.push(MODEL, model, CLUTTER, token=TOKEN)
    box_door = hub.door()

    def move_main_to_broken_weights():
        wait_for(lambda: paceline.runs[0].supervisor_events("model_revision"))
        hub.push(MODEL, model, {"model.safetensors": b"broken"}, token=TOKEN)

    box_door.before_listing = move_main_to_broken_weights
    paceline.env["HF_TOKEN"] = TOKEN
    settings = machines.run_file(box_env={"HF_ENDPOINT": box_door.url})
    settings["workload"]["runtime"] = {"forward_env": ["HF_TOKEN"]}  # To the host, its door is a mirror.
    run = paceline.train(settings)
    assert run.status()["model_revision"] == first
    assert first in paceline("status", run.path).stdout
    assert "HF_" not in run.output.stdout + run.output.stderr
    assert run.incidents() == []
    for door in hub.doors:
        assert {name for commit, name in door.downloads if commit == first} | {"config.json"} == MODEL_FILES
        assert {name for commit, name in door.downloads if commit != first} <= {"config.json"}
        assert door.tokens == {TOKEN}
    assert "Downloading %1, %2: %3%" in activities(run, "box")
    assert machines.models_on_box() == []

    shutil.rmtree(machines.sshd.home / ".cache/huggingface")
    box_door.downloads.clear()
    paceline("resume", run.path, "--set", "training.steps=4")
    assert (run.status()["step"], run.status()["model_revision"]) == (4, first)
    assert set(box_door.downloads) == {(first, name) for name in MODEL_FILES}
    assert len(run.supervisor_events("model_revision")) == 1

    # The cache serves an export without the hub.
    paceline.env["HF_ENDPOINT"] = machines.dead_url
    assert "PeftModel" in paceline("export", run.path, "--as", "hf", "-o", "adapter").stdout
    paceline("export", run.path, "--as", "hf", "-o", "merged", "--merge")
    assert_exports_agree(paceline, model)
    adapter = json.loads((paceline.folder / "adapter/adapter_config.json").read_text())
    assert (adapter["base_model_name_or_path"], adapter["revision"]) == (MODEL, first)
    assert files_with(TOKEN, paceline.folder) == []

    (paceline.folder / MODEL).parent.mkdir()
    (paceline.folder / MODEL).symlink_to(model)
    assert (
        "that name now means the folder" in paceline("resume", run.path, "--set", "training.steps=9", status=2).stderr
    )


@pytest.mark.slow
def test_a_machine_without_pytorch_sends_the_model_to_a_host_without_the_hub(paceline, machines, hub, model):
    commit = hub.push(MODEL, model, CLUTTER)
    machines.take_pytorch_from_this_machine()
    silent = hub.door()
    silent.hangs_on = ""
    box_env = {"HF_ENDPOINT": silent.url, "HF_HUB_ETAG_TIMEOUT": 1}
    run = paceline.start(machines.run_file(["box"], box_env, steps=100_000), step=3)
    assert machines.names_sent_to_box() == MODEL_FILES
    assert set(hub.main_door.downloads) == {(commit, name) for name in MODEL_FILES}
    [entry] = machines.models_on_box()
    assert entry["in_use"]
    assert "is in use" in machines.files_on_box("--remove", entry["name"], status=1).stderr
    paceline("stop", run.path)
    machines.files_on_box("--remove", entry["name"])
    assert machines.models_on_box() == []

    for folder, *flags in (["adapter"], ["merged", "--merge"]):
        assert "Host box: Fetching" in paceline("export", run.path, "--as", "hf", "-o", folder, *flags).stderr
    assert_exports_agree(paceline, model)
    assert list((machines.sshd.home / ".local/share/paceline/exports").iterdir()) == []


@pytest.mark.slow
def test_a_folder_is_sent_without_what_loading_does_not_need(paceline, machines, model):
    folder = paceline.folder / "models/base"
    for name, content in {**CLUTTER, ".git/config": b"[core]"}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    for name in MODEL_FILES:  # The hub's cache has such links.
        (folder / name).symlink_to(model / name)
    run = paceline.train(machines.run_file(["box"], model="models/base", method="full"))
    assert machines.names_sent_to_box() == MODEL_FILES
    assert run.status()["model_revision"] is None
    assert "--as hf" in run.output.stdout

    assert "no adapter to merge" in paceline("export", run.path, "--as", "hf", "-o", "tuned", "--merge").stderr
    assert {path.name for path in (paceline.folder / "tuned").iterdir()} >= MODEL_FILES
    (paceline.folder / "elsewhere").mkdir()
    clone = paceline("clone", run.path, "-o", "elsewhere/clone.yaml").stdout.strip()
    settings = json.loads(paceline("validate", clone, "--json").stdout)["settings"]
    assert settings["workload"]["fine_tune"]["model"] == str(folder)

    # Without its folder, the text "models/base" would name a stranger's model on the hub.
    shutil.rmtree(folder)
    assert "has gone. Put it back" in paceline("resume", run.path, "--set", "training.steps=9", status=2).stderr
    assert "has gone. Put it back" in paceline("export", run.path, "--as", "hf", "-o", "tuned", status=2).stderr
    assert machines.hub.main_door.downloads == []


@pytest.mark.slow
def test_a_lora_runs_directory_is_far_smaller_than_its_model(paceline, machines):
    folder = paceline.folder / "wide"
    with_libraries(WRITE_WIDE_MODEL, folder, ROOT / "tests")
    settings = machines.run_file(["box"], model=str(folder), steps=4)
    run = paceline.train(settings)
    assert run.status()["step"] == 4
    run_bytes = sum(path.stat().st_size for path in run.path.rglob("*"))
    assert run_bytes < (folder / "model.safetensors").stat().st_size / 10


@pytest.mark.slow
@pytest.mark.parametrize("is_trusted", [False, True])
def test_the_models_own_code_runs_only_if_the_run_file_says_so(paceline, machines, hub, model, is_trusted):
    config = {**json.loads((model / "config.json").read_text()), "auto_map": {"AutoModelForCausalLM": "own.Tiny"}}
    hub.push(MODEL, model, {"config.json": json.dumps(config).encode(), "own.py": OWN_CODE.encode()})
    paceline.train(machines.run_file(["box"], trust_remote_code=is_trusted))
    assert ("own.py" in {name for _, name in hub.main_door.downloads}) == is_trusted
    assert (machines.sshd.home / "own-code-ran").exists() == is_trusted


@pytest.mark.slow
def test_a_kernel_that_the_model_names_is_not_downloaded(paceline, machines, hub, model):
    config = {**json.loads((model / "config.json").read_text()), "attn_implementation": "kernels-community/attention"}
    hub.push(MODEL, model, {"config.json": json.dumps(config).encode()})
    run = paceline.train(machines.run_file(["here"]), status=1)
    assert [path for path in hub.main_door.paths if "kernels" in path] == []
    assert "set workload.fine_tune.trust_remote_code" in run.output.stderr


@pytest.mark.slow
def test_a_check_names_the_packages_and_the_commit(paceline, machines, hub, model):
    commit = hub.push(MODEL, model, branch="v2")
    path, _ = paceline.write(machines.run_file(["here"], revision="v2"))
    checks = json.loads(paceline("check", path, "--json").stdout)["checks"]
    messages = {check["code"]: check["message"] for check in checks}
    assert "peft>=" in messages["packages_present"]
    assert commit in messages["model_revision"]


@pytest.mark.slow
def test_a_login_on_this_machine_serves_a_host(paceline, machines, hub, model):
    hub.push(MODEL, model, token=TOKEN)
    login = paceline.folder / "home/.cache/huggingface/token"
    login.parent.mkdir(parents=True)
    login.write_text(TOKEN + "\n")
    provision(machines, hosts=["box"])
    assert machines.models_on_box() == []  # It has downloaded the model itself.
    assert files_with(TOKEN, paceline.folder) == [login]


@pytest.mark.slow
@pytest.mark.parametrize("is_in_run_file", [False, True])
def test_a_host_with_a_mirror_is_not_given_the_token(paceline, make_machines, hub, model, is_in_run_file):
    hub.push(MODEL, model, token=TOKEN)
    mirror = hub.door()
    machines = make_machines() if is_in_run_file else make_machines(host_variables=f"HF_ENDPOINT={mirror.url}")
    paceline.env["HF_TOKEN"] = TOKEN
    provision(machines, hosts=["box"], box_env={"HF_ENDPOINT": mirror.url} if is_in_run_file else None)
    assert (mirror.tokens, mirror.downloads) == (set(), [])
    assert machines.names_sent_to_box() == MODEL_FILES


@pytest.mark.slow
def test_a_cached_model_needs_no_hub_but_half_of_one_does(paceline, machines, hub, model):
    commit = hub.push(MODEL, model)
    hub.main_door.hangs_on = "GET .*model.safetensors"
    stopped = paceline.train(machines.run_file(["here"]), "--detach")
    assert hub.main_door.is_hanging.wait(60)
    paceline("stop", stopped.path)
    wait_for(lambda: not paceline.processes())
    paceline.env["HF_HUB_OFFLINE"] = "1"
    assert "has not been downloaded before" in fail_to_provision(machines, hosts=["here"]).output.stderr

    hub.main_door.hangs_on = None
    del paceline.env["HF_HUB_OFFLINE"]
    provision(machines, hosts=["here"])
    hub.push(MODEL, model)
    paceline.env["HF_ENDPOINT"] = machines.dead_url
    run = provision(machines, hosts=["box"])
    assert run.status()["model_revision"] == commit
    assert "model_from_cache" in [event["message"]["code"] for event in run.supervisor_events("notice")]
    assert machines.names_sent_to_box() == MODEL_FILES


@pytest.mark.slow
def test_a_host_whose_download_stalls_is_sent_the_files(machines, hub, model):
    hub.push(MODEL, model)
    stalling = hub.door()
    stalling.hangs_on = "GET .*model.safetensors"
    provision(machines, hosts=["box"], box_env={"HF_ENDPOINT": stalling.url, "HF_HUB_DOWNLOAD_TIMEOUT": 1})
    assert stalling.is_hanging.is_set()
    assert machines.names_sent_to_box() == MODEL_FILES


@pytest.mark.parametrize("host", ["here", "box"])
@pytest.mark.parametrize(
    ("fine_tune", "kind", "remedy"),
    [
        ({"model": "tests/unknown"}, "model_not_found", "Check the name"),
        ({"model": "tests/gated"}, "model_gated", "hf auth login"),
        ({"revision": "v9"}, "revision_not_found", "no branch, tag or commit v9"),
        ({"model": "tests/adapter"}, "no_model", "is an adapter"),
    ],
)
def test_what_the_hub_refuses_is_explained(paceline, machines, hub, model, host, fine_tune, kind, remedy):
    hub.push(MODEL, model)
    hub.push("tests/gated", model, token="another")
    (paceline.folder / "empty").mkdir()
    hub.push("tests/adapter", paceline.folder / "empty", {"adapter_config.json": b"{}"})
    paceline.env["HF_TOKEN"] = TOKEN
    run = fail_to_provision(machines, hosts=[host], **fine_tune)
    assert run.incidents() == [(kind, None)]
    assert remedy in run.output.stderr
    assert TOKEN not in run.output.stdout + run.output.stderr
    assert files_with(TOKEN, paceline.folder) == []


@pytest.mark.parametrize("token", [f"{TOKEN}\u2019", f"{TOKEN}\x01 x"])
def test_an_error_about_a_malformed_token_does_not_quote_it(paceline, machines, hub, model, token):
    hub.push(MODEL, model, token=TOKEN)
    paceline.env["HF_TOKEN"] = token
    run = fail_to_provision(machines, hosts=["box"])
    assert "HF_TOKEN" in run.output.stderr
    assert TOKEN not in run.output.stdout + run.output.stderr
    assert files_with(TOKEN, paceline.folder) == []


def test_no_hub_anywhere(paceline, machines):
    paceline.env["HF_ENDPOINT"] = machines.dead_url.replace("//", "//user:letmein@")
    run = fail_to_provision(machines, hosts=["box"])
    assert "neither can this machine" in run.output.stderr
    assert "give a folder with the model" in run.output.stderr
    assert files_with("letmein", paceline.folder) == []


def test_missing_packages_are_named_on_a_host_and_on_this_machine(paceline, machines):
    del paceline.env["PYTHONPATH"]
    settings = machines.run_file(["here"])
    settings["workload"]["runtime"] = {"requirements": ["no-such-package"]}
    lacking = paceline.train(settings, status=1).output.stderr
    assert "lacks these packages: transformers>=5.27, peft>=0.22, datasets>=5.2, no-such-package." in lacking

    run = fail_to_provision(machines, hosts=["box"], box_env={"HF_ENDPOINT": machines.dead_url})
    assert run.incidents() == [("packages_missing", None)]
    assert "this machine has to download the model" in run.output.stderr
    assert "huggingface_hub" in run.output.stderr


def test_a_preview_fetches_no_weights_and_a_launch_fetches_all_shards(machines, hub, model):
    def download(part, *flags):
        query = {"model": MODEL, "revision": "", "part": part, "with_code": False}
        env = {**machines.paceline.env, "PYTHONPATH": os.pathsep.join([str(ROOT / "core/python"), LIBRARIES])}
        command = [sys.executable, "-m", "paceline.fine_tune.hub", *flags]
        output = subprocess.check_output(command, env=env, input=json.dumps(query), text=True)
        return json.loads(output.splitlines()[-1])

    shards = {f"model-{number}-of-3.safetensors": bytes([number]) * 100 for number in (1, 2, 3)}
    index = json.dumps({"weight_map": dict(zip("abc", shards, strict=True))}).encode()
    commit = hub.push(MODEL, model, {**CLUTTER, **shards, "model.safetensors.index.json": index})
    del hub.repositories[MODEL].commits[commit]["model.safetensors"]
    small = MODEL_FILES - {"model.safetensors"}

    assert set(download("tokenizer")["files"]["names"]) == small
    assert {name for _, name in hub.main_door.downloads} == small
    assert download("weights", "--cached")["error"]["code"] == "model_not_cached"
    files = download("weights")["files"]
    assert set(files["names"]) == {*small, *shards, "model.safetensors.index.json"}
    assert len(hub.main_door.downloads) == len(files["names"])
    assert download("weights", "--cached")["files"] == files
