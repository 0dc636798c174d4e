// The part of Trainer that checks the model before it is validated or saved. Its values must be finite, and equal on
// all ranks.

#include "core/engine/averaging/weight_agreement.h"
#include "core/engine/common/tensor_helpers.h"
#include "core/engine/loop/trainer.h"

namespace paceline {

void Trainer::reconcileWeights() {
    workload_.checkModel();
    checkFinite();
    backUpFiniteBuffers();
    const int64_t step = position().step;
    const int64_t stepsSinceCheck = step - reconciledStep_;
    reconciledStep_ = step;

    const WeightAgreement agreement(spec_, replica_, controlGroup_);
    bool hasChanged = agreement.equalizeReplicatedWeights(stepsSinceCheck, step);
    if (spec_.averaging.policyTraits().usesLocalSteps) {
        // Local SGD averages only trained weights. A frozen one that the workload updates itself, such as a moving
        // average, drifts apart between the replicas.
        hasChanged |= agreement.averageDifferingWeights(policy_->shares());
    } else {
        const std::optional<int> driftedRank = agreement.removeRoundingDrift(stepsSinceCheck, step);
        if (driftedRank == controlGroup_.rank() && !hasReportedRounding_) {
            hasReportedRounding_ = true;
            const Message note =
                message("weights_differed", "This rank's weights differed from rank 0's at step %1, by no more "
                                            "than rounding. They are reset whenever the run evaluates or saves.")
                    .arg(step);
            recorder_.event(NoteEvent{.message = note});
        }
    }
    if (hasChanged) {
        policy_->onWeightsReplaced();
    }
}

/// The last step's loss and gradient were finite, but its update or a running statistic can still have overflowed.
void Trainer::checkFinite() {
    for (const auto& [name, tensor] : workload_.state()) {
        if (maskBuffers_.contains(name) || isAllFinite(tensor)) {
            continue;
        }
        if (finiteBufferBackups_.contains(name)) {
            throw Failure(message("not_finite", "The buffer %1 is not finite after step %2, although the loss was. "
                                                "Look for huge values in the data.")
                              .arg(name)
                              .arg(position().step));
        }
        throw Failure(message("not_finite", "%1 is not finite after step %2, and was not saved. Lower training.lr.")
                          .arg(name)
                          .arg(position().step));
    }
}

void Trainer::backUpFiniteBuffers() {
    constexpr size_t maxBufferBytes = 256 << 10;
    for (const auto& [name, buffer] : workload_.buffers()) {
        if (buffer.is_floating_point() && buffer.nbytes() <= maxBufferBytes && isAllFinite(buffer)) {
            finiteBufferBackups_[name] = buffer.clone();
        }
    }
}

void Trainer::restoreFiniteBuffers() {
    for (const auto& [name, buffer] : workload_.buffers()) {
        const auto backup = finiteBufferBackups_.find(name);
        const bool hasBackup = backup != finiteBufferBackups_.end() && backup->second.sizes() == buffer.sizes();
        if (hasBackup && !isAllFinite(buffer)) {
            buffer.copy_(backup->second);
        }
    }
}

} // namespace paceline
