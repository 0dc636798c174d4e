#include "core/training/parallel/plan_walk.h"

#include <numeric>

namespace paceline {
namespace {

class PlanWalk {
public:
    PlanWalk(const ExecutionPlan& plan, PlanVisitor& visitor)
        : plan_(plan), visitor_(visitor), done_(plan.ops.size()), blocked_(plan.ops.size()),
          arrived_(plan.groups.size()), free_(plan.ops.size()) {
        std::iota(free_.begin(), free_.end(), 0);
    }

    void run() {
        while (!free_.empty()) {
            const int member = free_.back();
            free_.pop_back();
            advance(member);
        }
        if (const auto stuck = std::ranges::find_if(blocked_, std::identity()); stuck != blocked_.end()) {
            refuse(message("deadlock", "The plan would hang at operation %2 of member %1."),
                   static_cast<int>(stuck - blocked_.begin()));
        }
    }

private:
    [[noreturn]] void refuse(Message reason, int member) const {
        throw Failure(std::move(reason).arg(member).arg(done_[static_cast<size_t>(member)]));
    }

    /// Its exchange has completed.
    void release(int member, const Op& as) {
        const Op& own = *std::exchange(blocked_[static_cast<size_t>(member)], nullptr);
        if (own.unit != as.unit || own.micro != as.micro || own.backward != as.backward) {
            refuse(message("mixed_up", "The plan would give operation %2 of member %1 the wrong tensor."), member);
        }
        ++done_[static_cast<size_t>(member)];
        free_.push_back(member);
    }

    void advance(int member) {
        const std::vector<Op>& ops = plan_.ops[static_cast<size_t>(member)];
        size_t& next = done_[static_cast<size_t>(member)];
        for (; next < ops.size() && ops[next].kind <= OpKind::Local; ++next) {
            visitor_.alone(member, ops[next]);
        }
        if (next == ops.size()) {
            return;
        }
        const Op& op = ops[next];
        const auto peer = static_cast<size_t>(op.peer);
        blocked_[static_cast<size_t>(member)] = &op;
        if (op.kind >= OpKind::AllReduce) {
            if (++arrived_[peer] == plan_.groups[peer].size()) {
                arrived_[peer] = 0;
                std::ranges::for_each(plan_.groups[peer], [&](int other) { release(other, op); });
                visitor_.collective(op);
            }
            return;
        }
        const bool sends = op.kind == OpKind::Send;
        const Op* other = blocked_[peer];
        if (other != nullptr && other->kind == (sends ? OpKind::Receive : OpKind::Send) && other->peer == member) {
            release(op.peer, op);
            release(member, op);
            sends ? visitor_.transfer(member, op, *other) : visitor_.transfer(op.peer, *other, op);
        }
    }

    const ExecutionPlan& plan_;
    PlanVisitor& visitor_;
    std::vector<size_t> done_;
    std::vector<const Op*> blocked_;
    std::vector<size_t> arrived_; ///< At each group's next collective.
    std::vector<int> free_;
};

} // namespace

void walkPlan(const ExecutionPlan& plan, PlanVisitor& visitor) {
    PlanWalk(plan, visitor).run();
}

} // namespace paceline
