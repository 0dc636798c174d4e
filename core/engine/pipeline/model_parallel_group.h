#pragma once

#include "core/engine/pipeline/executor.h"

namespace paceline {

/// The ranks that together hold one replica of the model, as one of them sees it. It owns their process groups, the
/// execution plan and the executor. A "member" is an index among these ranks.
///
/// Without model parallelism the replica is this rank alone, and nothing here communicates. So the training loop can
/// use this class either way.
class ModelParallelGroup {
public:
    ModelParallelGroup(const RankSpec& spec, Workload& workload, const RankServices& services);

    /// Forms the replica's process groups within the generation `world`. The first call also makes the plan, and has
    /// the workload load its part of the model. Throws GroupBroken.
    ///
    /// Returns the data-parallel generation: the ranks that hold the same part of the model as this one, with one group
    /// rank for each replica. Without model parallelism, that is `world` itself.
    [[nodiscard]] Generation enterGeneration(Generation world);
    /// Abandons the generation's process groups. The plan stays, and so does the spare group.
    void leaveGeneration();
    /// After leaveGeneration(), makes controlGroup() work again over the spare group, so that the members can save a
    /// last checkpoint. Throws GroupBroken.
    ///
    /// `stateSummary` describes what this member would save, and is empty if it has nothing to save. The result is true
    /// if all members have passed the same summary, and that isn't empty.
    [[nodiscard]] bool reconnectForLastCheckpoint(const std::string& stateSummary);

    [[nodiscard]] bool isModelParallel() const { return spec_.isModelParallel(); }
    [[nodiscard]] int member() const { return member_; }
    /// The first member reports for the replica, and writes its checkpoints.
    [[nodiscard]] bool isFirstMember() const { return member_ == 0; }
    /// True on the one member that records the replica's loss and metrics.
    [[nodiscard]] bool holdsLoss() const {
        return !plan_ || plan_->indexInGroup(plan_->units.back().group, member_) == 0;
    }
    /// All members, on the CPU. It carries metrics, decisions and checkpoints.
    [[nodiscard]] const Group& controlGroup() const { return controlGroup_; }
    /// All members, on the run's backend. It carries activations and gradients.
    [[nodiscard]] const Group& tensorGroup() const { return tensorGroup_; }

    /// Returns an all-gather with one row of numbers for each replica in `dataParallelGroup`, which must outlive it.
    /// The members of a replica first merge their rows, by taking the number furthest from zero in each column. So
    /// every rank of the run gets the same rows, and makes the same decisions from them.
    [[nodiscard]] AllGatherFunction makeAllGather(const Group& dataParallelGroup) const;
    /// A logical AND over the members. It uses tensorGroup(), so the training thread can call it while another thread
    /// is in the result of makeAllGather().
    [[nodiscard]] bool isTrueOnAllMembers(bool condition) const;
    /// A random seed that is the same on all members, and differs between steps and between replicas.
    [[nodiscard]] uint64_t randomKeyFor(int64_t step) const {
        return mixSeed(mixSeed(spec_.seed, step), replicaRanks_.front());
    }

    // The functions below may be called only under model parallelism.

    [[nodiscard]] const ExecutionPlan& plan() const { return *plan_; }
    /// The process group for one of the plan's groups. If this member isn't in it, the result has this rank alone.
    [[nodiscard]] const Group& planGroup(int number) const { return planGroups_[static_cast<size_t>(number)]; }
    [[nodiscard]] Executor& executor() const { return *executor_; }
    /// Validates as Workload::evaluate() does, but through the pipeline. Only the member that holds the loss gets the
    /// means.
    [[nodiscard]] std::vector<MetricReading> evaluate(int64_t first, const std::vector<int64_t>& batchSizes,
                                                      const std::function<bool()>& shouldContinue) const;

private:
    [[nodiscard]] at::Device tensorBackendDevice() const;
    [[nodiscard]] GroupPointer makeProcessGroup(const Generation& world, const std::string& name,
                                                const std::vector<int>& ranks, GroupUse use) const;
    [[nodiscard]] Group makeMemberGroup(const Generation& world, const std::string& name, const Members& members,
                                        GroupUse use) const;
    [[nodiscard]] Generation makeDataParallelGeneration(const Generation& world) const;
    void makePlanGroups(const Generation& world, const Members& allMembers);

    const RankSpec& spec_;
    Workload& workload_;
    const RankServices& services_;
    std::vector<int> replicaRanks_; ///< Each member's permanent rank.
    int member_ = 0;
    std::vector<double> measurements_; ///< What the plan was made from. It is kept for a rank that joins later.
    std::unique_ptr<ExecutionPlan> plan_;
    Group worldGroup_;
    Group controlGroup_;
    Group tensorGroup_;
    Group dataParallelGroup_;
    /// A second CPU group of all members. Steps don't use it, so an interrupted step leaves no transfer half done in
    /// it.
    Group spareGroup_;
    std::vector<Group> planGroups_;
    std::unique_ptr<PointToPointQueue> transferQueue_;
    std::unique_ptr<Executor> executor_;
};

} // namespace paceline
