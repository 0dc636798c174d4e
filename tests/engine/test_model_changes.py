"""Tests that the engine follows what a workload does to its model during a run, or else refuses it by name."""

import pytest
import torch
from safetensors.torch import load_file

from support import plain_loop
from support.command_line import cpu_ranks
from support.model_parallel import with_model_parallel
from support.ordinary_runs import failure_of, ordinary_file, warnings_of
from support.projects import habits, ordinary
from support.python_runs import workload_file
from support.reference import assert_same_weights, batches

pytestmark = [pytest.mark.forked_ranks, pytest.mark.slow]


def assert_equals_plain_loop(run, workload, settings):
    assert_same_weights(run.weights(), plain_loop.train(workload, settings["training"]).weights)


@pytest.mark.parametrize("layout", [None, {"stages": 2, "micro_batches": 1}], ids=["replicas", "pipeline"])
def test_a_layer_that_is_unfrozen_at_the_third_call_trains_from_the_third_step(paceline, layout):
    settings = ordinary_file(paceline, "CountsToUnfreeze")
    run = paceline.train(with_model_parallel(settings, **layout) if layout else settings)
    assert_equals_plain_loop(run, ordinary.CountsToUnfreeze({}), settings)
    assert run.incidents() == []


def test_ranks_that_unfreeze_in_different_steps_stay_equal_and_get_a_warning(paceline):
    run = paceline.train(ordinary_file(paceline, "CountsToUnfreeze", {"lag": 2}))
    [warning] = warnings_of(run)
    assert "In step 3, 0.bias was frozen on this rank but not on another" in warning


@pytest.mark.parametrize("policy", ["cadence", "async"])
def test_a_layer_that_only_one_replica_unfreezes_is_averaged(paceline, policy):
    ddp = {
        "policy": policy,
        "anchor": 1,
        "max_anchor": 1,
        "max_batch_diff": 0,
        "outer": "slowmo",
        "compression": "bf16",
    }
    run = paceline.train(ordinary_file(paceline, "CountsToUnfreeze", {"lag": 100}, ddp=ddp, optimizer="adamw", lr=0.01))
    paceline("resume", run.path, "--set", "training.steps=12")
    saved = load_file(run.checkpoints()[-1])
    assert saved["replica/0/optimizer/step"].tolist() == [10, 10, 12, 12]
    assert saved["replica/1/optimizer/step"].tolist() == [0, 0, 12, 12]
    assert saved["averaging/outer_momentum/0.weight"].abs().sum() > 0


@pytest.mark.parametrize(
    ("name", "config"), [("CountsToUnfreeze", {"at": 5}), ("AtOneStep", {"norm": False, "factor": 3})]
)
def test_a_rank_without_samples_repeats_what_loss_did_on_another(paceline, name, config):
    config = {**config, "samples": 27}  # Step 3 has three samples.
    settings = ordinary_file(paceline, name, config)
    assert_equals_plain_loop(paceline.train(settings), getattr(ordinary, name)(config), settings)


def test_the_batch_that_is_tried_at_launch_uses_up_no_first_call(paceline):
    settings = ordinary_file(paceline, "SetsUpOnce")
    assert_equals_plain_loop(paceline.train(settings), ordinary.SetsUpOnce({}), settings)


def test_a_layer_stays_in_evaluation_mode_after_a_resume(paceline):
    settings = ordinary_file(paceline, "AtOneStep", {"norm": True, "samples": 96}, 1)
    run = paceline.train(settings, "--set", "training.steps=4")
    paceline("resume", run.path, "--set", "training.steps=8")
    assert_equals_plain_loop(run, ordinary.AtOneStep({"norm": True, "samples": 96}), settings)


def test_pruning_during_a_run_says_how_to_resume(paceline):
    [warning] = warnings_of(paceline.train(ordinary_file(paceline, "AtOneStep", {"norm": False, "prunes": True}, 1)))
    assert "have come or gone during the run: 2.weight, 2.weight_mask, 2.weight_orig" in warning


@pytest.mark.parametrize("outer", ["slowmo", "diloco"])
def test_outer_momentum_leaves_a_frozen_layer_alone(paceline, outer):
    ddp = {"policy": "cadence", "anchor": 1, "max_anchor": 1, "max_batch_diff": 0, "outer": outer}
    run = paceline.train(ordinary_file(paceline, "AtOneStep", {"norm": False}, ddp=ddp))
    first, last = map(load_file, run.checkpoints())
    assert first["model/0.weight"].equal(last["model/0.weight"])
    assert not first["model/2.weight"].equal(last["model/2.weight"])


def test_frozen_layers_take_no_optimiser_state(paceline):
    run = paceline.train(ordinary_file(paceline, "CountsToUnfreeze", {"at": 100}, optimizer="adamw"))
    assert {name for name in load_file(run.checkpoints()[-1]) if "exp_avg/" in name} == {
        "optimizer/exp_avg/2.weight",
        "optimizer/exp_avg/2.bias",
    }


