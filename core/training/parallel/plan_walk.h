#pragma once

// A dry run of an execution plan, without tensors. It shows that the ranks cannot deadlock, and drives the forecast.

#include "core/training/parallel/execution_plan.h"

namespace paceline {

/// Is called for each op as the walk completes it. All ends of a communication complete together, in one call.
class PlanVisitor {
public:
    virtual ~PlanVisitor() = default;
    /// `op` is of kind Compute or Local.
    virtual void onLocalOp(int /*member*/, const Op& /*op*/) {}
    /// The receiving member is `send.peer`.
    virtual void onTransfer(int /*sender*/, const Op& /*send*/, const Op& /*receive*/) {}
    /// The members that take part are the group `op.peer`.
    virtual void onCollective(const Op& /*op*/) {}
};

/// Runs the members' lists as the strictest backend would: a send blocks until its receive, nothing is buffered, and no
/// tag tells messages apart. Throws a Failure if the members would wait for ever, or take one tensor for another.
void walkPlan(const ExecutionPlan& plan, PlanVisitor& visitor);

/// Walks the plan only for the Failure that walkPlan() may throw.
inline void verifyPlan(const ExecutionPlan& plan) {
    PlanVisitor ignoreAll;
    walkPlan(plan, ignoreAll);
}

} // namespace paceline
