#pragma once

#include "core/artifact/artifact_descriptor.h"
#include "core/control/supervisor_journal.h"
#include "core/runs/state/kept_weights.h"

namespace paceline {

/// Chooses the weights that an attempt begins with: those that the user asked for, or else the newest intact ones.
///
/// A checkpoint is preferred, since it has the optimiser's state. Without one, the attempt starts from an artifact,
/// which has only the published weights. With neither, it starts from the beginning. Every method may throw a Failure.
class StartingPoint {
public:
    /// Verifies the files' hashes, which takes a while. A damaged checkpoint is renamed, and reported to `log`.
    StartingPoint(RunDirectory run, RunState state, SupervisorJournal& log);

    /// The path of the checkpoint. It is empty unless the attempt starts from one.
    [[nodiscard]] const QString& checkpoint() const { return checkpoint_; }
    /// The name of the file with the frozen weights that the checkpoint leaves out. It may be empty.
    [[nodiscard]] const QString& frozenFile() const { return frozenFile_; }
    /// The path of a safetensors file with an artifact's weights. It is empty unless the attempt starts from one.
    [[nodiscard]] const QString& weights() const { return weights_; }
    /// What the ranks are told about these weights in their launch file.
    [[nodiscard]] LaunchStart launchStart() const;

    /// Moves all that the ranks could overwrite into an earlier attempt's folder: the files that were fetched from
    /// hosts, and the weights of later steps, which are then called superseded. Call it just before the ranks start.
    void commit() const;

    /// Where an artifact's weights are written for the ranks. The file is of no use once the attempt is over.
    static QString weightsFileOf(const RunDirectory& run, int attempt);

private:
    void chooseRequested(const ChosenCheckpoint& requested);
    void chooseNewest();
    /// These two choose the candidate and return true, unless it lacks that kind of file or the file is damaged.
    bool tryCheckpoint(const KeptWeights& candidate);
    bool tryArtifact(const KeptWeights& candidate);

    /// commit() supersedes the run's weights from this step on. If the chosen weights were superseded themselves, the
    /// run's own weights of the same step are different ones, and must make way too.
    [[nodiscard]] qint64 firstSupersededStep() const {
        return chosen_.setAsideIn > 0 ? chosen_.step : chosen_.step + 1;
    }
    /// The best of the weights that commit() leaves in place, counting only those validated in `attempt` or later.
    [[nodiscard]] std::optional<BestWeights> bestValidatedSince(int attempt) const;
    /// The last attempt that changed the code or the data, or 0. Metrics from before it may not be comparable, so the
    /// ranks look for the best weights afresh.
    [[nodiscard]] int lastAttemptWithChanges() const;

    void archiveCopyOf(const KeptWeights& weights, const QString& attemptFolder) const;
    /// Returns the weights that were moved.
    [[nodiscard]] std::vector<KeptWeights> supersedeLaterSteps(const QString& attemptFolder) const;
    void updateBestMarker() const;

    RunDirectory run_;
    RunState state_;
    SupervisorJournal& log_;
    KeptWeights chosen_;
    QString checkpoint_;
    QString frozenFile_;
    QString weights_;
    ArtifactDescriptor artifact_; ///< It is set only if the attempt starts from an artifact.
};

} // namespace paceline
