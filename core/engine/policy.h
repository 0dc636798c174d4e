#pragma once

#include "core/engine/replica.h"

namespace paceline {

/// How the replicas share the work and come to agree. Every rank makes the same calls in the same order.
class Policy {
public:
    virtual ~Policy() = default;

    /// Trains until `step` is done, or less far if any rank's `wantsStop` is true; then it returns true. Either way it
    /// ends with a step, with equal weights on all ranks and with everything recorded.
    virtual bool trainUntil(int64_t step, const std::function<bool()>& wantsStop) = 0;
    /// To be called when the weights have been set from outside.
    virtual void takeWeights() {}
    /// To be called when the settings have changed.
    virtual void takeSettings() {}

    /// Each rank's part of the work, on any scale.
    [[nodiscard]] virtual std::vector<double> shares() const = 0;
    /// The samples in this rank's batch.
    [[nodiscard]] virtual int64_t ownBatch() const = 0;

    /// For a checkpoint: what is the same on all ranks.
    [[nodiscard]] virtual NamedTensors sharedState() const = 0;
    /// Takes what it can use of a sharedState(), which may be another policy's or of other ranks.
    virtual void restore(const NamedTensors& shared) = 0;
    /// For a checkpoint: what differs between ranks. It shares memory with the policy.
    [[nodiscard]] virtual NamedTensors ownState() const = 0;
};

inline NamedTensors balanceTensors(const Balance& balance) {
    return {{"sample_seconds", at::tensor(balance.unitSeconds, at::kDouble)},
            {"ratios", at::tensor(balance.ratios, at::kDouble)}};
}

/// Empty if `shared` has none.
inline Balance savedBalance(const NamedTensors& shared) {
    return shared.contains("ratios") ? Balance{valuesOf(shared.at("sample_seconds")), valuesOf(shared.at("ratios"))}
                                     : Balance();
}

} // namespace paceline
