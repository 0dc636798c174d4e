#pragma once

#include "core/engine/collectives/point_to_point_queue.h"
#include "core/engine/common/partitionable.h"
#include "core/engine/common/rank_spec.h"

namespace paceline {

/// How the ranks come to one plan: each times the layers on its device and the link to its neighbour, and all make
/// the plan from the same figures.
struct Survey {
    const RankSpec& spec;
    Partitionable& model;
    const RankServices& services;
    const Group& world;
    const std::vector<int>& worldRanks;
    const std::vector<int>& replicaRanks;
    int member;
    PointToPointQueue& transferQueue; ///< The team's.
    const Group& replicas;            ///< Those with the same part.

    /// All ranks call it. If any has a `basis`, those that lack it get that, and nothing is timed. A rank without a
    /// `plan` makes it, and the model takes its part.
    void settle(std::vector<double>& basis, std::unique_ptr<ExecutionPlan>& plan) const;

private:
    [[nodiscard]] std::vector<double> measure(ModelOutline outline) const;
    [[nodiscard]] LinkProfile timeLink() const;
    [[nodiscard]] LinkProfile timeAveraging() const;
    void tell(const ExecutionPlan& plan, const ReplicaProfile& modelGroup) const;
};

} // namespace paceline
