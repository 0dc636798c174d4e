#pragma once

#include "core/engine/averaging/policy.h"

namespace paceline {

/// What a rank has done in the run, apart from the state of its replica and its policy.
struct RankHistory {
    /// Whether its model is valid. It is false until the rank has its first state, and while a state sync replaces it.
    bool holdsModel = false;
    bool wasLeader = false;      ///< It had group rank 0 in its last generation, and so recorded for the whole run.
    int64_t reportedStep = 0;    ///< The last step whose metrics the ranks have exchanged.
    int64_t evaluatedStep = 0;   ///< The last step that has been validated.
    int64_t savedStep = 0;       ///< The last step that has a checkpoint.
    std::optional<Score> best;   ///< The best validation so far.
    std::optional<Score> latest; ///< The best metric in the last validation that had it.
    int64_t validationsSinceBest = 0;
    int64_t earlyLastStep = -1; ///< The step at which early stopping or the workload has ended the run, or -1.
    /// The JSON of each hot patch that it has seen, or an empty text for one that the workload declined.
    std::vector<std::string> patches;
    /// The metrics of the steps that it trained after `reportedStep`, when its generation broke.
    std::vector<MetricReading> unreportedReadings;
};

/// Brings the ranks of a new generation to the same state. It is the first thing that they do, unless the generation is
/// the attempt's first.
///
/// The ranks all-gather a summary of how far each has got. The most advanced one becomes the donor, and sends its
/// model and optimiser to the ranks that are behind. Those are the ranks that have just joined, and those that missed
/// the last all-reduce before the group broke. No checkpoint is read.
///
/// A state sync can itself break off at any collective, and is then run again with other ranks. That is safe, because
/// a rank that is being given the state has no valid model meanwhile, and a rank that holds the model
/// is changed only after the last collective.
class StateSync {
public:
    /// Applies a hot patch, given as JSON, to the rank's settings.
    using ApplyPatch = std::function<void(const std::string&)>;

    /// `globalRanks` has the run's rank for each group rank of `controlGroup`.
    StateSync(RankHistory& history, Replica& replica, Policy& policy, const Group& controlGroup,
              const std::vector<int>& globalRanks, Recorder& recorder)
        : history_(history), replica_(replica), policy_(policy), controlGroup_(controlGroup), globalRanks_(globalRanks),
          recorder_(recorder) {}

    /// Throws GroupBroken if a collective fails, and a Failure if the ranks can't be brought to one state.
    void run(const ApplyPatch& applyPatch);

private:
    /// What each rank tells the others about itself. It travels as a row of doubles.
    struct Summary {
        int64_t agreedSamples = -1; ///< It is Policy::agreedSamples(), or -1 if the rank doesn't hold the model.
        int64_t fingerprint = 0;    ///< A hash of the model's schema and of the data's summary.
        Position position = {};
        double trainSeconds = 0;
        int64_t patchCount = 0;
        bool wasLeader = false;
        int64_t reportedStep = 0;
        int64_t evaluatedStep = 0;
        int64_t savedStep = 0;
        int64_t bestStep = -1; ///< It is -1 if no validation has been the best yet.
        double bestValue = 0;
        int64_t latestStep = -1;
        double latestValue = 0;
        int64_t validationsSinceBest = 0;
        int64_t earlyLastStep = -1;

        /// Calls `visit` with each member, in the order of the row.
        void forEachMember(const auto& visit);
    };

    [[nodiscard]] Summary summarizeThisRank() const;
    void checkModelParallelGroupAgrees() const;
    /// All-gathers the summaries, and chooses the donor.
    void exchangeSummaries();
    void checkFingerprints() const;
    /// Checks that a rank that joins reads the same samples as the donor.
    void checkSamples() const;
    void agreeOnTrackedParameters();
    void catchUpOnPatches(const ApplyPatch& applyPatch);
    void sendModelAndOptimizer();
    void broadcastPolicyState();
    /// Returns the means over all ranks of the metrics that no report has covered.
    [[nodiscard]] std::vector<MetricReading> exchangeUnreportedReadings() const;
    /// Agrees on which steps have been validated and saved, and on the best one.
    void mergeHistories();
    void recordUnreportedReadings(std::vector<MetricReading> means);

    [[nodiscard]] const Summary& summaryOf(int groupRank) const { return summaries_[static_cast<size_t>(groupRank)]; }
    [[nodiscard]] bool isBehind(const Summary& rank) const;
    /// The first group rank with the highest value of a member.
    [[nodiscard]] int groupRankWithHighest(int64_t Summary::* member) const;
    /// A rank that has got as far as the last leader with reporting, validating or saving. `step` chooses which of
    /// these.
    [[nodiscard]] const Summary& lastRecorder(int64_t Summary::* step) const;

    RankHistory& history_;
    Replica& replica_;
    Policy& policy_;
    const Group& controlGroup_;
    const std::vector<int>& globalRanks_;
    Recorder& recorder_;
    std::vector<Summary> summaries_; ///< By group rank.
    int donor_ = 0;                  ///< The donor's group rank.
};

} // namespace paceline
