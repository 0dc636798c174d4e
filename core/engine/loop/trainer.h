#pragma once

#include "core/engine/checkpoint/checkpoints.h"
#include "core/engine/loop/state_sync.h"
#include "core/engine/loop/validator.h"

#include <set>

namespace paceline {

/// The training loop of one rank. Its Policy trains from one pause to the next. In a pause all ranks are at the same
/// step, with no collective under way, and the trainer validates, saves, and applies hot patches.
///
/// It outlives generations. For each one, enterGeneration(), train() and leaveGeneration() are called. The first two
/// throw GroupBroken if a collective fails, and the rank then keeps its model for the next generation.
///
/// The leader is the rank that writes checkpoints and records for the whole run. It is the first rank of the first
/// replica.
class Trainer {
public:
    /// What the trainer needs from the process around it.
    struct Callbacks {
        /// Whether this rank has been asked to save and stop.
        std::function<bool()> wantsStop;
        /// Updates a spec from a hot patch's JSON.
        std::function<void(RankSpec&, const std::string&)> applyPatchToSpec;
    };

    /// Hot patches and new generations change `spec` as the run goes on.
    Trainer(RankSpec& spec, Workload& workload, ModelParallelGroup& modelGroup, const RankServices& services,
            Callbacks callbacks);

    /// Loads the initial state in generation 0, and runs a StateSync in any later one. In a model-parallel run,
    /// `generation` has only the ranks that hold the same part of the model.
    void enterGeneration(Generation generation);
    /// Trains to the end, or until any rank wants to stop, then saves and returns true. It returns false if it has
    /// paused because a newer generation has been announced.
    bool train();
    /// Abandons the step or round in progress, and lets go of the process groups. It doesn't communicate.
    void leaveGeneration();
    /// Waits for the other ranks, and then leaves the generation.
    void leaveAtRunEnd();
    /// After leaveGeneration(), this throws a Failure if a step that no report has covered had a value that isn't
    /// finite.
    void throwIfUpdatesStopped();
    /// After leaveGeneration(), this saves the last good step on which the ranks agreed, unless that has been saved.
    /// The ranks of a model-parallel replica call it together, and only once. Returns false if the step can't be saved.
    bool saveAlone();
    /// Waits for the checkpoint that this rank is writing in the background, if any. It only prints a failure.
    void awaitOwnWrite();

    /// True once the last step has been trained and validated.
    [[nodiscard]] bool isFinished() { return hasTrainedLastStep() && !isValidationDue(); }
    /// The run's rank that had this group rank in the last generation.
    [[nodiscard]] int globalRank(int groupRank) const { return globalRanks_.at(static_cast<size_t>(groupRank)); }

private:
    /// Why the ranks have paused before the planned step. Each member is true if it is true on any rank.
    struct PauseRequests {
        bool stop = false;
        bool regroup = false;
        bool save = false;
        bool finish = false;
    };

    /// Whether a checkpoint's file must be complete before the ranks go on.
    enum class Writing : uint8_t { Now, MayBeInBackground };

    [[nodiscard]] const Position& position() { return replica_.log().progress().position; }
    [[nodiscard]] bool isLeader() const { return controlGroup_.rank() == 0 && modelGroup_.isFirstMember(); }
    [[nodiscard]] Checkpoints checkpoints() { return {spec_, replica_, *policy_, frozen_, controlGroup_, services_}; }
    [[nodiscard]] Validator validator() { return {spec_, replica_, *policy_, controlGroup_, services_}; }

    // Generations, the loop and hot patches, in trainer.cpp.

    /// Each of `ranks`' group rank in the last generation, or -1 if it wasn't a member.
    [[nodiscard]] std::vector<int> previousGroupRanks(const std::vector<int>& ranks) const;
    void limitChunkSize();
    [[nodiscard]] bool hasNewerGeneration() const { return services_.generationStatus.newest > generation_; }
    /// The next step after which a validation or a checkpoint is due, or else the run's last step.
    [[nodiscard]] int64_t nextPauseStep(const Position& from) const;
    [[nodiscard]] PauseRequests allGatherPauseRequests();
    [[nodiscard]] std::filesystem::path nextPatchFile() const;
    /// Only the leader looks for the file, so this is false on all other ranks.
    [[nodiscard]] bool hasNewPatch() const { return isLeader() && std::filesystem::exists(nextPatchFile()); }
    void handleNewPatch();
    void applyPatch(const std::string& patchJson);
    /// Gives every rank of the run the leader's bytes.
    [[nodiscard]] std::string broadcastFromLeader(const std::string& bytes) const;
    /// Waits for every rank of the run.
    void waitForAllRanks() const;

