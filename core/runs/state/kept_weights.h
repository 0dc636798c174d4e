#pragma once

// Which of a run's weights exist, and which are the best or the last.
//
// When a run goes back to an earlier step, the later checkpoints and artifacts are set aside in the folder of the
// attempt before. Nothing prunes them there, and they can still be exported and resumed.

#include "core/runs/state/run_state.h"
#include "core/training/schedule/saving_rules.h"

namespace paceline {

/// One step's weights, as a checkpoint, an artifact or both.
struct KeptWeights {
    qint64 step = 0;
    int setAsideIn = 0;               ///< The attempt whose folder has them; 0 for the run's own folders.
    std::filesystem::path checkpoint; ///< Empty if there is only an artifact.
    QString artifacts;                ///< The folder of the artifact's store; empty if there is only a checkpoint.
};

/// The run's own come first, from the newest on, and then those that were set aside.
std::vector<KeptWeights> keptWeights(const RunDirectory& run);

BestMetric bestMetricOf(const QJsonObject& settings);
/// The one that counts, given the metrics that the run's validation has.
BestMetric bestMetricOf(const RunState& state);

/// The validation of just these weights, if there was one.
const Evaluation* evaluationOf(const KeptWeights& weights, const RunState& state);

/// Those of the candidates that this attempt or a later one has validated.
std::vector<KeptWeights> validatedSince(int attempt, std::vector<KeptWeights> candidates, const RunState& state);

struct BestWeights {
    KeptWeights weights;
    double value = 0;
};

/// By the metric that the run's settings name now. Once changed data has been validated, only its figures count.
std::optional<BestWeights> bestAmong(std::vector<KeptWeights> candidates, const RunState& state);

/// `choice` is what --checkpoint takes: best, STEP or STEP@ATTEMPT. Throws a Failure that names the steps there are.
KeptWeights chooseWeights(const RunDirectory& run, const RunState& state, const QString& choice);

/// "48, 160, 160@1, 176". With @ come weights that were set aside in that attempt, where their step was saved again.
QString stepsOf(const std::vector<KeptWeights>& weights);

} // namespace paceline