@pytest.mark.parametrize("name", ["FreezesByConfig", "FreezesWithOptimizer"])
def test_a_resume_may_freeze_a_layer_and_the_others_keep_their_moments(paceline, name):
    settings = ordinary_file(
        paceline, name, {"frozen": False}, steps=3, lr=0.01, optimizer={"type": "adamw", "eps": 1e-3}
    )
    run = paceline.train(settings)
    paceline("resume", run.path, "--set", "training.steps=6", "--set", "workload.runtime.workload_config.frozen=true")
    workload = ordinary.Small({})
    torch.manual_seed(42)
    model = workload.model()
    optimizer = torch.optim.AdamW(model.parameters(), 0.01, eps=1e-3)
    for step, samples in enumerate(batches(48, 12, 6), 1):
        model[0].requires_grad_(step <= 3)
        model.zero_grad()
        workload.loss(model, plain_loop.batch_of(workload.dataset("train"), samples)).backward()
        optimizer.step()
    assert_same_weights(run.weights(), model.state_dict())


@pytest.mark.parametrize("hook", ["zero", "finite"])
def test_gradient_hooks_that_model_registers_are_run(paceline, hook):
    settings = ordinary_file(paceline, "Hooked", {"hook": hook})
    assert_equals_plain_loop(paceline.train(settings), ordinary.Hooked({"hook": hook}), settings)


def test_a_hook_that_draws_noise_draws_the_same_on_all_ranks(paceline):
    run = paceline.train(ordinary_file(paceline, "Hooked", {"hook": "noise"}))
    assert min(run.values("grad_norm")) > 1
    assert not any(run.events("note", rank) for rank in (0, 1))


def test_a_resume_names_the_hook_that_it_lacks(paceline):
    run = paceline.train(ordinary_file(paceline, "Hooked", {"hook": "once"}, steps=3))
    paceline("resume", run.path, "--set", "training.steps=6")
    [warning] = warnings_of(run)
    assert "0.bias had a gradient hook that is now missing" in warning


def test_a_discriminator_that_is_stepped_by_hand_fails_the_run_by_name(paceline):
    incident = failure_of(paceline, ordinary_file(paceline, "Discriminator"))
    assert (incident["kind"], incident["rank"]) == ("weights_differ", 1)
    assert "critic.weight differs between ranks" in incident["message"]
    assert "a second optimiser in loss()" in incident["message"]


def test_a_difference_in_the_last_bit_is_rounding(paceline):
    run = paceline.train(ordinary_file(paceline, "Changes", {"change": "last_bit"}))
    assert [note["message"]["code"] for note in run.events("note", 1)] == ["weights_differed"]


def test_local_sgd_averages_a_frozen_weight_that_the_workload_updates(paceline):
    ddp = {"policy": "cadence", "anchor": 1, "max_anchor": 1, "max_batch_diff": 0, "partition_ratios": [1, 1]}
    run = paceline.train(ordinary_file(paceline, "Changes", {"change": "statistic"}, ddp=ddp))
    inputs = ordinary.Small({}).dataset("train").tensors[0]
    torch.testing.assert_close(run.weights()["0.seen"], inputs[batches(48, 12, 2)[1]].mean(0))


@pytest.mark.parametrize(
    ("name", "config", "stages", "expected_text"),
    [
        ("Changes", {"change": "statistic"}, None, "0.seen differs between ranks"),
        ("Changes", {"change": "replace"}, None, "added 2.weight to the model during the run"),
        ("Changes", {"change": "double"}, None, "changed 0.seen from [8] Float cpu to [8] Double cpu"),
        ("Hooked", {"hook": "noise", "backward": True}, None, "whose hook would then change it twice"),
        ("Changes", {"change": "after_call"}, 2, "Make the change before the call"),
        ("Changes", {"change": "backward"}, 2, "loss() can't call backward()"),
        ("Sizes", {"samples": 24, "norm": "SyncBatchNorm"}, None, "1 is a SyncBatchNorm"),
    ],
)
def test_what_cannot_be_followed_is_refused(paceline, name, config, stages, expected_text):
    settings = ordinary_file(paceline, name, config)
    assert (
        expected_text
        in paceline.train(with_model_parallel(settings, stages=stages) if stages else settings, status=1).output.stderr
    )


def test_freezing_after_the_call_reaches_an_earlier_stage(paceline):
    settings = ordinary_file(paceline, "Changes", {"change": "freeze_after_call"})
    run = paceline.train(with_model_parallel(settings, stages=2, micro_batches=1))
    assert_equals_plain_loop(run, ordinary.Changes({"change": "freeze_after_call"}), settings)


@pytest.mark.parametrize("name", ["Habits", "OwnOptimizer"])
def test_a_rank_that_joins_again_follows_what_has_changed(paceline, name):
    changes = {
        "transpose_memory": 2,
        "scale_hook": 2,
        "alternate": 3,
        "unfreeze" if name == "Habits" else "add_group": 2,
    }
    config = {"habits": changes, "pause": 0.05}
    crash = {"rank": 1, "step": 6, "marker": str(paceline.folder / "crashed")}
    training = {"steps": 300}
    if name == "Habits":
        training.update(lr=0.002, optimizer=plain_loop.OPTIMIZERS["adamw"])
    settings = workload_file(paceline, f"habits:{name}", {**config, "crash": crash}, cpu_ranks(2), **training)
    run = paceline.train(settings)
    assert [event["step"] < 300 for event in run.events("regrouped", 1)] == [True]
    plain = plain_loop.train(getattr(habits, name)({"habits": changes}), settings["training"])
    assert_same_weights(run.weights(), plain.weights, 1e-3)
