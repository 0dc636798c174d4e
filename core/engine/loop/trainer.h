#pragma once

#include "core/engine/checkpoint/checkpoints.h"
#include "core/engine/loop/state_sync.h"
#include "core/engine/loop/validator.h"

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
    Trainer(RankSpec& spec, Workload& workload, ModelParallelGroup& modelGroup, const RankServices& services,
            Outside outside);

    /// Where the model is divided, the generation is of the ranks that hold the same part.
    void enter(Generation generation);
    /// Trains to the end, or until any rank wants to stop, and saves. False if it paused for a newer generation.
    bool train();
    void leave();
    /// After leave(): throws a Failure if a step that no round has reported was not finite.
    void checkNotGivenUp();
    /// In place of leave(), at the run's end.
    void part();
    /// After leave(): saves the last good step on which the ranks agreed, unless that has been saved. The members of a
    /// divided model call it together, and only once. Returns false if that step could not be saved.
    bool saveAlone();

    /// True once the last step has been taken, and validated.
    [[nodiscard]] bool isFinished() { return hasTakenLastStep() && !isValidationDue(); }
    /// The rank at a seat of the last generation.
    [[nodiscard]] int rankAt(int groupRank) const { return ranks_.at(static_cast<size_t>(groupRank)); }

private:
    void prepare();
    void takeFirstState();
    void recordReady();
    void limitPieces();
    [[nodiscard]] int64_t nextPause(const Position& from) const;
    [[nodiscard]] int64_t epochsPerEvaluation() const;
    [[nodiscard]] std::filesystem::path nextPatch() const {
        return spec_.patches / (std::to_string(standing_.patches.size() + 1) + ".json");
    }
    [[nodiscard]] bool leads() const { return control_.rank() == 0 && modelGroup_.isFirst(); }
    [[nodiscard]] Checkpoints checkpoints() { return {spec_, replica_, *policy_, control_, services_}; }
    [[nodiscard]] Validator validator() { return {spec_, replica_, *policy_, control_, services_}; }
    [[nodiscard]] bool hasTakenLastStep() { return position().step >= replica_.lastStep(); }
    [[nodiscard]] bool hasPatch() const { return leads() && std::filesystem::exists(nextPatch()); }
    [[nodiscard]] bool hasSuccessor() const { return services_.generationStatus.newest > generation_; }
    void takePatch();
    void applyPatch(const std::string& patch);
    void takeFirstRanks(const NamedTensors& tensors);
    void checkData();
    void recordNotes();
    void checkFinite();
    void rememberFiniteBuffers();
    /// So that an overflow in batch statistics doesn't keep good weights from being saved.
    void restoreFiniteBuffers();
    void reconcileWeights();

    [[nodiscard]] bool endsEpochs(int64_t period);
    [[nodiscard]] bool isValidationDue();
    [[nodiscard]] bool isSaveDueByStep();
    [[nodiscard]] bool isSaveDueByClock() const;
    /// Saves and validates, as far as that is due at this step and hasn't been done. It always saves if told that it
    /// `mustSave`. Returns false if the validation was given up for a stop.
    bool pause(bool mustSave);
    bool validate();
    /// Empty unless this step's validation figures are the best so far.
    [[nodiscard]] std::optional<Score> newBestOf(const std::vector<Reading>& means);
    /// Does nothing if this step has been saved.
    void save(bool followsValidation = false);
    void prune() const;
    void recordCheckpoint(int64_t step);
    void enterPhase(const char* phase) { recorder_.event("phase", JsonText().add("phase", phase)); }
    [[nodiscard]] const Position& position() { return replica_.log().progress().position; }

    RankSpec& spec_;
    Workload& workload_;
    ModelParallelGroup& modelGroup_;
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
    NamedTensors finiteBuffers_;  ///< Copies of the small buffers, from the last pause.
    int64_t reconciledStep_ = 0;
    int64_t recordedValidation_ = -1; ///< A step whose figures an earlier attempt has recorded.
    bool toldOfRounding_ = false;
    bool toldOfBestMetric_ = false;
    double savedAt_ = 0; ///< On the run's clock: the end of the last save, or the start of training.
    double saveSeconds_ = 0;
};

} // namespace paceline
