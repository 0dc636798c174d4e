#pragma once

#include "core/training/parallel/execution_plan.h"

namespace paceline {

/// Is told of each operation as it completes. Both ends of an exchange do so at once.
class PlanVisitor {
public:
    virtual ~PlanVisitor() = default;
    virtual void alone(int /*member*/, const Op& /*op*/) {}
    virtual void transfer(int /*sender*/, const Op& /*send*/, const Op& /*receive*/) {}
    virtual void collective(const Op& /*op*/) {}
};

/// Runs the members' lists as the strictest backend would: a send lasts until its receive, nothing is buffered, and no
/// tag tells messages apart. Throws a Failure if they would wait for ever, or take one tensor for another.
void walkPlan(const ExecutionPlan& plan, PlanVisitor& visitor);

inline void provePlan(const ExecutionPlan& plan) {
    PlanVisitor nobody;
    walkPlan(plan, nobody);
}

} // namespace paceline
