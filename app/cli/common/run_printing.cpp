#include "app/cli/common/run_printing.h"

#include "app/cli/common/cli.h"
#include "app/cli/common/terminal.h"
#include "core/control/run_outputs.h"
#include "core/diagnosis/diagnosis.h"
#include "core/runs/state/kept_weights.h"
#include "core/runs/summary/summary.h"
#include "core/support/wording.h"

#include <algorithm>

namespace paceline {
namespace {

/// The sentences that say which of the `kept` weights are the best. The list is empty if none was validated.
QStringList bestWeightsSentences(const std::vector<KeptWeights>& kept, const RunState& state) {
    const std::optional<BestWeights> best = bestAmong(kept, state);
    if (!best) {
        return {};
    }
    const qint64 lastStep = std::ranges::max(kept, {}, &KeptWeights::step).step;
    const bool bestIsLast = best->weights.step == lastStep && best->weights.setAsideIn == 0;
    Message pattern = bestIsLast
                          ? message("best_weights", "The last has the best %2, %3.")
                          : message("best_weights", "Step %1 has the best %2, %3: export it with --checkpoint best.");
    QStringList sentences = {
        wording(std::move(pattern).arg(best->weights.step).arg(bestMetricOf(state).name).arg(valueText(best->value)))};

    // Changed code may compute the metric differently, so an earlier value need not be comparable.
    const std::optional<BestWeights> bestSinceChange =
        bestAmong(validatedSince(state.modulesChangedIn, kept, state), state);
    if (bestSinceChange && evaluationOf(best->weights, state)->attempt < state.modulesChangedIn) {
        sentences << Cli::tr("That value is from before the code changed. Since then step %1 is the best, at %2.")
                         .arg(QString::number(bestSinceChange->weights.step), valueText(bestSinceChange->value));
    }
    return sentences;
}

/// Prints the end of the failed rank's log and the cause of the failure, on standard error.
void printFailure(const Incident& cause) {
    if (!cause.log.trimmed().isEmpty()) {
        printError(Cli::tr("The end of rank %1's log:").arg(cause.rank.value_or(0)));
        printError(indented(cause.log));
    }
    printError(Cli::tr("The run failed. %1").arg(wording(locatedMessage(cause)).trimmed()));
}

bool shouldSuggestResume(const RunData& data) {
    const RunStage stage = data.state().stage();
    if (stage != RunStage::Failed) {
        return stage == RunStage::Stopped;
    }
    // A plain resume would refuse the changed data again, and that failure's own message says how to go on.
    const std::optional<Incident> cause = data.state().failure();
    const bool dataHasChanged = cause && cause->kind == "data_changed";
    return !dataHasChanged && !keptWeights(data.directory()).empty();
}

} // namespace

QString progressText(const RunData& data) {
    const Summary summary(data);
    QStringList parts = {Cli::tr("step %1").arg(stepsText(data.state().step, data.state().totalSteps))};
    if (summary.epochs > 0) {
        parts << Cli::tr("epoch %1/%2").arg(summary.epoch).arg(summary.epochs);
    }
    parts << Cli::tr("loss %1").arg(valueText(summary.loss));
    for (const auto& [optimizer, loss] : summary.otherLosses) {
        parts << Cli::tr("loss %2 (optimiser %1)").arg(optimizer).arg(valueText(loss));
    }
    if (summary.secondsWithoutProgress) {
        parts << Cli::tr("no progress for %1").arg(durationText(summary.secondsWithoutProgress));
    } else {
        parts << Cli::tr("%1 samples/s").arg(throughputText(summary.samplesPerSecond));
        if (summary.tokensPerSecond) {
            parts << Cli::tr("%1 tokens/s").arg(countText(summary.tokensPerSecond));
        }
    }
    if (summary.secondsLeft) {
        parts << Cli::tr("ETA %1").arg(durationText(summary.secondsLeft));
    }
    return parts.join(", ");
}

void printDiagnosis(const RunData& data) {
    const std::vector<Diagnosis> diagnoses = diagnose(data);
    if (!diagnoses.empty()) {
        printLine(Cli::tr("Diagnosis:"));
    }
    for (const Diagnosis& diagnosis : diagnoses) {
        printLine("  - " + wording(diagnosis.finding));
        printLine("    " + wording(diagnosis.remedy));
    }
}

void printKeptWeights(const RunData& data) {
    const std::vector<KeptWeights> kept = keptWeights(data.directory());
    if (kept.empty()) {
        return;
    }
    QStringList sentences = {Cli::tr("Weights are kept of these steps: %1.").arg(stepListText(kept))};
    sentences << bestWeightsSentences(kept, data.state());
    printLine(sentences.join(' '));
}

void printOutputs(const RunData& data) {
    for (const Message& line : describeOutputs(data.directory(), data.state())) {
        printLine(wording(line));
    }
}

void printOutcome(const RunData& data) {
    const RunState& state = data.state();
    const Summary summary(data);
    if (summary.averageSamplesPerSecond) {
        printLine(Cli::tr("Trained on %1 samples in %2, at %3 samples/s")
                      .arg(countText(state.samples), durationText(state.trainSeconds),
                           throughputText(summary.averageSamplesPerSecond)));
    }
    if (summary.averageSamplesPerSecond && summary.tokensPerSecond && summary.samplesPerSecond > 0) {
        const double tokensPerSample = *summary.tokensPerSecond / summary.samplesPerSecond.value_or(1);
        printLine(
            Cli::tr("That is about %1 tokens/s").arg(countText(*summary.averageSamplesPerSecond * tokensPerSample)));
    }
    printDiagnosis(data);
    if (const std::optional<Incident> cause = state.failure()) {
        printFailure(*cause);
    }
    printKeptWeights(data);
    if (shouldSuggestResume(data)) {
        printLine(Cli::tr("To go on: paceline resume %1").arg(data.directory().folderName()));
    }
    if (state.settings().workloadTraits().hasPretrainedModel && !keptWeights(data.directory()).empty()) {
        printLine(Cli::tr("To use the model: paceline export %1 --as hf -o FOLDER").arg(data.directory().folderName()));
    }
    printOutputs(data);
}

} // namespace paceline
