#pragma once

#include "core/engine/step/replica.h"

namespace paceline {

/// Compares the replicas' weights, including frozen ones, and makes them equal.
///
/// Equal gradients give equal weights only if all ranks round alike, and if the workload's code changes the weights
/// alike on all of them. The ranks compare checksums first, so weights that are already equal cost no transfer.
///
/// Every method runs collectives, so all ranks must make the same calls. A collective that fails throws GroupBroken.
class WeightAgreement {
public:
    /// `controlGroup` has the ranks that hold the same part of the model, one from each replica.
    WeightAgreement(const RankSpec& spec, const Replica& replica, const Group& controlGroup)
        : spec_(spec), replica_(replica), parameters_(replica.workload().parameters()), controlGroup_(controlGroup) {}

    /// Gives all ranks the weights of group rank 0. If any differed, it returns the group rank that was furthest off in
    /// the first parameter that did. Throws a RankFailure if they differ by more than rounding can explain in
    /// `stepsSinceCheck` steps. `step` is for its message.
    [[nodiscard]] std::optional<int> removeRoundingDrift(int64_t stepsSinceCheck, int64_t step) const;
    /// Within a model-parallel replica, several ranks may hold a whole copy of one weight. This gives them all the
    /// first holder's copy, and returns whether this rank holds any such weight. Throws a Failure if the copies differ
    /// by more than rounding.
    [[nodiscard]] bool equalizeReplicatedWeights(int64_t stepsSinceCheck, int64_t step) const;
    /// Replaces each weight that differs between ranks by its mean, weighted by `shares`. Returns whether any differed.
    [[nodiscard]] bool averageDifferingWeights(const std::vector<double>& shares) const;

    /// Makes up for a call of the workload's code that some ranks have missed. Each rank that `isReceiver` copies the
    /// weights of the group rank `donor`, and applies its Workload::serializeStateChanges().
    void catchUpWith(int donor, bool isReceiver) const;
    /// Does that for the ranks that had no samples of a batch, with the rank that had the most as the donor. The idle
    /// ranks copy its buffers too. `batchSizes` has each rank's number of samples.
    void catchUpIdleRanks(const std::vector<int64_t>& batchSizes) const;

private:
    /// The indices of the parameters whose bits aren't the same on all ranks.
    [[nodiscard]] std::vector<size_t> findDifferingParameters() const;
    /// The largest relative difference that counts as rounding.
    [[nodiscard]] double tolerance(const Parameter& parameter, int64_t stepsSinceCheck, bool hardwareDiffers) const;

    const RankSpec& spec_;
    const Replica& replica_;
    const std::vector<Parameter>& parameters_;
    const Group& controlGroup_;
};

} // namespace paceline
