"""Tests which files of a project are copied for its ranks, and what the user is told about the others."""

import json
import os
import stat

import pytest

from support.command_line import cpu_ranks
from support.small_projects import PRELUDE, Project, reported, write
from support.sshd import make_key

pytestmark = pytest.mark.slow

EVERY_FILE = "report(sorted(os.path.join(top, name)[2:] for top, _, names in os.walk('.') for name in names))"


def failure_of(run):
    return run.output.stderr.partition("The run failed.")[2]


def test_files_that_git_tracks_are_copied_whatever_is_ignored(paceline):
    tracked = ["settings.json", "src/data/__init__.py", ".configs/base.yaml", "runs/first.sh", "ünï code.json"]
    untracked = ["other.json", "src/data/rows.csv", ".configs/local.yaml", "clone/data/x"]
    files = {".gitignore": "*.json\ndata/\nvendor/\nclone/\n", "secret.json": "", "src/lib/__init__.py": ""}
    project = Project(paceline, {**files, **dict.fromkeys(tracked + untracked, "")}, EVERY_FILE)
    write(project.folder, {"../library/table.json": "", "src/lib/.gitignore": "_version.py", "src/lib/_version.py": ""})
    for inside in (".", "../library", "clone"):
        project.git("init", inside=inside)
    project.git("add", ".", inside="clone")
    project.git("add", ".", inside="../library")
    project.git("commit", "-m", "First", inside="../library")
    project.git("submodule", "add", "-f", paceline.folder / "library", "vendor/library")
    project.git("add", "-f", "secret.json", *tracked)
    project.git("config", "core.fsmonitor", f"touch {paceline.folder}/monitored")

    [copied] = reported(project.run(exclude=["secret.json"]))
    assert {*tracked, "vendor/library/table.json", "src/lib/_version.py"} <= set(copied)
    assert {*untracked, "secret.json"} & set(copied) == set()
    assert not (paceline.folder / "monitored").exists()

    (project.folder / ".git/index").write_text("damaged")
    assert "git could not list the files of" in project.run().output.stdout


def test_gits_other_ignore_files_are_obeyed(paceline):
    project = Project(paceline, dict.fromkeys(["a.own", "b.mine", "c.named", "kept.own"], ""), EVERY_FILE)
    project.git("init")
    write(project.folder, {".git/info/exclude": "*.own\n", ".gitignore": "!kept.own\n"})
    write(paceline.folder / "home", {".config/git/ignore": "*.mine\n", "named": "*.named\n"})
    paceline.env.pop("XDG_CONFIG_HOME", None)
    assert reported(project.run()) == [[".gitignore", "c.named", "kept.own", "run.yaml", "train.py"]]
    project.git("config", "--global", "core.excludesFile", "~/named")
    assert reported(project.run()) == [[".gitignore", "b.mine", "kept.own", "run.yaml", "train.py"]]


def test_credentials_stay_on_this_machine_unless_they_are_named(paceline, sshd):
    make_key(paceline.folder / "key")
    key = (paceline.folder / "key").read_text()
    secrets = {
        ".env": "TOKEN=hunter2",
        "conf/.env.local": "TOKEN=hunter2",
        ".netrc": "password hunter2",
        "conf/gpu.example.org": key + "hunter2",
        "conf/tls.pem": "-----BEGIN CERTIFICATE-----\r\n" + key.replace("\n", "\r\n") + "hunter2",
        "account.json": json.dumps({"private_key": key, "id": "hunter2"}),
        "data/.env": "TOKEN=hunter2",
        "data/kaggle.json": json.dumps({"username": "me", "key": "hunter2"}),
        "data/old/id_ed25519.BAK": key + "hunter2",
    }
    ordinary = {
        "conf/public.pem": "-----BEGIN PUBLIC KEY-----",
        "environment.json": "{}",
        "data/sample.txt": f"A key is:\n{key}",
    }
    project = Project(paceline, {**secrets, **ordinary}, EVERY_FILE)
    project.git("init")
    project.git("add", "-f", ".")
    with_data = {"dataset": {"root": "data"}}

    def leaked_names(run):
        files = [path for top in (sshd.home, run.path / "code") for path in top.rglob("*") if path.is_file()]
        return {path.name for path in files if "blobs" not in path.parts and b"hunter2" in path.read_bytes()}

    run = project.run(sshd.cluster(), with_data, include=["conf/", "*"])
    assert leaked_names(run) == set()
    assert all({"conf/public.pem", "environment.json"} <= set(copied) for copied in reported(run))
    shown = run.output.stdout + run.output.stderr
    assert "not copied: .env, .netrc, account.json, conf/.env.local, conf/gpu.example.org, conf/tls.pem." in shown
    assert "gets them empty: .env, kaggle.json, old/id_ed25519.BAK." in shown
    assert leaked_names(project.run(sshd.cluster(), with_data, include=[".env", "*.pem", "conf/**"])) == {
        ".env",
        "tls.pem",
    }


