#pragma once

#include "core/engine/averaging/policy.h"

namespace paceline {

/// Runs the validation split, which the replicas share out as they do the training data.
///
/// The model is evaluated with the mean of the replicas' buffers, such as batch-norm statistics. Afterwards each
/// replica gets its own buffers back. The random state stays as it was too, so validating doesn't change the training.
class Validator {
public:
    /// It lowers `spec.fittingValidationSamples` when the device runs out of memory.
    Validator(RankSpec& spec, const Replica& replica, const Policy& policy, const Group& controlGroup,
              const RankServices& services)
        : spec_(spec), replica_(replica), policy_(policy), controlGroup_(controlGroup), services_(services) {}

    /// All ranks call this, and get each metric's mean over the whole split. If `shouldAbort` returns true on any rank
    /// before its last batch, they all get nothing.
    [[nodiscard]] std::optional<std::vector<MetricReading>> run(int64_t step,
                                                                const std::function<bool()>& shouldAbort) const;
    /// Runs one batch and drops its metrics, so that a fault in the validation code shows before any training.
    /// Whatever that code changes is undone.
    void tryOneBatch() const;

private:
    /// This rank's part of the split.
    struct LocalBatches {
        int64_t firstSample = 0;
        std::vector<int64_t> sizes = {};
    };

    [[nodiscard]] std::vector<int64_t> samplesByRank() const;
    [[nodiscard]] LocalBatches planLocalBatches() const;
    /// After each batch, `shouldContinue` is given that batch's number of samples.
    [[nodiscard]] ValidationShare evaluate(const LocalBatches& batches,
                                           const std::function<bool(int64_t)>& shouldContinue) const;
    void evaluateWholeModel(LocalBatches batches, const std::function<bool(int64_t)>& shouldContinue) const;
    /// Adds the metrics that the workload computes from the outputs for the whole split, such as an AUC.
    void addWholeSplitMetrics(ValidationShare& local) const;

    RankSpec& spec_;
    const Replica& replica_;
    const Policy& policy_;
    const Group& controlGroup_;
    const RankServices& services_;
};

} // namespace paceline
