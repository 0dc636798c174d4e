#include "core/training/parallel/task_order.h"

#include <queue>
#include <tuple>

namespace paceline {
namespace {

/// Returns the tasks of one lane, in the order of the schedule.
std::vector<Task> scheduleLane(Schedule schedule, int lane, int laneCount, int stageCount, int microBatches) {
    const int stagesPerLane = stageCount / laneCount;
    const int forwardPasses = microBatches * stagesPerLane;
    const int laterLanes = laneCount - 1 - lane;
    // The warm-up is the number of forward passes before the lane starts to alternate.
    int warmup = laterLanes;
    if (schedule == Schedule::GPipe) {
        warmup = forwardPasses;
    } else if (stagesPerLane > 1) {
        warmup = (stagesPerLane - 1) * laneCount + 2 * laterLanes; // This is Megatron-LM's formula.
    }
    warmup = std::min(warmup, forwardPasses);

    // A lane with several stages takes a group of `laneCount` micro-batches through each of them in turn, and then the
    // next group. Its backward passes go through the stages in reverse.
    const auto nthPass = [&](int index, bool backward) {
        const int turn = index / laneCount % stagesPerLane;
        const int stageInLane = backward ? stagesPerLane - 1 - turn : turn;
        const int group = index / (laneCount * stagesPerLane);
        return Task{.stage = stageInLane * laneCount + lane,
                    .microBatch = group * laneCount + index % laneCount,
                    .backward = backward};
    };
    std::vector<Task> tasks;
    for (int index = 0; index < forwardPasses + warmup; ++index) {
        if (index < forwardPasses) {
            tasks.push_back(nthPass(index, false));
        }
        if (index >= warmup) {
            tasks.push_back(nthPass(index - warmup, true));
        }
    }
    return tasks;
}

/// A discrete-event simulation of the pipeline. It starts each lane's next task as soon as the task that it depends on
/// has ended and the stage's members are free.
class PipelineSimulation {
public:
    PipelineSimulation(const Placement& placement, Schedule schedule, int microBatches)
        : placement_(placement), stageCount_(static_cast<int>(placement.stages.size())),
          microBatches_(static_cast<size_t>(microBatches)), lanes_(static_cast<size_t>(placement.lanes)),
          endTimes_(2 * placement.stages.size() * microBatches_) {
        for (int lane = 0; lane < placement.lanes; ++lane) {
            lanes_[static_cast<size_t>(lane)].tasks =
                scheduleLane(schedule, lane, placement.lanes, stageCount_, microBatches);
        }
        for (const Members& members : placement.stages) {
            memberFreeAt_.resize(std::max(memberFreeAt_.size(), static_cast<size_t>(members.back()) + 1));
        }
    }

    std::vector<Task> tasksByEndTime() {
        std::vector<Task> order;
        enqueueIfReady(0);
        while (!readyLanes_.empty()) {
            const auto [readyAt, isForward, laneIndex] = readyLanes_.top();
            readyLanes_.pop();
            Lane& lane = lanes_[static_cast<size_t>(laneIndex)];
            const Task task = lane.tasks[lane.doneCount];
            const int64_t freeAt = membersFreeAt(task.stage);
            if (freeAt > readyAt) {
                // Another lane may share these members, so the task competes again when they are free.
                readyLanes_.emplace(freeAt, isForward, laneIndex);
                continue;
            }
            runTask(task, readyAt);
            order.push_back(task);
            ++lane.doneCount;
            lane.isQueued = false;
            enqueueIfReady(laneIndex);
            const int nextLane = (laneIndex + 1) % placement_.lanes;
            const int previousLane = (laneIndex + placement_.lanes - 1) % placement_.lanes;
            enqueueIfReady(task.backward ? previousLane : nextLane);
        }
        if (order.size() != endTimes_.size()) {
            throw Failure(message("internal_error", "The schedule's passes wait for each other."));
        }
        std::ranges::stable_sort(order, {}, [this](const Task& task) { return endTime(task); });
        return order;
    }

private:
    /// A lane's tasks, and how far the simulation has come with them.
    struct Lane {
        std::vector<Task> tasks;
        size_t doneCount = 0;
        bool isQueued = false; ///< True while its next task is in `readyLanes_`.
    };
    /// The time at which a lane's next task could start, whether that task is a forward pass, and the lane. The
    /// smallest entry runs first, so on a tie a backward pass wins, since it frees memory.
    using ReadyLane = std::tuple<int64_t, bool, int>;

    /// The time is 0 until the task has run.
    int64_t& endTime(const Task& task) {
        const size_t pass = static_cast<size_t>(task.stage) * microBatches_ + static_cast<size_t>(task.microBatch);
        return endTimes_[2 * pass + (task.backward ? 1 : 0)];
    }

    [[nodiscard]] int64_t membersFreeAt(int stage) const {
        int64_t time = 0;
        for (const int member : placement_.stages[static_cast<size_t>(stage)]) {
            time = std::max(time, memberFreeAt_[static_cast<size_t>(member)]);
        }
        return time;
    }

    void runTask(const Task& task, int64_t start) {
        const auto stage = static_cast<size_t>(task.stage);
        const PassTimes& times = placement_.passTimes[stage];
        const int64_t end = start + (task.backward ? times.backward : times.forward);
        endTime(task) = end;
        for (const int member : placement_.stages[stage]) {
            memberFreeAt_[static_cast<size_t>(member)] = end;
        }
    }

    /// Returns the task whose result `task` needs. The first stage's forward pass needs none.
    [[nodiscard]] std::optional<Task> dependencyOf(const Task& task) const {
        Task dependency = task;
        if (!task.backward) {
            if (task.stage == 0) {
                return std::nullopt;
            }
            --dependency.stage;
        } else if (task.stage == stageCount_ - 1) {
            dependency.backward = false; // The backward pass starts from the last stage's loss.
        } else {
            ++dependency.stage;
        }
        return dependency;
    }

    /// Queues a lane's next task, if the task that it depends on has run.
    void enqueueIfReady(int laneIndex) {
        Lane& lane = lanes_[static_cast<size_t>(laneIndex)];
        if (lane.isQueued || lane.doneCount == lane.tasks.size()) {
            return;
        }
        const Task& task = lane.tasks[lane.doneCount];
        const std::optional<Task> dependency = dependencyOf(task);
        const int64_t readyAt = dependency ? endTime(*dependency) : 0;
        if (!dependency || readyAt > 0) {
            lane.isQueued = true;
            readyLanes_.emplace(readyAt, !task.backward, laneIndex);
        }
    }

    const Placement& placement_;
    int stageCount_;
    size_t microBatches_;
    std::vector<Lane> lanes_;
    std::vector<int64_t> endTimes_; ///< One for each task, as endTime() lays them out.
    std::vector<int64_t> memberFreeAt_;
    std::priority_queue<ReadyLane, std::vector<ReadyLane>, std::greater<>> readyLanes_;
};

} // namespace

std::vector<Task> orderTasks(const Placement& placement, Schedule schedule, int microBatches) {
    return PipelineSimulation(placement, schedule, microBatches).tasksByEndTime();
}

} // namespace paceline