def test_only_the_owner_can_enter_a_run_or_its_folders_on_a_host(paceline, sshd):
    def modes(folder, *names):
        return {stat.S_IMODE((folder / name).stat().st_mode) for name in names}

    # Paceline 0.1 has left these folders open, and the user has named one that others share.
    default, shared = sshd.home / ".local/share/paceline", sshd.home / "shared"
    for folder in (default, default / "work", shared, shared / "work"):
        folder.mkdir(parents=True)
        folder.chmod(0o755)
    project = Project(paceline, script="open('result', 'w')")
    for workdir in (default, shared, sshd.home / "new"):
        run = project.run(sshd.cluster(workdir=str(workdir)))
        assert modes(run.path, ".") == modes(workdir, "work", "runs", "code", "blobs") == {0o700}
        assert modes(workdir, ".") == {0o755 if workdir == shared else 0o700}


def test_include_takes_ignored_and_hidden_files_and_the_launch_names_the_rest(paceline):
    files = {
        ".gitignore": "*.bin\ndata/\nlogs/\n*.tmp\n",
        "train.bin": "",
        "data/deep/er/vocabulary.bin": "",
        "data/images/cat.png": "x" * 2_000_000,
        "logs/old.txt": "x" * 3000,
        ".assets/font": "",
        ".cache/x": "",
        "env/pyvenv.cfg": "",
        "env/lib/torch.bin": "",
        "env/lib/patched.py": "",
        "large.bin": "",
        **{f"sub/{number}.tmp": "x" * 1000 for number in range(5)},
    }
    project = Project(paceline, files, EVERY_FILE)
    stdout = project.run().output.stdout
    assert (
        "Left out of the run's copy of the project: data/ (2 MB), sub/{0.tmp, 1.tmp, +3} (5 kB), logs/ (3 kB)" in stdout
    )
    assert all(name in stdout for name in ("{large.bin, train.bin}", ".cache/", "env/"))
    assert "data/ (2 MB)" in project.run(flags=["--detach"]).output.stderr

    run = project.run(include=["*.bin", ".assets/", "env/lib/patched.py"], exclude=["large.bin"])
    included = ["train.bin", "data/deep/er/vocabulary.bin", ".assets/font", "env/lib/patched.py"]
    assert reported(run) == [sorted([".gitignore", "run.yaml", "train.py", *included])]
    assert "data/images/ (2 MB)" in run.output.stdout


def test_the_projects_folders_exist_on_every_host_also_after_a_resume(paceline, sshd):
    files = {
        ".gitignore": "*.pt\nout/\ngenerated/\n",
        "empty/nested/": "",
        "weights/old.pt": "",
        "out/log": "",
        "out/samples/": "",
        "out/checkpoint-5/state": "",
        "generated/__init__.py": "",
        "../elsewhere/": "",
    }
    # Only rank 0 fails, because the first failure ends the other rank, perhaps before that has reported.
    script = "if os.environ['RANK'] == '0': report(sorted(top for top, _, _ in os.walk('.'))); sys.exit(1)"
    project = Project(paceline, files, script)
    (project.folder / "linked").symlink_to("../elsewhere")
    run = project.run(sshd.cluster(), status=1)
    folders = [".", "./empty", "./empty/nested", "./linked", "./out", "./out/samples", "./weights"]
    assert reported(run) == [folders]
    write(project.folder, {"zoo/": ""})
    paceline("resume", run.path, status=1)
    [remote_work] = sshd.home.glob(".local/share/paceline/work/*")
    for work in (run.path / "work", remote_work):
        assert sorted("." + top[len(str(work)) :] for top, _, _ in os.walk(work)) == [*folders, "./zoo"]


def test_a_script_in_a_subfolder_works_beside_the_run_file(paceline):
    script = PRELUDE + "import helper; report(open(sys.argv[1]).read())"
    files = {"scripts/train.py": script, "scripts/helper.py": "", "scripts/own.txt": "own", "configs/a.yaml": "lr: 3"}
    project = Project(paceline, files)
    assert reported(project.run(None, {"script": {"path": "scripts/train.py", "args": ["configs/a.yaml"]}})) == [
        "lr: 3"
    ]

    workload = {"script": {"path": "scripts/train.py", "args": ["own.txt"]}}
    assert "own.txt lies beside the script" in failure_of(project.run(None, workload, status=1))
    assert reported(project.run(None, workload, module_search_roots=["scripts"])) == ["own"]


