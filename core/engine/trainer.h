#pragma once

#include "core/engine/checkpoints.h"
#include "core/engine/handover.h"

#include <set>

namespace paceline {

/// One rank of a run: has its policy train from pause to pause, and evaluates and saves in them. It outlasts
/// generations: enter(), train() and leave() are called for each. The first two throw GroupBroken.
class Trainer {
public:
    struct Outside {
        std::function<bool()> wantsStop;
        std::function<void(RankSpec&, const std::string&)> applyPatch;
    };

    /// Hot patches and new generations change `spec` on the way.
    Trainer(RankSpec& spec, Workload& workload, Team& team, const RankServices& services, Outside outside);

    /// Where the model is divided, the generation is of the ranks that hold the same part.
    void enter(Generation generation);
    /// Trains to the end, or until any rank wants to stop, and saves. False if it paused for a newer generation.
    bool train();
    void leave();
    /// In place of leave(), at the run's end.
    void part();
    /// Between generations: saves what the ranks last agreed on, unless that has been saved.
    void saveAlone();

    [[nodiscard]] bool isFinished() { return position().step == replica_.lastStep(); }
    /// The rank at a seat of the last generation.
    [[nodiscard]] int rankAt(int seat) const { return ranks_.at(static_cast<size_t>(seat)); }

private:
    void prepare();
    void limitPieces();
    [[nodiscard]] int64_t nextPause(const Position& from) const;
    [[nodiscard]] int64_t epochsPerEvaluation() const;
    [[nodiscard]] std::filesystem::path nextPatch() const {
        return spec_.patches / (std::to_string(standing_.patches.size() + 1) + ".json");
    }
    [[nodiscard]] bool leads() const { return control_.rank() == 0 && team_.isFirst(); }
    [[nodiscard]] Checkpoints checkpoints() { return {spec_, replica_, *policy_, control_, services_}; }
    [[nodiscard]] bool hasPatch() const { return leads() && std::filesystem::exists(nextPatch()); }
    [[nodiscard]] bool hasSuccessor() const { return services_.tidings.newest > generation_; }
    void takePatch();
    void applyPatch(const std::string& patch);
    /// Returns the first rank whose tensors differed.
    std::optional<int> takeFirstRanks(const NamedTensors& tensors);
    void checkFinite();
    void reconcileWeights();
    /// Does what is due at this step, and hasn't been done.
    void pause(bool stopping);
    void validate();
    void save();
    void enterPhase(const char* phase) { recorder_.event("phase", JsonText().add("phase", phase)); }
    [[nodiscard]] const Position& position() { return replica_.log().progress().position; }

    RankSpec& spec_;
    Workload& workload_;
    Team& team_;
    const RankServices& services_;
    Recorder& recorder_;
    Outside outside_;
    std::optional<int64_t> largestBatch_; ///< As the settings have it.
    int64_t usualBatch_ = 0;
    int generation_ = -1;
    std::vector<int> ranks_;
    Group tensors_;
    Group control_;
    Replica replica_;
    std::unique_ptr<Policy> policy_; ///< From the first generation on.
    Standing standing_;
    std::set<std::string> masks_; ///< Tensors that held infinities from the start.
    bool toldOfRounding_ = false;
};

} // namespace paceline