    // The start of an attempt, in trainer_start.cpp.

    void startFirstGeneration();
    /// Throws a Failure unless all ranks have the same data.
    void checkData();
    void loadInitialState();
    /// Loads `training.init_from` or an artifact if there is one, and gives all replicas the first one's state dict.
    void loadInitialWeights();
    void resumeAtArtifactPosition();
    [[nodiscard]] int64_t trainableValueCount() const;
    void recordReady();

    // Validation and checkpoints, in trainer_pauses.cpp.

    [[nodiscard]] bool everValidates() const;
    /// Whether the present step ends an epoch whose number is a multiple of `period`.
    [[nodiscard]] bool endsEpochMultiple(int64_t period);
    [[nodiscard]] bool isValidationDue();
    [[nodiscard]] bool isSaveDueByStep();
    [[nodiscard]] bool isSaveDueByClock() const;
    /// Saves and validates, if that is due at this step and hasn't been done. It also saves if `requests` asks for a
    /// save or a stop. Returns false if a stop has cut the validation short.
    bool saveAndValidate(const PauseRequests& requests);
    /// Returns false if the validation was cut short.
    bool validate();
    /// Returns the metric that decides which step is the best. It warns once if `values` lack that.
    [[nodiscard]] BestMetric resolveBestMetric(const std::map<std::string, double>& values);
    /// Lets the fastest rank call Workload::logSamples(), while the others wait.
    void logSamples();
    void recordValidation(const std::vector<MetricReading>& means, double seconds);
    /// It does nothing if this step has been saved. `followsValidation` says that the step has just been validated.
    void save(Writing writing, bool followsValidation = false);
    /// All ranks call this, and wait until the checkpoint that the leader writes in the background is complete.
    void finishBackgroundSave();
    [[nodiscard]] std::optional<int64_t> bestStep() const;
    void recordCheckpoint(int64_t step);
    void recordPhase(RankPhase phase) { recorder_.event(PhaseEvent{.phase = phase}); }
    void recordWorkloadNotes();

    // The end of the run, in trainer_ending.cpp.

    [[nodiscard]] bool hasTrainedLastStep();
    /// All ranks call these two, and make the present step the last one if there is a reason to.
    void finishIfWorkloadAsks();
    void finishIfPatienceIsOver();
    void recordLastStepIfUnplanned();
    void recordLastStep(const Message& reason);

    // Checks of the weights in each pause, in trainer_checks.cpp.

    /// Throws a Failure if the model has gone bad, and otherwise makes all ranks' weights equal to the last bit.
    void reconcileWeights();
    /// Throws a Failure if a weight or a buffer isn't finite.
    void checkFinite();
    void backUpFiniteBuffers();
    /// Replaces each buffer that isn't finite by its backup. An overflow in batch statistics then doesn't keep good
    /// weights from being saved.
    void restoreFiniteBuffers();

    RankSpec& spec_;
    Workload& workload_;
    ModelParallelGroup& modelGroup_;
    const RankServices& services_;
    Recorder& recorder_;
    Callbacks callbacks_;
    std::optional<int64_t> configuredMaxChunkSamples_; ///< RankSpec::maxChunkSamples before limitChunkSize().
    int64_t provenBatchSize_ = 0; ///< The largest batch that is known to fit without a lower limit on chunks.
    int generation_ = -1;
    std::vector<int> globalRanks_; ///< By group rank.
    Group tensorGroup_;            ///< It carries gradients or weights.
    Group controlGroup_;           ///< It carries statistics and decisions, on the CPU.
    Replica replica_;
    std::unique_ptr<Policy> policy_; ///< It is null until the rank has entered a generation.
    RankHistory history_;
    FrozenBaseline frozen_;
    std::set<std::string> maskBuffers_; ///< The buffers that held infinities from the start, such as attention masks.
    NamedTensors finiteBufferBackups_;  ///< Copies of the small buffers, from the last pause.
    int64_t reconciledStep_ = 0;        ///< The step at which the ranks last compared their weights.
    /// A step whose validation an earlier attempt has recorded, or -1.
    int64_t previouslyRecordedValidation_ = -1;
    bool hasReportedRounding_ = false;
    bool hasReportedMissingBestMetric_ = false;
    bool hasRecordedLastStep_ = false;
    double lastSaveEndedAt_ = 0; ///< It is on the run's clock. Before the first save it is the start of training.
    double lastSaveSeconds_ = 0; ///< How long the last save held the training up.
    /// The step that the leader writes in the background, until all ranks know that its file is complete.
    std::optional<int64_t> backgroundStep_;
    BackgroundWriter backgroundWriter_;
};

} // namespace paceline