def test_a_run_keeps_the_project_folder_that_it_began_with(paceline):
    """In older runs, the script's folder was the default. Their run file names no folder, but their journal does."""
    script = PRELUDE + "report(open('own.txt').read()); sys.exit(1)"
    project = Project(paceline, {"scripts/train.py": script, "scripts/own.txt": "first"})
    run = project.run(None, {"script": {"path": "scripts/train.py"}}, module_search_roots=["scripts"], status=1)
    (run.path / "attempts/1/run.yaml").write_text(
        project.run_file(None, {"script": {"path": "scripts/train.py"}}).read_text()
    )
    write(project.folder, {"scripts/own.txt": "second"})
    paceline("resume", run.path, status=1)
    assert reported(run, 2) == ["second"]
    paceline("clone", run.path)
    assert str(project.folder / "scripts") in (project.folder / "run-copy.yaml").read_text().partition("roots")[2]


def test_a_script_that_lacks_an_ignored_file_fails_once_and_runs_with_the_remedy(paceline):
    project = Project(paceline, {".gitignore": "*.bin", "train.bin": "rows"}, "report(open('train.bin').read())")
    run = project.run({**cpu_ranks(2), "max_restarts": 3}, status=1)
    expected = (
        "train.bin was not copied, because of the rule '*.bin' in .gitignore. List it in workload.runtime.include"
    )
    assert expected in failure_of(run)
    assert [path.name for path in (run.path / "attempts").iterdir()] == ["1"]
    paceline("resume", run.path, "--set", "workload.runtime.include=[train.bin]")
    assert reported(run, 2) == ["rows", "rows"]


PARTLY_IGNORED_PROJECT = {
    ".gitignore": "data/\nlocal_*.py\ngenerated/\n*.png\n",
    "data/my rows.csv": "",
    "data/parts/a": "",
    "images/a.png": "",
    "local_settings.py": "",
    "lib/generated/tables.py": "",
    "lib/__init__.py": "",
    "lib/local_keys.py": "",
    ".private/key": "",
    "notes.md": "",
    "../common.yaml": "",
}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("open(os.path.dirname(__file__) + '/data/my rows.csv')", "data/my rows.csv was not copied"),
        ("open('./data/parts/new', 'w')", "data/parts was not copied, because of the rule 'data/'"),
        ("import local_settings", "local_settings.py was not copied, because of the rule 'local_*.py'"),
        ("import lib.generated.tables", "lib/generated/tables.py was not copied"),
        ("from lib import local_keys", "lib/local_keys.py was not copied"),
        ("open('.private/key')", "because .private is a hidden folder"),
        ("sys.exit('Could not find notes.md.')", "the rule '*.md' in workload.runtime.exclude"),
        ("import glob; glob.glob('images/*.png')[0]", "images/a.png was not copied"),
        ("import subprocess; subprocess.check_call(['cat', 'notes.md'])", "notes.md was not copied"),
        ("open('../common.yaml')", "common.yaml lies outside"),
        ("open('typo.csv')", None),
        ("{}['data']", None),
        ("import images.nothing", None),
    ],
)
def test_a_failure_names_the_rule_that_left_its_file_out(paceline, code, expected):
    output = failure_of(Project(paceline, PARTLY_IGNORED_PROJECT, code).run(exclude=["*.md"], status=1))
    if expected:
        assert expected in output
    else:
        assert "Error" in output
        assert "copied" not in output


def test_a_path_of_this_machine_is_explained_on_an_ssh_host(paceline, sshd):
    """A loopback host shares this machine's files, so the script raises the error itself."""
    script = f"if os.environ['RANK'] == '1': raise FileNotFoundError(2, 'No such file', '{paceline.folder}/app/a.csv')"
    run = Project(paceline, {"a.csv": ""}, script).run(sshd.cluster(), status=1)
    assert "app/a.csv is a path of this machine, and an SSH host has only its copy" in failure_of(run)


def test_a_workload_on_an_ssh_host_and_its_check_name_the_rule_too(paceline, sshd):
    code = "import os\ndef Workload(config):\n    open(os.path.abspath('data/my rows.csv'))\n"
    project = Project(paceline, {**PARTLY_IGNORED_PROJECT, "model.py": code})
    cluster = sshd.cluster()
    del cluster["hosts"][0]
    sshd.preinstall()
    path = project.run_file(cluster, {"script": None}, workload_factory="model:Workload")
    checks = json.loads(paceline("check", path, "--json", status=1).stdout)["checks"]
    [failed] = [check["message"] for check in checks if check["result"] == "failed"]
    assert "data/my rows.csv was not copied, because of the rule 'data/' in .gitignore" in failed
    assert "files_left_out" in [check["code"] for check in checks]
    run = project.run(None, {"script": None}, workload_factory="local_settings:Workload", status=1)
    assert "local_settings.py was not copied" in failure_of(run)
