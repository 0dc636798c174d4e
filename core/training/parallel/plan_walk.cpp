#include "core/training/parallel/plan_walk.h"

#include <numeric>

namespace paceline {
namespace {

/// Runs each member until it blocks in a communication. The last member to arrive there unblocks all that take part. If
/// no member can run and some are still blocked, the plan deadlocks.
class PlanWalk {
public:
    PlanWalk(const ExecutionPlan& plan, PlanVisitor& visitor)
        : plan_(plan), visitor_(visitor), nextOp_(plan.ops.size()), blockedIn_(plan.ops.size()),
          arrivedCount_(plan.groups.size()), runnable_(plan.ops.size()) {
        std::iota(runnable_.begin(), runnable_.end(), 0);
    }

    void run() {
        while (!runnable_.empty()) {
            const int member = runnable_.back();
            runnable_.pop_back();
            runUntilBlocked(member);
        }
        for (size_t member = 0; member < blockedIn_.size(); ++member) {
            if (blockedIn_[member] != nullptr) {
                throwAtNextOp(message("deadlock", "The plan would hang at operation %2 of member %1."),
                              static_cast<int>(member));
            }
        }
    }

private:
    [[noreturn]] void throwAtNextOp(Message reason, int member) const {
        throw Failure(std::move(reason).arg(member).arg(nextOp_[static_cast<size_t>(member)]));
    }

    void runUntilBlocked(int member) {
        const std::vector<Op>& ops = plan_.ops[static_cast<size_t>(member)];
        size_t& next = nextOp_[static_cast<size_t>(member)];
        while (next < ops.size() && (ops[next].kind == OpKind::Compute || ops[next].kind == OpKind::Local)) {
            visitor_.onLocalOp(member, ops[next]);
            ++next;
        }
        if (next == ops.size()) {
            return;
        }
        const Op& op = ops[next];
        blockedIn_[static_cast<size_t>(member)] = &op;
        if (op.kind == OpKind::Send || op.kind == OpKind::Receive) {
            arriveAtTransfer(member, op);
        } else {
            arriveAtCollective(op);
        }
    }

    void arriveAtTransfer(int member, const Op& op) {
        const bool isSend = op.kind == OpKind::Send;
        const OpKind oppositeKind = isSend ? OpKind::Receive : OpKind::Send;
        const Op* peerOp = blockedIn_[static_cast<size_t>(op.peer)];
        if (peerOp == nullptr || peerOp->kind != oppositeKind || peerOp->peer != member) {
            return;
        }
        unblock(op.peer, op);
        unblock(member, op);
        if (isSend) {
            visitor_.onTransfer(member, op, *peerOp);
        } else {
            visitor_.onTransfer(op.peer, *peerOp, op);
        }
    }

    void arriveAtCollective(const Op& op) {
        const Members& members = plan_.group(op.peer);
        size_t& arrived = arrivedCount_[static_cast<size_t>(op.peer)];
        ++arrived;
        if (arrived != members.size()) {
            return;
        }
        arrived = 0;
        for (const int member : members) {
            unblock(member, op);
        }
        visitor_.onCollective(op);
    }

    /// Completes the op that `member` is blocked in. Throws if that op is for another tensor than `completed` is.
    void unblock(int member, const Op& completed) {
        const auto index = static_cast<size_t>(member);
        const Op& blocked = *blockedIn_[index];
        const bool isSameTensor = blocked.unit == completed.unit && blocked.microBatch == completed.microBatch &&
                                  blocked.backward == completed.backward;
        if (!isSameTensor) {
            throwAtNextOp(message("mixed_up", "The plan would give operation %2 of member %1 the wrong tensor."),
                          member);
        }
        blockedIn_[index] = nullptr;
        ++nextOp_[index];
        runnable_.push_back(member);
    }

    const ExecutionPlan& plan_;
    PlanVisitor& visitor_;
    std::vector<size_t> nextOp_;       ///< By member: the index of its first op that has not completed.
    std::vector<const Op*> blockedIn_; ///< By member: the communication that it waits in, or null.
    std::vector<size_t> arrivedCount_; ///< By group: how many members wait in its next collective.
    std::vector<int> runnable_;        ///< The members that are not blocked, and may have ops left.
};

} // namespace

void walkPlan(const ExecutionPlan& plan, PlanVisitor& visitor) {
    PlanWalk(plan, visitor).run();
}

} // namespace paceline
