"""Tests that the JSON Schema of run files, in a real validator, agrees with `paceline validate`.

PACELINE_TEST_MUTATIONS sets how many random changes are tried.
"""

import copy
import json
import os
import random
import re
import subprocess

import jsonschema
import pytest
import yaml

from support.command_line import PROGRAM, ROOT

FILES = sorted((ROOT / "resources").rglob("*.yaml"))
# These are the problems that a schema can detect. The rest need files, devices, the layers' sizes or arithmetic.
DETECTABLE_BY_SCHEMA = {
    *("bad_value", "unknown_key", "dotted_key", "not_a_mapping", "missing", "decimal_comma", "one_workload"),
    *("no_layers", "no_hosts", "two_batch_sizes", "nesterov", "bad_mode", "mode_conflict", "bad_hash", "bad_factory"),
    *("bad_requirement", "bad_ssh"),
}
VALUES = [None, True, False, 0, 1, 2, -1, 0.5, 1.5, 3.0, 1e10, "", " ", "auto", "off", "yes", "two words", "0,5", "a:b"]
VALUES += [[], [1], [0.5, 0.5], [2, 2, 2], [-1, 1], ["cpu"], ["hot"], [[1]], [None], {}, {"a": 1}, {"a b": [1]}]


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(subprocess.check_output([PROGRAM, "schema"]))
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


@pytest.fixture
def problems_of(paceline):
    (paceline.folder / "train.py").touch()

    def validate(text):
        path = paceline.folder / "run.yaml"
        path.write_text(text)
        result = subprocess.run([PROGRAM, "validate", path, "--json"], capture_output=True, env=paceline.env)
        return json.loads(result.stdout)["problems"]

    return validate


def table_rows():
    """Yields each key of the reference page, with the words and numbers that it takes.

    The schema plays no part in this.
    """
    for key, takes in re.findall(r"^\| `([^`]+)` \| (.*?) \|", (ROOT / "docs/settings.md").read_text(), re.MULTILINE):
        yield key, re.findall(r"[\w.]+", takes)


def with_value(settings, key, value):
    """Returns a copy of `settings` with `key` set. Any mapping or list on the way to it is made if it is missing."""
    settings = copy.deepcopy(settings)
    *steps, last = [int(step) if step.isdigit() else step for step in key.replace("[]", ".0").split(".")]
    node = settings
    for step, following in zip(steps, [*steps, last][1:], strict=True):
        empty = [{}] if isinstance(following, int) else {}
        held = node[step] if isinstance(node, list) else node.get(step)
        child = held if held and type(held) is type(empty) else empty
        node[step] = child
        node = child
    node[last] = value
    return settings


def mutations(count):
    """Yields random changes to the example run files, each as (key, value, changed settings)."""
    rng = random.Random(8)
    files = [yaml.safe_load(path.read_text()) for path in FILES]
    rows = [row for row in table_rows() if "." in row[0] or row[0] in ("name", "version")]
    layers = [row for row in table_rows() if row not in rows]
    for _ in range(count):
        settings = rng.choice(files)
        key, words = rng.choice(rows)
        kind = rng.choice(["any", "any", "edge", "edge", "edge", "key", "group", "layer"])
        numbers = [float(word) for word in words if re.fullmatch(r"[\d.]+", word)]
        value = rng.choice(VALUES)
        if kind == "edge" and numbers:
            value = rng.choice(numbers) + rng.choice([-1, -0.001, 0, 0, 0.001, 1])
        elif kind == "edge":
            value = rng.choice([str, str.upper, lambda word: word + "x"])(rng.choice(words))
        elif kind == "key":
            key += "s"
        elif kind == "group":
            key = key.rpartition(".")[0] or key
        elif kind == "layer":
            name, options = rng.choice(layers)
            options = [word for word in options if word[0].isalpha()] + ["repeat", "name"]
            layer = {option: rng.choice([1, 2, 2, value]) for option in rng.sample(options, rng.randrange(3))}
            settings = yaml.safe_load((ROOT / "resources/examples/fashion-cnn.yaml").read_text())
            key = "workload.model.layers.1"
            value = rng.choice([name, *[{"type": name, **layer}] * 4])
        yield key, value, with_value(settings, key, value)


@pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(ROOT / "resources")))
def test_examples_and_templates_fit(validator, path):
    validator.validate(yaml.safe_load(path.read_text()))


@pytest.mark.parametrize(
    ("change", "valid"),
    [
        ("training: {lr: 1e-3, steps: '1_000', optimizer: Adam-W, shuffle: 'off', precision: bfloat16}", True),
        ("training: {scheduler: step}", False),
        ("training: {scheduler: {type: step, step_size: 5}}", True),
        ("training: {batch_size: 1, global_batch_size: 2}", False),
        ("training: {batch_size: null, global_batch_size: 2}", True),
        ("training: {optimizer: {type: sgd, nesterov: true}}", False),
        ("training: {optimizer: {type: sgd, nesterov: true, momentum: 0.9}}", True),
        ("training: {optimizer: {betas: '0.9, 0.99'}}", True),
        ("ddp: {max_grad_norm: off, mode: gloo-cadence, policy: cadence, backend: cpu}", True),
        ("ddp: {mode: cpu-async, policy: sync}", False),
        ("ddp: {speed_hint: {ratio: 2}}", False),
        ("cluster: {hosts: [{devices: [cuda: 0, 'CPU:0-1'], ssh: 'me@[::1]:22', address: 'fd00::1'}]}", True),
        ("cluster: {hosts: [{devices: 'cpu, cpu', address: 10.0.0.1}]}", True),
        ("cluster: {hosts: [{devices: [gpu0]}]}", False),
        ("cluster: {hosts: [{address: attic}]}", False),
        ("workload: {runtime: {workload_factory: 'a.b:C', requirements: ['timm[x]>=1.0,<2']}}", True),
        ("workload: {script: {path: train.py}, runtime: {workload_factory: 'a:b'}}", False),
        ("x-mine: [anything]", True),
    ],
)
def test_spellings_and_rules_across_keys(validator, problems_of, change, valid):
    text = change if change.startswith("workload") else "workload: {runtime: {workload_factory: 'a:b'}}\n" + change
    assert validator.is_valid(yaml.safe_load(text)) == valid
    assert all(problem["severity"] != "error" for problem in problems_of(text)) == valid


def test_the_schema_agrees_with_validate_on_mutations(validator, problems_of):
    count = int(os.environ.get("PACELINE_TEST_MUTATIONS", 150))
    disagreements = []
    refused = 0
    for key, value, settings in mutations(count):
        problems = problems_of(json.dumps(settings))
        errors = {problem["code"] for problem in problems if problem["severity"] == "error"}
        unused = any(problem["code"] == "no_use" for problem in problems)
        fits = validator.is_valid(settings)
        refused += not fits
        wrongly_accepted = fits and errors & DETECTABLE_BY_SCHEMA
        wrongly_refused = not fits and not errors and not unused
        if wrongly_accepted or wrongly_refused:
            disagreements.append((key, value, fits, problems))
    assert disagreements == []
    assert count / 4 < refused < count * 3 / 4
