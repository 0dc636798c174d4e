#include "core/training/parallel/task_order.h"

#include <queue>

namespace paceline {
namespace {

/// Starts each lane's next task as soon as its inputs and its members are there.
class TaskClock {
public:
    TaskClock(const Placement& placement, Schedule schedule, int microBatches)
        : placement_(placement), stages_(static_cast<int>(placement.stages.size())), microBatches_(microBatches),
          lanes_(static_cast<size_t>(placement.lanes)), ends_(2 * placement.stages.size() * size_t(microBatches)) {
        for (int lane = 0; lane < placement.lanes; ++lane) {
            lanes_[static_cast<size_t>(lane)].tasks = laneTasks(schedule, lane, placement.lanes, stages_, microBatches);
        }
        for (const Members& stage : placement.stages) {
            freeAt_.resize(std::max(freeAt_.size(), static_cast<size_t>(stage.back()) + 1));
        }
    }

    std::vector<Task> run() {
        std::vector<Task> order;
        for (offer(0); !waiting_.empty();) {
            const auto [earliest, forward, number] = waiting_.top();
            waiting_.pop();
            Lane& lane = lanes_[static_cast<size_t>(number)];
            const Task task = lane.tasks[lane.done];
            const Members& members = placement_.stages[static_cast<size_t>(task.stage)];
            int64_t start = earliest;
            std::ranges::for_each(members, [&](int member) { start = std::max(start, freeAt_[size_t(member)]); });
            if (start > earliest) {
                waiting_.emplace(start, forward, number);
                continue;
            }
            endOf(task) = start + placement_.passTimes[static_cast<size_t>(task.stage)].at(task.backward ? 1 : 0);
            std::ranges::for_each(members, [&](int member) { freeAt_[size_t(member)] = endOf(task); });
            order.push_back(task);
            ++lane.done;
            lane.waits = false;
            offer(number);
            offer((number + (task.backward ? placement_.lanes - 1 : 1)) % placement_.lanes);
        }
        if (order.size() != ends_.size()) {
            throw Failure(message("internal_error", "The schedule's passes wait for each other."));
        }
        std::ranges::stable_sort(order, {}, [this](const Task& task) { return endOf(task); });
        return order;
    }

private:
    struct Lane {
        std::vector<Task> tasks;
        size_t done = 0;
        bool waits = false;
    };
    /// When it could start; then backward passes first, since they free memory.
    using Offer = std::tuple<int64_t, bool, int>;

    /// 0 until it has run.
    int64_t& endOf(const Task& task) {
        return ends_[(size_t(task.stage) * size_t(microBatches_) + size_t(task.micro)) * 2 + (task.backward ? 1 : 0)];
    }

    void offer(int number) {
        Lane& lane = lanes_[static_cast<size_t>(number)];
        if (lane.waits || lane.done == lane.tasks.size()) {
            return;
        }
        const Task& task = lane.tasks[lane.done];
        const bool turns = task.backward && task.stage == stages_ - 1;
        const Task before{task.stage + (turns ? 0 : task.backward ? 1 : -1), task.micro, task.backward && !turns};
        if (before.stage < 0 || endOf(before) > 0) {
            lane.waits = true;
            waiting_.emplace(before.stage < 0 ? 0 : endOf(before), !task.backward, number);
        }
    }

    const Placement& placement_;
    int stages_;
    int microBatches_;
    std::vector<Lane> lanes_;
    std::vector<int64_t> ends_;
    std::vector<int64_t> freeAt_;
    std::priority_queue<Offer, std::vector<Offer>, std::greater<>> waiting_;
};

} // namespace

std::vector<Task> laneTasks(Schedule schedule, int lane, int lanes, int stages, int microBatches) {
    const int own = stages / lanes;
    const int count = microBatches * own;
    const int behind = lanes - 1 - lane;
    const int ahead = std::min(count, schedule == Schedule::GPipe ? count
                                      : own > 1                   ? (own - 1) * lanes + 2 * behind
                                                                  : behind);
    // A lane with several stages takes `lanes` micro-batches through each in turn.
    const auto nth = [&](int index, bool backward) {
        const int turn = index / lanes % own;
        return Task{(backward ? own - 1 - turn : turn) * lanes + lane, index / (lanes * own) * lanes + index % lanes,
                    backward};
    };
    std::vector<Task> tasks;
    for (int index = 0; index < count + ahead; ++index) {
        if (index < count) {
            tasks.push_back(nth(index, false));
        }
        if (index >= ahead) {
            tasks.push_back(nth(index - ahead, true));
        }
    }
    return tasks;
}

std::vector<Task> orderTasks(const Placement& placement, Schedule schedule, int microBatches) {
    return TaskClock(placement, schedule, microBatches).run();
}

} // namespace paceline
