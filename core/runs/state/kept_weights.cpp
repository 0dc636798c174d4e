#include "core/runs/state/kept_weights.h"

#include "core/data/formats/checkpoint_format.h"
#include "core/support/files.h"

#include <QDir>
#include <QRegularExpression>

#include <ranges>
#include <set>

namespace paceline {
namespace {

void addWeightsIn(const QString& folder, int setAsideIn, std::vector<KeptWeights>& all) {
    std::map<qint64, KeptWeights> found;
    for (const auto& [step, path] : listCheckpoints(toPath(folder + "/checkpoints"))) {
        found[step].checkpoint = path;
    }
    const QDir artifacts(folder + "/artifacts");
    for (const QFileInfo& descriptor : artifacts.entryInfoList({"step-*.json"}, QDir::Files)) {
        found[descriptor.baseName().section('-', 1).toLongLong()].artifacts = artifacts.path();
    }
    for (const auto& [step, weights] : std::views::reverse(found)) {
        all.push_back({step, setAsideIn, weights.checkpoint, weights.artifacts});
    }
}

KeptWeights chooseBestWeights(const RunDirectory& run, const RunState& state) {
    if (const std::optional<BestWeights> best = bestAmong(keptWeights(run), state)) {
        return best->weights;
    }
    throw Failure(message("no_checkpoint", "%1 has no best checkpoint, as none of those that it has kept was validated "
                                           "with %2. Choose last or a step.")
                      .arg(run.label())
                      .arg(valueAt(state.request, "settings.training.best_metric").toString("val_loss")));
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

BestMetric bestMetricOf(const QJsonObject& settings) {
    const std::string name = valueAt(settings, "training.best_metric").toString("val_loss").toStdString();
    const QString mode = valueAt(settings, "training.best_mode").toString("auto");
    return {name == "none" ? "" : name, mode == "auto" ? isHigherBetter(name).value_or(false) : mode == "max"};
}

BestMetric bestMetricOf(const RunState& state) {
    const BestMetric named = bestMetricOf(state.request["settings"].toObject());
    return state.evaluations.empty() ? named : named.among(state.evaluations.back().metrics);
}

const Evaluation* evaluationOf(const KeptWeights& weights, const RunState& state) {
    const int last = weights.setAsideIn > 0 ? weights.setAsideIn : state.attempt;
    // An attempt that began before this step has trained it again, so what came before that was of other weights.
    int first = 0;
    for (const auto& [attempt, step] : state.firstSteps) {
        first = attempt <= last && step < weights.step ? attempt : first;
    }
    const Evaluation* found = nullptr;
    for (const Evaluation& evaluation : state.evaluations) {
        if (evaluation.step == weights.step && first <= evaluation.attempt && evaluation.attempt <= last) {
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
    if (std::vector<KeptWeights> recent = validatedSince(state.dataChangedIn, candidates, state); !recent.empty()) {
        candidates = std::move(recent);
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
    if (state.runsScript()) {
        throw Failure(
            message("no_checkpoint", "A script saves and loads its checkpoints itself. Leave --checkpoint out."));
    }
    if (choice == "best") {
        return chooseBestWeights(run, state);
    }
    static const QRegularExpression stepAndAttempt(R"(\A(\d{1,18})(?:@(\d{1,9}))?\z)");
    const QRegularExpressionMatch parts = stepAndAttempt.match(choice);
    if (!parts.hasMatch()) {
        throw Failure(message("bad_checkpoint", "--checkpoint takes best, last or a step, not '%1'.").arg(choice));
    }
    const std::vector<KeptWeights> all = keptWeights(run);
    for (const KeptWeights& weights : all) {
        const bool isInPlace = parts.captured(2).isEmpty() || weights.setAsideIn == parts.captured(2).toInt();
        if (weights.step == parts.captured(1).toLongLong() && isInPlace) {
            return weights;
        }
    }
    Message text = all.empty() ? message("no_checkpoint", "%1 has no checkpoint yet.")
                               : message("no_checkpoint", "%1 has no checkpoint of step %2. Choose one of these: %3.");
    throw Failure(std::move(text).arg(run.label()).arg(choice).arg(stepsOf(all)));
}

QString stepsOf(const std::vector<KeptWeights>& weights) {
    std::map<qint64, std::vector<KeptWeights>> byStep;
    for (const KeptWeights& one : weights) {
        byStep[one.step].push_back(one);
    }
    QStringList texts;
    for (const auto& [step, versions] : byStep) {
        texts << QString::number(step);
        for (const KeptWeights& other : versions | std::views::drop(1)) {
            std::error_code noSuchFile;
            if (!std::filesystem::equivalent(other.checkpoint, versions.front().checkpoint, noSuchFile)) {
                texts << QString("%1@%2").arg(step).arg(other.setAsideIn);
            }
        }
    }
    return texts.join(", ");
}

} // namespace paceline
