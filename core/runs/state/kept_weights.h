#pragma once

// Finds the weights that a run has kept, and chooses among them.
//
// When a run is resumed from an earlier step, its later checkpoints and artifacts are superseded: they move into the
// folder of the previous attempt. Nothing prunes them there, and they can still be exported and resumed.

#include "core/runs/state/run_state.h"
#include "core/training/schedule/saving_rules.h"

namespace paceline {

/// One step's weights, as a checkpoint, an artifact or both.
struct KeptWeights {
    qint64 step = 0;
    int setAsideIn = 0;                    ///< If they are superseded, the attempt whose folder has them. Else 0.
    std::filesystem::path checkpoint = {}; ///< Empty if there is only an artifact.
    QString artifacts = {};                ///< The folder of the artifact's store. Empty if there is only a checkpoint.

    [[nodiscard]] bool isSuperseded() const { return setAsideIn > 0; }
};

/// The weights with the best value of the run's best metric.
struct BestWeights {
    KeptWeights weights = {};
    double value = 0;
};

/// Lists the weights in the run's own folders, newest first, and then the superseded ones.
std::vector<KeptWeights> keptWeights(const RunDirectory& run);

/// The metric that `training.best_metric` and `training.best_mode` ask for.
BestMetric bestMetricOf(const Settings& settings);
/// The metric that really decides. If the validation has no val_loss, another of its metrics stands in for that.
BestMetric bestMetricOf(const RunState& state);

/// The validation of exactly these weights. The result is null if there was none.
const Evaluation* evaluationOf(const KeptWeights& weights, const RunState& state);

/// The candidates that were validated in `attempt` or a later one.
std::vector<KeptWeights> validatedSince(int attempt, std::vector<KeptWeights> candidates, const RunState& state);

/// Picks the best candidate by the run's current best metric. If the data has changed and some candidates have been
/// validated since, only those compete. The result is empty if no candidate was validated with that metric.
std::optional<BestWeights> bestAmong(std::vector<KeptWeights> candidates, const RunState& state);

/// Finds the weights that `--checkpoint` names. `choice` is best, STEP or STEP@ATTEMPT. If there are no such weights,
/// it throws a Failure that lists the steps there are. The command line turns `last` into no choice at all, so that
/// word does not arrive here.
KeptWeights chooseWeights(const RunDirectory& run, const RunState& state, const QString& choice);

/// Lists steps as `--checkpoint` takes them: "48, 160, 160@1, 176". Here 160@1 means superseded weights of
/// attempt 1 that differ from those which a later attempt saved at step 160.
QString stepListText(const std::vector<KeptWeights>& candidates);

} // namespace paceline
