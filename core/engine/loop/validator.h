#pragma once

#include "core/engine/averaging/policy.h"

namespace paceline {

/// Runs the validation split, shared between the ranks. It leaves batch statistics and the random state as they were.
class Validator {
public:
    Validator(const RankSpec& spec, const Replica& replica, const Policy& policy, const Group& control,
              const RankServices& services)
        : spec_(spec), replica_(replica), policy_(policy), control_(control), services_(services) {}

    /// All ranks call this, and get each metric's mean over the whole split. If any rank's `givesUp` turns true before
    /// its last batch, they all get nothing.
    [[nodiscard]] std::optional<std::vector<Reading>> run(int64_t step, const std::function<bool()>& givesUp) const;
    /// Runs one batch and drops its figures, so that a fault in the validation code shows before any training.
    /// Whatever that code changes is undone.
    void tryOneBatch() const;

private:
    /// Each rank's number of samples.
    [[nodiscard]] std::vector<int64_t> parts() const;
    /// The first of this rank's samples, and the sizes of its batches.
    [[nodiscard]] std::pair<int64_t, std::vector<int64_t>> ownBatches() const;
    [[nodiscard]] ValidationPart evaluate(int64_t first, const std::vector<int64_t>& batches,
                                          const std::function<bool()>& goesOn) const;

    const RankSpec& spec_;
    const Replica& replica_;
    const Policy& policy_;
    const Group& control_;
    const RankServices& services_;
};

} // namespace paceline
