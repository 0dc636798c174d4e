#pragma once

#include "core/engine/collectives/point_to_point_queue.h"
#include "core/engine/common/partitionable.h"
#include "core/engine/common/rank_spec.h"

namespace paceline {

/// Brings all ranks of a model-parallel run to the same execution plan.
///
/// Each rank times the model's layers on its own device, and the link to the next member. The ranks all-gather those
/// measurements. Each then makes the plan itself, and gets the same one, since makePlan() is a pure function.
struct LayerProfiler {
    const RankSpec& spec;
    Partitionable& model;
    const RankServices& services;
    const Group& world;                   ///< All ranks of the generation, on the CPU.
    const std::vector<int>& worldRanks;   ///< The permanent rank of each group rank in `world`.
    const std::vector<int>& replicaRanks; ///< The permanent rank of each member of this replica.
    int member;                           ///< This rank's index in `replicaRanks`.
    PointToPointQueue& transferQueue;     ///< Connects the members of this replica.
    const Group& dataParallelGroup;       ///< The ranks that hold the same part of the model, one from each replica.

    /// Fills in `measurements` and `plan`, which the caller keeps from one generation to the next. All ranks must call
    /// it.
    ///
    /// If any rank has measurements already, they are broadcast and nothing is timed. So a rank that joins later gets
    /// the plan that the others follow. A rank without a plan makes it, and loads its part of the model. Throws
    /// GroupBroken, or a Failure if the ranks' models differ or no plan is possible.
    void agreeOnPlan(std::vector<double>& measurements, std::unique_ptr<ExecutionPlan>& plan) const;

private:
    [[nodiscard]] ModelOutline traceModel() const;
    void checkAllHaveSameModel(const ModelOutline& outline) const;
    [[nodiscard]] std::vector<double> measureOnAllRanks(ModelOutline outline) const;
    [[nodiscard]] DeviceProfile measureThisRank(ModelOutline& outline) const;
    [[nodiscard]] LinkProfile timeLinkToNextMember() const;
    [[nodiscard]] LinkProfile timeAllReduce() const;
    [[nodiscard]] DeviceProfile worstProfileOf(size_t memberIndex, const ValuesByRank& profiles) const;
    void recordPlan(const ExecutionPlan& plan, const ReplicaProfile& profiles) const;
};

} // namespace paceline
