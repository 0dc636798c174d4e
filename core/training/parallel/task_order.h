#pragma once

#include "core/training/parallel/placement.h"

namespace paceline {

/// One stage's forward or backward pass over one micro-batch.
struct Task {
    int stage = 0;
    int micro = 0;
    bool backward = false;

    bool operator==(const Task&) const = default;
};

/// The tasks of the stages in one lane, in the schedule's order.
std::vector<Task> laneTasks(Schedule schedule, int lane, int lanes, int stages, int microBatches);

/// All tasks in one order that keeps each lane's and every dependency: by when they are expected to end. A transfer
/// that follows its task in this order is then asked for before the receiver starts on the task that it overlaps.
std::vector<Task> orderTasks(const Placement& placement, Schedule schedule, int microBatches);

} // namespace paceline
