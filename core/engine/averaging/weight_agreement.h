#pragma once

#include "core/engine/step/replica.h"

namespace paceline {

/// Compares the replicas' weights, frozen ones too, and makes them equal. All ranks make the same calls.
///
/// Equal gradients give equal weights only if all ranks round alike, and if the workload's code changes the weights
/// alike on all of them.
class WeightAgreement {
public:
    /// `control` has the ranks that hold the same part of the model.
    WeightAgreement(const RankSpec& spec, const Replica& replica, const Group& control)
        : spec_(spec), replica_(replica), parameters_(replica.workload().parameters()), control_(control) {}

    /// Gives all ranks the first one's weights, and returns the first rank that had others. Throws a Failure if they
    /// differ by more than `steps` of rounding can explain. `step` is for the message.
    [[nodiscard]] std::optional<int> removeRounding(int64_t steps, int64_t step) const;
    /// The same for the copies of a weight within a divided replica. Returns whether this member has any.
    [[nodiscard]] bool levelCopies(int64_t steps, int64_t step) const;
    /// Gives all ranks the mean by `shares` of the weights that differ. Returns whether any did.
    [[nodiscard]] bool average(const std::vector<double>& shares) const;
    /// For ranks that have missed a call of the workload's code. Each that `follows` takes the weights of the rank at
    /// `donor`, and repeats its Workload::packChanges().
    void catchUp(int donor, bool follows) const;
    /// The same where the ranks have had `parts` of a batch, and some none. Those take the buffers too.
    void catchUpIdleRanks(const std::vector<int64_t>& parts) const;

private:
    /// The parameters whose bits aren't the same on all ranks.
    [[nodiscard]] std::vector<size_t> differing() const;
    [[nodiscard]] double tolerance(const Parameter& parameter, int64_t steps, bool hardwareDiffers) const;

    const RankSpec& spec_;
    const Replica& replica_;
    const std::vector<Parameter>& parameters_;
    const Group& control_;
};

} // namespace paceline
