"""Tests that saving a checkpoint needs hardly more memory than training."""

import re

import pytest
import torch
from safetensors.torch import load_file

from support.python_runs import workload_file
from support.save_memory import peaks_by_rank

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("policy", "own_optimizer"), [("sync", True), ("cadence", False), ("async", True)])
def test_saving_needs_at_most_a_tenth_more_memory_than_training(paceline, policy, own_optimizer):
    run, peaks = peaks_by_rank(paceline, policy, own_optimizer, ranks=3, layers=5)
    assert all(peak.training > 12 and peak.saving < 1.1 * peak.training for peak in peaks), peaks
    if not own_optimizer:
        # The mean is computed a chunk at a time, and this tensor has several.
        saved = load_file(run.checkpoints()[-1])
        moments = [saved[f"replica/{rank}/optimizer/exp_avg/4.weight"] for rank in range(3)]
        assert not torch.equal(moments[0], moments[2])
        torch.testing.assert_close(saved["optimizer/exp_avg/4.weight"], sum(moments) / 3, rtol=1e-4, atol=1e-9)


def test_a_save_allocates_its_large_buffers_only_once(paceline):
    # A buffer for each block would fragment glibc's heap, and raise the peak by a random amount.
    config = {"layers": 2, "own_optimizer": False}
    ddp = {"policy": "cadence", "progressive": False, "anchor": 2, "max_anchor": 2}
    training = {"global_batch_size": 6, "steps": 4, "checkpoint_every_steps": 2, "checkpoint_in_background": False}
    run = paceline.train(workload_file(paceline, "wide:ProfiledWide", config, 3, ddp, **training))
    logs = [(run.path / f"attempts/1/rank-{rank}.log").read_text() for rank in range(3)]
    counts = [int(re.search(r"large allocations (\d+)", log)[1]) for log in logs]
    # Each rank has a buffer for copies of its own tensors.
    # A sender also has one for its messages, and the leader has one for each sender.
    assert counts == [3, 2, 2]
