#pragma once

// The interface of the averaging policies that `ddp.policy` chooses from.

#include "core/engine/step/replica.h"

namespace paceline {

/// Decides how the replicas share the work, and how they come to agree on the weights. SyncPolicy all-reduces the
/// gradients in every step, and LocalSgdPolicy all-reduces the weights after each round of local steps.
///
/// Every rank makes the same calls in the same order, because most of them run collectives. When a collective fails,
/// the call throws GroupBroken, and the trainer calls halt(). If the supervisor then forms a new generation, regroup()
/// and resynchronize() follow, and training goes on. If it doesn't, rollBackToAgreedWeights() prepares a last
/// checkpoint.
class Policy {
public:
    virtual ~Policy() = default;

    /// Trains until `lastStep` is done, and returns false. If `wantsStop` returns true on any rank, all ranks stop as
    /// soon as they can, and return true. Either way training ends on a whole step, with equal weights on all ranks
    /// and with everything recorded. The end of a stream's epoch counts as `lastStep`.
    virtual bool trainUntil(int64_t lastStep, const std::function<bool()>& wantsStop) = 0;

    /// Must be called when the weights have been set from outside the policy.
    virtual void onWeightsReplaced() {}
    /// Must be called when all ranks have been made to track the same new parameters.
    virtual void onTrackedParametersChanged() {}
    /// Must be called when a hot patch has changed the settings.
    virtual void onSettingsChanged() {}

    /// Abandons the step or round in progress, because the group has broken or is about to grow. Returns the steps
    /// that this rank has trained and not reported. It doesn't communicate.
    virtual std::vector<TimedStep> halt() = 0;
    /// After halt(), this is how many of the run's samples are in the weights on which the ranks last agreed.
    [[nodiscard]] virtual int64_t agreedSamples() const = 0;
    /// After halt(), this sets the model to the last good weights on which the ranks agreed, and returns their
    /// position. It returns nothing if no checkpoint can be made of them.
    virtual std::optional<Position> rollBackToAgreedWeights() = 0;
    /// Adapts to a new generation. `previousGroupRanks` has each rank's group rank in the last one, or -1 if it is new.
    virtual void regroup(const std::vector<int>& previousGroupRanks) = 0;
    /// Ends a state sync by bringing all ranks to equal weights. `donor` is the group rank of the most advanced rank.
    /// `wasBehind` is true if this rank has just been given the donor's state.
    virtual void resynchronize(int donor, bool wasBehind) = 0;
    /// Whether the weights are those of a whole step, with every sample before it trained, as a checkpoint needs. It
    /// is false only for a while after resynchronize().
    [[nodiscard]] virtual bool isAtWholeStep() const { return true; }

    /// Each replica's share of the work, on any scale.
    [[nodiscard]] virtual std::vector<double> shares() const = 0;
    /// The number of samples in this rank's batch.
    [[nodiscard]] virtual int64_t localBatchSize() const = 0;

    /// The state that is the same on all ranks, for a checkpoint or a state sync.
    [[nodiscard]] virtual NamedTensors sharedState() const = 0;
    /// Restores what it can use of a sharedState(), which may come from another policy or another number of ranks.
    virtual void restoreSharedState(const NamedTensors& state) = 0;
    /// The state that differs between ranks, for a checkpoint. It shares memory with the policy.
    [[nodiscard]] virtual NamedTensors localState() const = 0;
};

/// Makes the policy that `spec` asks for. Gradients or weights travel in `tensorGroup`, and statistics and decisions in
/// `controlGroup`. All arguments must outlive the policy.
std::unique_ptr<Policy> makePolicy(const RankSpec& spec, Replica& replica, const Group& tensorGroup,
                                   const Group& controlGroup, Recorder& recorder);

/// The replicas' measured speeds and shares, as a part of Policy::sharedState().
NamedTensors balanceToTensors(const Balance& balance);
/// Reads what balanceToTensors() has stored. The result is empty if `state` has no balance.
Balance balanceFromTensors(const NamedTensors& state);

} // namespace paceline
