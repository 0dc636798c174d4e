#include "core/runs/state/kept_weights.h"

#include "core/data/formats/checkpoint_format.h"
#include "core/support/files.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>
#include <ranges>
#include <set>

namespace paceline {
namespace {

/// Appends the weights in a run's or an attempt's folder to `all`, newest first.
void addWeightsIn(const QString& folder, int setAsideIn, std::vector<KeptWeights>& all) {
    std::map<qint64, KeptWeights> found;
    for (const auto& [step, path] : listCheckpoints(toPath(folder + "/checkpoints"))) {
        found[step].checkpoint = path;
    }
    const QDir artifacts(folder + "/artifacts");
    for (const QFileInfo& descriptor : artifacts.entryInfoList({"step-*.json"}, QDir::Files)) {
        const qint64 step = descriptor.baseName().section('-', 1).toLongLong();
        found[step].artifacts = artifacts.path();
    }
    for (const auto& [step, weights] : std::views::reverse(found)) {
        all.push_back(
            {.step = step, .setAsideIn = setAsideIn, .checkpoint = weights.checkpoint, .artifacts = weights.artifacts});
    }
}

KeptWeights chooseBestWeights(const RunDirectory& run, const RunState& state) {
    if (const std::optional<BestWeights> best = bestAmong(keptWeights(run), state)) {
        return best->weights;
    }
    throw Failure(message("no_checkpoint", "%1 has no best checkpoint, as none of those that it has kept was validated "
                                           "with %2. Choose last or a step.")
                      .arg(run.folderName())
                      .arg(state.settings().training.bestMetric));
}

} // namespace

std::vector<KeptWeights> keptWeights(const RunDirectory& run) {
    std::vector<KeptWeights> all;
    addWeightsIn(run.path(), 0, all);
    std::set<int, std::greater<>> attempts;
    for (const QString& name : QDir(run.path() + "/attempts").entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        attempts.insert(name.toInt());
    }
    for (const int attempt : attempts) {
        addWeightsIn(run.attempt(attempt), attempt, all);
    }
    return all;
}

BestMetric bestMetricOf(const Settings& settings) {
    const std::string name = settings.training.bestMetric.toStdString();
    const BestMode mode = settings.training.bestMode;
    const bool higherIsBetter = mode == BestMode::Auto ? isHigherBetter(name).value_or(false) : mode == BestMode::Max;
    return {.name = name == "none" ? "" : name, .higherIsBetter = higherIsBetter};
}

BestMetric bestMetricOf(const RunState& state) {
    const BestMetric named = bestMetricOf(state.settings());
    return state.evaluations.empty() ? named : named.resolvedAgainst(state.evaluations.back().metrics);
}

const Evaluation* evaluationOf(const KeptWeights& weights, const RunState& state) {
    const int lastAttempt = weights.isSuperseded() ? weights.setAsideIn : state.attempt;
    // The last attempt that started before this step produced these weights, so older validations are ignored.
    int firstAttempt = 0;
    for (const auto& [attempt, firstStep] : state.firstSteps) {
        if (attempt <= lastAttempt && firstStep < weights.step) {
            firstAttempt = attempt;
        }
    }
    const Evaluation* found = nullptr;
    for (const Evaluation& evaluation : state.evaluations) {
        const bool isInRange = firstAttempt <= evaluation.attempt && evaluation.attempt <= lastAttempt;
        if (isInRange && evaluation.step == weights.step) {
            found = &evaluation;
        }
    }
    return found;
}

std::vector<KeptWeights> validatedSince(int attempt, std::vector<KeptWeights> candidates, const RunState& state) {
    std::erase_if(candidates, [&](const KeptWeights& weights) {
        const Evaluation* evaluation = evaluationOf(weights, state);
        return evaluation == nullptr || evaluation->attempt < attempt;
    });
    return candidates;
}

std::optional<BestWeights> bestAmong(std::vector<KeptWeights> candidates, const RunState& state) {
    const BestMetric metric = bestMetricOf(state);
    std::vector<KeptWeights> validatedOnCurrentData = validatedSince(state.dataChangedIn, candidates, state);
    if (!validatedOnCurrentData.empty()) {
        candidates = std::move(validatedOnCurrentData);
    }
    std::ranges::stable_sort(candidates, {}, &KeptWeights::step);
    std::optional<BestWeights> best;
    std::optional<Score> score;
    for (const KeptWeights& weights : candidates) {
        const Evaluation* evaluation = evaluationOf(weights, state);
        const std::optional<double> value = evaluation != nullptr ? metric.valueIn(evaluation->metrics) : std::nullopt;
        if (value && metric.improves(*value, score)) {
            score = Score{weights.step, *value};
            best = BestWeights{weights, *value};
        }
    }
    return best;
}

KeptWeights chooseWeights(const RunDirectory& run, const RunState& state, const QString& choice) {
    if (!state.settings().workloadTraits().usesEngine) {
        throw Failure(
            message("no_checkpoint", "A script saves and loads its checkpoints itself. Leave --checkpoint out."));
    }
    if (choice == "best") {
        return chooseBestWeights(run, state);
    }
    // It matches 160 and 160@1. The limits on the digits keep both numbers from overflowing.
    static const QRegularExpression stepAndAttempt(R"(\A(\d{1,18})(?:@(\d{1,9}))?\z)");
    const QRegularExpressionMatch match = stepAndAttempt.match(choice);
    if (!match.hasMatch()) {
        throw Failure(message("bad_checkpoint", "--checkpoint takes best, last or a step, not '%1'.").arg(choice));
    }
    const qint64 step = match.captured(1).toLongLong();
    const QString attempt = match.captured(2);
    const std::vector<KeptWeights> all = keptWeights(run);
    for (const KeptWeights& weights : all) {
        const bool attemptMatches = attempt.isEmpty() || weights.setAsideIn == attempt.toInt();
        if (weights.step == step && attemptMatches) {
            return weights;
        }
    }
    Message text = all.empty() ? message("no_checkpoint", "%1 has no checkpoint yet.")
                               : message("no_checkpoint", "%1 has no checkpoint of step %2. Choose one of these: %3.");
    throw Failure(std::move(text).arg(run.folderName()).arg(choice).arg(stepListText(all)));
}

QString stepListText(const std::vector<KeptWeights>& candidates) {
    std::map<qint64, std::vector<KeptWeights>> byStep;
    for (const KeptWeights& weights : candidates) {
        byStep[weights.step].push_back(weights);
    }
    QStringList texts;
    for (const auto& [step, versions] : byStep) {
        texts << QString::number(step);
        for (const KeptWeights& other : versions | std::views::drop(1)) {
            // Hard links to one checkpoint are listed once.
            std::error_code noSuchFile;
            if (!std::filesystem::equivalent(other.checkpoint, versions.front().checkpoint, noSuchFile)) {
                texts << QString("%1@%2").arg(step).arg(other.setAsideIn);
            }
        }
    }
    return texts.join(", ");
}

} // namespace paceline
