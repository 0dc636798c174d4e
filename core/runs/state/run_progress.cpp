// The part of RunState that follows the ranks' reports on the training: progress, validation, checkpoints, hot patches
// and warnings. These events count whichever attempt they come from.

#include "core/runs/state/run_state.h"
#include "core/runs/state/state_texts.h"
#include "core/support/files.h"
#include "core/support/json_codec.h"
#include "core/support/number_text.h"
#include "core/support/settings_json.h"

#include <algorithm>

namespace paceline {
namespace {

/// Copies from `patched` the parts of the settings that a hot patch can change.
Settings withHotSettingsOf(const Settings& patched, const Settings& settings) {
    QJsonObject json = settings.json;
    for (const QString key : {"training", "ddp", "workload.runtime.workload_config"}) {
        setValueAt(json, key, valueAt(patched.json, key));
    }
    return settingsFromJson(json);
}

/// Lists the metrics with the loss first: "loss 0.412, accuracy 85.20%".
QString validationMetricsText(const std::map<std::string, double>& metrics) {
    const QString prefix = "val_";
    QStringList texts;
    for (const auto& [metric, value] : metrics) {
        const QString name = QString::fromStdString(metric);
        const QString shortName = name.startsWith(prefix) ? name.mid(prefix.size()) : name;
        const QString text = shortName + " " + (name == "val_accuracy" ? percentText(value, 2) : valueText(value));
        texts.insert(name == "val_loss" ? 0 : texts.size(), text);
    }
    return texts.join(", ");
}

} // namespace

bool RunState::isLastAttemptThatTrained(int number) const {
    return !firstSteps.empty() && firstSteps.rbegin()->first == number;
}

void RunState::applyEvent(const ReadyEvent& event, const Origin& origin) {
    // Every rank writes this event. The first that is read gives the attempt's start.
    const bool isFirst = firstSteps.try_emplace(origin.attempt, event.step).second;
    if (isFirst) {
        Message text = settings().workloadTraits().usesEngine ? message("training", "Training from step %1 to %2")
                                                              : message("training", "The script has started");
        if (event.totalSteps == 0) {
            text = message("training", "Training from step %1 until the data ends");
        }
        addLogEntry(origin, std::move(text).arg(countText(event.step)).arg(countText(event.totalSteps.value_or(0))));
    }
    // A restarted script shows only at its first step which weights it has loaded, and then corrects its start.
    if (event.corrects) {
        firstSteps[origin.attempt] = event.step;
        Message text =
            event.step > 0
                ? message("training", "The script goes on from step %1")
                : message("training",
                          "The script has not loaded weights that it was seen to save, so its steps count from %1");
        addLogEntry(origin, std::move(text).arg(countText(event.step)));
    }
    if ((isFirst || event.corrects) && isLastAttemptThatTrained(origin.attempt)) {
        startProgressAt(event);
    }
}

void RunState::startProgressAt(const ReadyEvent& event) {
    step = event.step;
    epoch = event.epoch.value_or(0);
    samples = event.samples;
    trainSeconds = event.trainSeconds;
    roundSeconds = 0;
    endsEarly = false;
    totalSteps = event.totalSteps.value_or(totalSteps);
    stepsPerEpoch = event.stepsPerEpoch.value_or(stepsPerEpoch);
    epochSamples = event.epochSamples.value_or(epochSamples);
    parameters = event.parameters.value_or(parameters);
    if (!event.modelSchemaHash.isEmpty()) {
        schemaHash = event.modelSchemaHash;
    }
}

void RunState::applyEvent(const ProgressEvent& event, const Origin& origin) {
    const bool isFromLeader = event.leads.value_or(origin.rank == 0);
    // The leading rank may change, and the journal of the former leader may be read after that of the new one.
    const bool isOutdated = event.samples < samples;
    if (!isFromLeader || isOutdated || !isLastAttemptThatTrained(origin.attempt)) {
        return;
    }
    step = event.step;
    epoch = event.epoch;
    samples = event.samples;
    trainSeconds = event.trainSeconds;
    roundSeconds = event.roundSeconds;
}

void RunState::applyEvent(const EvaluatedEvent& event, const Origin& origin) {
    Evaluation evaluation{.attempt = origin.attempt, .step = event.step};
    for (const auto& [name, value] : event.metrics) {
        evaluation.metrics[name] = value.value_or(qQNaN());
    }
    addLogEntry(origin, message("evaluated", "Validation at step %1: %2")
                            .arg(countText(event.step))
                            .arg(validationMetricsText(evaluation.metrics)));
    evaluations.push_back(std::move(evaluation));
}

void RunState::applyEvent(const LastStepEvent& event, const Origin& origin) {
    addLogEntry(origin, event.reason);
    if (isLastAttemptThatTrained(origin.attempt)) {
        totalSteps = event.step;
        endsEarly = true;
    }
}

void RunState::applyEvent(const CheckpointEvent& event, const Origin& origin) {
    const auto position = std::ranges::upper_bound(checkpoints, origin.seconds, {}, &CheckpointEntry::seconds);
    checkpoints.insert(position, CheckpointEntry{event, origin.attempt, origin.seconds});
    addLogEntry(origin, message("saved", "Saved a checkpoint at step %1").arg(countText(event.step)));
}

void RunState::applyEvent(const ScriptSavePlacedEvent& event, const Origin& /*origin*/) {
    scriptSaves[event.weights] = event.progress;
}

void RunState::applyEvent(const PatchedEvent& event, const Origin& origin) {
    const bool isKnown = std::ranges::any_of(patches, [&](const PatchEntry& entry) {
        return entry.attempt == origin.attempt && entry.number == event.number;
    });
    if (isKnown) {
        return; // Every rank reports each patch.
    }
    const auto patch = parseJson<HotPatch>(event.patch.toUtf8());
    const QString changes = patch.changes.join(", ");
    patches.push_back({.attempt = origin.attempt,
                       .number = event.number,
                       .step = event.step,
                       .changes = changes,
                       .taken = event.taken});
    // The supervisor's journal is read first, so `patches` may have entries of later attempts already. The changes with
    // which an attempt began come before all its others.
    std::ranges::stable_sort(patches, {}, [](const PatchEntry& entry) {
        return std::pair(entry.attempt, entry.number == 0 ? -1 : entry.step);
    });

    Message text = event.taken ? message("patched", "Changed after step %1: %2")
                               : message("patched", "The workload declined a change after step %1: %2");
    addLogEntry(origin, std::move(text).arg(countText(event.step)).arg(changes));
    if (event.taken && origin.attempt == attempt) {
        hotAssignments += patch.assignments;
        totalSteps = event.totalSteps;
        request.settings = withHotSettingsOf(patch.settings, request.settings);
    }
}

void RunState::applyEvent(const PlannedEvent& event, const Origin& origin) {
    if (origin.attempt == attempt) {
        plan = event;
    }
    for (size_t index = 0; index < event.stages.size(); ++index) {
        addLogEntry(origin, pipelineStageText(static_cast<int>(index), event.stages[index]));
    }
}

void RunState::applyEvent(const DivergenceGuardEvent& event, const Origin& origin) {
    guardChanges.push_back(GuardChange{event, origin.attempt});

    // An attempt gets at most one warning about pinned local steps. Later verdicts resolve it, or reopen it.
    const bool isPinned = event.verdict == Verdict::Pinned;
    const auto warning = std::ranges::find_if(incidents_, [&](const Incident& incident) {
        return incident.kind == "anchor_pinned" && incident.attempt == origin.attempt;
    });
    if (warning != incidents_.end()) {
        warning->resolved = !isPinned;
    } else if (isPinned) {
        const Message text =
            message("anchor_pinned", "Divergence reached %1 at step %2, over twice its threshold, but "
                                     "the local steps are pinned at %3. Lower ddp.anchor, or training.lr.")
                .arg(valueText(event.divergence))
                .arg(countText(event.step))
                .arg(event.localSteps);
        addIncident({.kind = "anchor_pinned", .message = text}, origin);
    }
}

void RunState::applyEvent(const NoteEvent& event, const Origin& origin) {
    addLogEntry(origin, message("located", "Rank %1: %2").arg(origin.rank).arg(event.message),
                LogEntry::Severity::Warning);
}

void RunState::applyEvent(const WarningEvent& event, const Origin& origin) {
    IncidentEvent incident{.kind = QString::fromStdString(event.message.code), .message = event.message};
    // Each rank may meet the same limit on texts and images, and one warning in an attempt says enough.
    const auto isSameWarning = [&](const Incident& earlier) {
        return earlier.kind == incident.kind && earlier.attempt == origin.attempt;
    };
    if (incident.kind.startsWith("media_") && std::ranges::any_of(incidents_, isSameWarning)) {
        return;
    }
    // A failed probe and a split batch concern one rank. All other warnings concern the whole run.
    const RankState* rank = findRank(origin.rank);
    if ((incident.kind == "probe_failed" || incident.kind == "chunks_split") && rank != nullptr) {
        incident.rank = origin.rank;
        incident.host = rank->host;
    }
    addIncident(incident, origin);
}

} // namespace paceline
