#pragma once

#include "core/engine/checkpoints.h"

#include <set>

namespace paceline {

/// One rank of a run: has its policy train from pause to pause, and evaluates and saves in them.
class Trainer {
public:
    struct Outside {
        std::function<bool()> wantsStop;
        std::function<void(RankSpec&, const std::string&)> applyPatch;
    };

    /// `tensors` carries gradients or weights; `control` carries figures, on the CPU.
    Trainer(RankSpec& spec, Workload& workload, const GroupPointer& tensors, const GroupPointer& control,
            Recorder& recorder);

    /// Trains to the end, or until any rank wants to stop, and saves. Hot patches change `spec` on the way.
    void run(const Outside& outside);

private:
    void prepare();
    [[nodiscard]] int64_t nextPause(const Position& from) const;
    [[nodiscard]] int64_t epochsPerEvaluation() const;
    [[nodiscard]] std::filesystem::path nextPatch() const {
        return spec_.patches / (std::to_string(patches_ + 1) + ".json");
    }
    [[nodiscard]] bool hasPatch() const { return spec_.rank == 0 && std::filesystem::exists(nextPatch()); }
    void takePatch(const Outside& outside);
    /// Returns the first rank whose tensors differed.
    std::optional<int> takeFirstRanks(const NamedTensors& tensors);
    void reconcileWeights();
    void validate();
    void save();
    void enterPhase(const char* phase) { recorder_.event("phase", JsonText().add("phase", phase)); }
    [[nodiscard]] const Position& position() { return replica_.log().progress().position; }

    RankSpec& spec_;
    Workload& workload_;
    Recorder& recorder_;
    Pulse pulse_;
    Group tensors_;
    Group control_;
    Replica replica_;
    std::unique_ptr<Policy> policy_;
    Checkpoints checkpoints_;
    std::set<std::string> masks_; ///< Tensors that held infinities from the start.
    int patches_ = 0;
    bool toldOfRounding_ = false;
};

} // namespace paceline
