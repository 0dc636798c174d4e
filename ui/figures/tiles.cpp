// The part of Figures that makes a run's headline: its tiles and the badge of its stage.

#include "core/runs/state/state_texts.h"
#include "ui/figures/tables.h"

#include <QLocale>

namespace paceline {
namespace {

QString stageTone(RunStage stage) {
    switch (stage) {
    case RunStage::Running:
    case RunStage::Finished:
        return "good";
    case RunStage::Stopped:
        return "warning";
    case RunStage::Failed:
        return "danger";
    case RunStage::Starting:
    case RunStage::Queued:
        break;
    }
    return {};
}

} // namespace

QList<Tile> Figures::tiles(const RunData& data, const Summary& summary) {
    const RunState& state = data.state();
    QList<Tile> tiles;

    if (summary.secondsWithoutProgress) {
        tiles << Tile{tr("No progress for"), durationText(summary.secondsWithoutProgress)};
    } else if (summary.tokensPerSecond) {
        tiles << Tile{tr("Throughput"), throughputText(summary.tokensPerSecond), tr("tokens/s")};
    } else {
        const Figure speed = isOver(state.stage()) ? summary.averageSamplesPerSecond : summary.samplesPerSecond;
        tiles << Tile{tr("Throughput"), throughputText(speed), tr("samples/s")};
    }

    if (state.isModelParallel()) {
        tiles << Tile{tr("Idle"), percentText(summary.idleShare)};
    } else {
        tiles << Tile{tr("Scaling efficiency"), percentText(summary.scalingEfficiency)};
    }

    const QString validationLoss = summary.validationLoss ? tr("val %1").arg(valueText(summary.validationLoss)) : "";
    tiles << Tile{tr("Loss"), valueText(summary.loss), validationLoss};

    // The row has room for the loss of one more optimiser. It takes the accuracy's place if there is no accuracy. The
    // loss chart shows all optimisers.
    const bool hasSecondLoss = !summary.otherLosses.empty();
    if (hasSecondLoss) {
        const auto& [optimizer, loss] = *summary.otherLosses.begin();
        tiles << Tile{.label = tr("Loss, optimiser %1").arg(optimizer), .value = valueText(loss), .isOptional = true};
    }
    // A fine-tuned language model never gets an accuracy.
    const bool awaitsAccuracy = !hasSecondLoss && !data.settings().workloadTraits().hasPretrainedModel;
    if (summary.validationAccuracy || awaitsAccuracy) {
        const QString accuracy = percentText(summary.validationAccuracy, 1);
        tiles << Tile{.label = tr("Val. accuracy"), .value = accuracy, .isOptional = true};
    }

    tiles << divergenceTile(data, summary);
    if (data.settings().policyTraits().usesLocalSteps) {
        tiles << localStepsTile(summary);
    }
    tiles << timeTile(data, summary);
    return tiles;
}

Tile Figures::divergenceTile(const RunData& data, const Summary& summary) {
    const Settings& settings = data.settings();
    Tile tile{tr("Divergence"), valueText(summary.divergence)};
    if (settings.policyTraits().usesLocalSteps) {
        tile.aside = tr("of %1").arg(QLocale().toString(settings.ddp.divergenceThreshold));
    } else {
        tile.aside = settings.workloadTraits().usesEngine ? tr("gradients") : tr("weights");
    }
    return tile;
}

/// The label says what the divergence guard is doing to the local steps.
Tile Figures::localStepsTile(const Summary& summary) {
    Tile tile{.value = countText(summary.localSteps), .isOptional = true};
    switch (summary.verdict.value_or(Verdict::Clear)) {
    case Verdict::Clear:
        tile.label = tr("Local steps");
        break;
    case Verdict::Held:
        tile.label = tr("Local steps, held");
        break;
    case Verdict::Halved:
        tile.label = tr("Local steps, halved");
        break;
    case Verdict::Pinned:
        tile.label = tr("Local steps, pinned");
        break;
    }
    if (summary.overhead) {
        tile.aside = tr("%1 overhead").arg(percentText(summary.overhead));
    }
    return tile;
}

/// Shows the time left while that can be known, and else the time trained. A script's or a stream's length isn't known.
Tile Figures::timeTile(const RunData& data, const Summary& summary) {
    const QString label = summary.epochs > 0 ? tr("Epoch %1 of %2").arg(summary.epoch).arg(summary.epochs) : tr("Time");
    const bool trainsOnStream = data.state().totalSteps == 0 && data.state().step > 0;
    if (isOver(data.state().stage()) || trainsOnStream || !data.settings().workloadTraits().usesEngine) {
        return {label, durationText(data.state().trainSeconds), tr("trained")};
    }
    return {label, durationText(summary.secondsLeft), tr("left")};
}

StageBadge Figures::stage(RunStage stage, bool stopping) {
    StageBadge badge{.word = stateText(stage), .tone = stageTone(stage)};
    if (stopping) {
        badge = {.word = stateText("stopping"), .tone = "warning"};
    }
    badge.word[0] = badge.word[0].toUpper();
    return badge;
}

} // namespace paceline
