#pragma once

#include "core/engine/checkpoints.h"

namespace paceline {

/// One rank of a run: has its policy train from pause to pause, and evaluates and saves in them.
class Trainer {
public:
    /// `tensors` carries gradients or weights; `control` carries figures, on the CPU.
    Trainer(const RankSpec& spec, const GroupPointer& tensors, const GroupPointer& control, Recorder& recorder);

    /// Trains to the end, or until any rank's `wantsStop` is true, and saves.
    void run(const std::function<bool()>& wantsStop);

private:
    void prepare();
    [[nodiscard]] int64_t nextPause(const Position& from) const;
    [[nodiscard]] int64_t epochsPerEvaluation() const;
    void takeFirstRanksWeights();
    void reconcileWeights();
    void validate();
    void save();
    void enterPhase(const char* phase) { recorder_.event("phase", JsonText().add("phase", phase)); }
    [[nodiscard]] const Position& position() { return replica_.log().progress().position; }

    const RankSpec& spec_;
    Recorder& recorder_;
    Pulse pulse_;
    Group tensors_;
    Group control_;
    Replica replica_;
    std::unique_ptr<Policy> policy_;
    Checkpoints checkpoints_;
    bool toldOfRounding_ = false;
};

} // namespace paceline
