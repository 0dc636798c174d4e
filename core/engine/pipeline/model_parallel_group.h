#pragma once

#include "core/engine/pipeline/executor.h"

namespace paceline {

/// The ranks that make up one replica, as one of them sees it. Unless the model is divided, that is this rank alone,
/// and nothing here communicates.
class ModelParallelGroup {
public:
    ModelParallelGroup(const RankSpec& spec, Workload& workload, const RankServices& services);

    /// Forms the groups; the first time, it also settles the plan and has the workload take its part. Returns the
    /// generation of the ranks that hold the same part, a seat for each replica. Throws GroupBroken.
    [[nodiscard]] Generation enter(Generation whole);
    void leave();
    /// After leave(): meets the other members once more, so that control() can carry a last checkpoint. Returns whether
    /// all came with the same `standing`, which is empty on a member that has nothing to save. Throws GroupBroken.
    [[nodiscard]] bool reconvene(const std::string& standing);

    [[nodiscard]] bool isModelParallel() const { return spec_.isModelParallel(); }
    /// It speaks for the replica, and writes its checkpoints.
    [[nodiscard]] bool isFirst() const { return member_ == 0; }
    [[nodiscard]] bool holdsLoss() const { return !plan_ || plan_->placeIn(plan_->units.back().group, member_) == 0; }
    [[nodiscard]] int member() const { return member_; }
    [[nodiscard]] const Group& control() const { return control_; }
    [[nodiscard]] const Group& tensors() const { return tensors_; }

    /// Gathers a row for each replica of `replicas`: of its members' figures, those furthest from zero. So every rank
    /// of the run gets the same rows, and decides alike.
    [[nodiscard]] Gather gatherer(const Group& replicas) const;
    /// Whether it holds on all members. For the training thread, while another may use the gatherer.
    [[nodiscard]] bool allFind(bool found) const;

    // The rest is for a divided model.
    [[nodiscard]] const ExecutionPlan& plan() const { return *plan_; }
    [[nodiscard]] const Group& group(int number) const { return groups_[static_cast<size_t>(number)]; }
    [[nodiscard]] Executor& executor() const { return *executor_; }
    /// A key that no other replica gets.
    [[nodiscard]] uint64_t keyFor(int64_t step) const { return mixedKey(mixedKey(spec_.seed, step), ranks_.front()); }
    /// As Workload::evaluate(). Only the member that holds the loss gets the means.
    [[nodiscard]] std::vector<Reading> evaluate(int64_t first, const std::vector<int64_t>& pieces,
                                                const std::function<bool()>& goesOn) const;

private:
    [[nodiscard]] Group form(const Generation& generation, const std::string& name, const Members& members,
                             bool forTensors) const;

    const RankSpec& spec_;
    Workload& workload_;
    const RankServices& services_;
    std::vector<int> ranks_;
    int member_ = 0;
    std::vector<double> basis_; ///< What the plan was made from, for a rank that joins.
    std::unique_ptr<ExecutionPlan> plan_;
    Group world_;
    Group control_;
    Group tensors_;
    Group replicas_;
    Group spare_; ///< Of the members. Nothing is under way in it when a step breaks off.
    std::vector<Group> groups_;
    std::unique_ptr<PointToPointQueue> transferQueue_;
    std::unique_ptr<Executor> executor_;
};

} // namespace paceline
