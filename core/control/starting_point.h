#pragma once

#include "core/control/event_log.h"
#include "core/runs/state/kept_weights.h"

namespace paceline {

/// The weights that an attempt begins with: those that the user chose, or else the newest that verify.
///
/// A checkpoint is preferred, since it has the optimiser's state. If the run has none, it starts from an artifact.
/// Calls throw a Failure.
class StartingPoint {
public:
    /// It verifies files, which takes a while. Damaged checkpoints that it passes over are renamed.
    StartingPoint(RunDirectory run, RunState state, EventLog& log);

    /// Empty if the attempt starts from something else.
    [[nodiscard]] const QString& checkpoint() const { return checkpoint_; }
    /// A safetensors file with an artifact's weights. Empty if the attempt starts from something else.
    [[nodiscard]] const QString& weights() const { return weights_; }
    /// The `start` of the ranks' launch file.
    [[nodiscard]] QJsonObject toJson() const;

    /// Call it just before the ranks start. It sets aside what they could write over: the weights of later steps, and
    /// the files that were fetched from hosts.
    void commit() const;

    /// Where an artifact's weights are written for the ranks. The file is of no use once the attempt is over.
    static QString weightsFileOf(const RunDirectory& run, int attempt);

private:
    void takeNewest();
    bool takeCheckpoint(const KeptWeights& candidate);
    bool takeArtifact(const KeptWeights& candidate);
    /// The first step of those in the run's own folders that commit() sets aside.
    [[nodiscard]] qint64 firstStepSetAside() const { return chosen_.setAsideIn > 0 ? chosen_.step : chosen_.step + 1; }
    /// Among the weights that stay in the run's own folders, and that this attempt or a later one has validated.
    [[nodiscard]] std::optional<BestWeights> bestSince(int attempt) const;
    /// The last attempt with other code or data. Earlier figures may not compare with its own, so the ranks look for
    /// the best afresh, and a copy of the earlier best is set aside.
    [[nodiscard]] int lastChange() const;
    void setAsideCopyOf(const KeptWeights& weights, const QString& folder) const;

    RunDirectory run_;
    RunState state_;
    EventLog& log_;
    KeptWeights chosen_;
    QString checkpoint_;
    QString weights_;
    QJsonObject descriptor_; ///< Of the artifact that it starts from.
};

} // namespace paceline
