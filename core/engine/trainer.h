#pragma once

#include "core/engine/batch_queue.h"
#include "core/engine/checkpoints.h"
#include "core/engine/device.h"

namespace paceline {

/// One rank of a run under the `sync` policy: steps, evaluation and checkpoints.
class Trainer {
public:
    /// `gradients` carries tensors on the rank's device; `control` carries figures on the CPU.
    Trainer(const RankSpec& spec, Group gradients, Group control, Recorder& recorder);

    /// Trains to the end, or until any rank's `wantsStop` is true, and saves.
    void run(const std::function<bool()>& wantsStop);

private:
    void prepare();
    void step(BatchQueue& batches, StepReporter& reporter);
    void takeFirstRanksWeights();
    void reconcileWeights();
    void validate(StepReporter& reporter);
    void save(StepReporter& reporter);
    void enterPhase(const char* phase) { recorder_.event("phase", JsonText().add("phase", phase)); }

    const RankSpec& spec_;
    Group gradients_;
    Group control_;
    Recorder& recorder_;
    at::Device device_;
    Dataset data_;
    GraphModel model_;
    GradientBuckets buckets_;
    Optimizer optimizer_;
    Checkpoints checkpoints_;
    RunLength length_;
    Progress start_;
    Position position_;
    int64_t lastStep_ = 0;
};

} // namespace paceline
