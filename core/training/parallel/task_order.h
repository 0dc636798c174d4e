#pragma once

// The pipeline schedules, which order the stages' forward and backward passes over the micro-batches.
//
// A lane is one position in the pipeline. Under every schedule, a lane first runs some warm-up forward passes, then
// alternates one forward and one backward pass, and ends with the remaining backward passes.
//
// - GPipe (Huang et al., 2019) runs all forward passes as its warm-up, so it holds every micro-batch's activations.
// - 1F1B (PipeDream-Flush; Narayanan et al., 2021) warms up with one pass for each later lane. Its pipeline bubble is
//   the same as GPipe's, but it holds the activations of at most as many micro-batches as there are stages.
// - Interleaved 1F1B (Megatron-LM; Narayanan et al., 2021) gives each lane several shorter stages. That divides the
//   bubble by their number, at the price of more transfers.

#include "core/training/parallel/placement.h"

namespace paceline {

/// One stage's forward or backward pass over one micro-batch.
struct Task {
    int stage = 0;
    int microBatch = 0;
    bool backward = false;

    bool operator==(const Task&) const = default;
};

/// Returns the tasks of all stages in one order, sorted by when they are expected to end. That order keeps each lane's
/// schedule, and every dependency between stages.
///
/// A task's transfers follow it directly. Sorting by the end therefore makes a receiver post its receive before it
/// starts the task that the transfer overlaps.
std::vector<Task> orderTasks(const Placement& placement, Schedule schedule, int microBatches);

} // namespace paceline
