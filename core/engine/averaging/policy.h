#pragma once

#include "core/engine/step/replica.h"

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
    /// To be called when all ranks have been made to track the same new parameters.
    virtual void takeTracked() {}
    /// To be called when the settings have changed.
    virtual void takeSettings() {}

    /// When the group has broken, or is to grow: gives up the open step or round, and returns the steps that this
    /// rank has done and not reported. It asks no other rank.
    virtual std::vector<TimedStep> halt() = 0;
    /// After halt(): the samples of the run that are in the weights on which the ranks last agreed.
    [[nodiscard]] virtual int64_t agreedSamples() const = 0;
    /// After halt(): sets the model to the last good weights on which the ranks agreed, and returns where they stand.
    /// It returns nothing if no checkpoint can be made of them.
    virtual std::optional<Position> standAlone() = 0;
    /// Takes the seats of a new generation: each one's seat in the last, or -1.
    virtual void reseat(const std::vector<int>& before) = 0;
    /// Brings the ranks to equal weights. Those that were `behind` the one at `donor` have just got its state.
    virtual void reunite(int donor, bool behind) = 0;
    /// False between a reunion and the next step's end at which all samples before it have been trained.
    [[nodiscard]] virtual bool isSettled() const { return true; }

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

/// The one that `spec` names. All arguments must outlive it.
std::unique_ptr<Policy> makePolicy(const RankSpec& spec, Replica& replica, const Group& tensors, const Group& control,
                                   Recorder& recorder);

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
