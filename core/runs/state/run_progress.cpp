// The part of RunState that follows what the ranks tell of the training.

#include "core/runs/state/run_state.h"
#include "core/support/files.h"
#include "core/support/number_text.h"
#include "core/support/wording.h"

#include <QJsonDocument>

namespace paceline {

void RunState::applyPatch(int ofAttempt, const QJsonObject& event) {
    if (std::ranges::any_of(patches, [&](const PatchEntry& known) {
            return known.attempt == ofAttempt && event["number"] == known.number;
        })) {
        return; // Every rank tells of it.
    }
    const QJsonObject patch = QJsonDocument::fromJson(event["patch"].toString().toUtf8()).object();
    const PatchEntry& entry = patches.emplace_back(
        PatchEntry{ofAttempt, event["number"].toInt(), event["step"].toInteger(),
                   patch["changes"].toVariant().toStringList().join(", "), event["taken"].toBool()});
    tell(event, (entry.taken ? message("patched", "Changed after step %1: %2")
                             : message("patched", "The workload declined a change after step %1: %2"))
                    .arg(countText(entry.step))
                    .arg(entry.changes));
    if (entry.taken && ofAttempt == attempt) {
        hotAssignments += patch["assignments"].toVariant().toStringList();
        totalSteps = event["total_steps"].toInteger();
        for (const QString key : {"settings.training", "settings.ddp", "settings.workload.runtime.workload_config"}) {
            setValueAt(request, key, valueAt(patch, key));
        }
    }
    // The supervisor's journal is read first, with all its attempts.
    std::ranges::stable_sort(
        patches, {}, [](const PatchEntry& one) { return std::pair(one.attempt, one.number == 0 ? -1 : one.step); });
}

void RunState::applyGuard(int ofAttempt, const QJsonObject& event) {
    const GuardChange& change =
        guardChanges.emplace_back(GuardChange{ofAttempt, event["step"].toInteger(), event["verdict"].toString(),
                                              event["divergence"].toDouble(), event["anchor"].toInteger()});
    const auto earlier = std::ranges::find_if(incidents_, [&](const Incident& incident) {
        return incident.kind == "anchor_pinned" && incident.attempt == ofAttempt;
    });
    if (earlier != incidents_.end()) {
        earlier->passed = change.verdict != "pinned";
    } else if (change.verdict == "pinned") {
        const Message text = message("anchor_pinned", "Divergence reached %1 at step %2, over twice its threshold, but "
                                                      "the anchor is pinned at %3. Lower ddp.anchor, or training.lr.")
                                 .arg(valueText(change.divergence))
                                 .arg(countText(change.step))
                                 .arg(change.anchor);
        applyIncident(event, {"anchor_pinned", {}, {}, text, {}, false, ofAttempt});
    }
}

void RunState::applyPlan(int ofAttempt, const QJsonObject& event) {
    if (ofAttempt == attempt) {
        plan = event;
        plan.remove("type");
        plan.remove("seconds");
    }
    int number = 0;
    for (const QJsonValue stage : event["stages"].toArray()) {
        tell(event, stageText(number++, stage.toObject()));
    }
}

void RunState::applyEvaluation(int ofAttempt, const QJsonObject& event) {
    Evaluation& evaluation = evaluations.emplace_back(Evaluation{ofAttempt, event["step"].toInteger(), {}});
    const QJsonObject metrics = event["metrics"].toObject();
    QStringList parts;
    for (const QString& name : metrics.keys()) {
        const double value = metrics[name].toDouble(qQNaN());
        evaluation.metrics[name.toStdString()] = value;
        const QString text = name.mid(name.startsWith("val_") ? 4 : 0) + " " +
                             (name == "val_accuracy" ? percentText(value, 2) : valueText(value));
        parts.insert(name == "val_loss" ? 0 : parts.size(), text);
    }
    tell(event,
         message("evaluated", "Validation at step %1: %2").arg(countText(evaluation.step)).arg(parts.join(", ")));
}

/// What counts for the whole run, from whichever attempt.
void RunState::tellOfRank(const RunUpdate::Part& part, const QJsonObject& event) {
    const QString type = event["type"].toString();
    if (type == "note") {
        tell(event, message("located", "Rank %1: %2").arg(part.index).arg(messageFromJson(event["message"].toObject())),
             LogEntry::Weight::Warning);
    } else if (type == "warning") {
        const Message text = messageFromJson(event["message"].toObject());
        const bool ofRank = text.code == "probe_failed" && std::cmp_less(part.index, ranks.size());
        applyIncident(event, {text.code.c_str(),
                              ofRank ? std::optional(part.index) : std::nullopt,
                              ofRank ? ranks[static_cast<size_t>(part.index)].host : QString(),
                              text,
                              {},
                              false,
                              part.attempt});
    } else if (type == "patched") {
        applyPatch(part.attempt, event);
    } else if (type == "planned") {
        applyPlan(part.attempt, event);
    } else if (type == "guard") {
        applyGuard(part.attempt, event);
    } else if (type == "checkpoint") {
        const CheckpointEntry entry{event["step"].toInteger(), event["file"].toString(), event["seconds"].toDouble(),
                                    part.attempt};
        checkpoints.insert(std::ranges::upper_bound(checkpoints, entry.seconds, {}, &CheckpointEntry::seconds), entry);
        tell(event, message("saved", "Saved a checkpoint at step %1").arg(countText(entry.step)));
    } else if (type == "evaluated") {
        applyEvaluation(part.attempt, event);
    } else if (type == "script_saved") {
        scriptSaves[event["weights"].toString()] = event["progress"];
    }
    if (type == "ready" || (type == "progress" && event["leads"].toBool(part.index == 0))) {
        applyProgress(part, event);
    }
}

/// The rank that leads may change, and the journal of the one before may come late.
void RunState::applyProgress(const RunUpdate::Part& part, const QJsonObject& event) {
    const bool first =
        event["type"] == "ready" && firstSteps.try_emplace(part.attempt, event["step"].toInteger()).second;
    if (first) {
        tell(event, (runsScript() ? message("training", "The script has started")
                                  : message("training", "Training from step %1 to %2"))
                        .arg(countText(event["step"].toDouble()))
                        .arg(countText(event["total_steps"].toDouble())));
    }
    // Only at its first step does a script show where it goes on.
    const bool corrects = event["corrects"].toBool();
    if (corrects) {
        firstSteps[part.attempt] = event["step"].toInteger();
        tell(event,
             (firstSteps[part.attempt] > 0
                  ? message("training", "The script goes on from step %1")
                  : message("training",
                            "The script has not loaded weights that it was seen to save, so its steps count from %1"))
                 .arg(countText(event["step"].toDouble())));
    }
    const bool newer = event["type"] == "progress" && event["samples"].toInteger() >= samples;
    if (!firstSteps.empty() && part.attempt == firstSteps.rbegin()->first && (first || corrects || newer)) {
        step = event["step"].toInteger();
        epoch = event["epoch"].toInteger();
        samples = event["samples"].toInteger();
        trainSeconds = event["train_seconds"].toDouble();
        roundSeconds = event["round_seconds"].toDouble();
        totalSteps = event["total_steps"].toInteger(totalSteps);
        stepsPerEpoch = event["steps_per_epoch"].toInteger(stepsPerEpoch);
        epochSamples = event["epoch_samples"].toInteger(epochSamples);
        parameters = event["parameters"].toInteger(parameters);
        schemaHash = event["model_schema_hash"].toString(schemaHash);
    }
}

} // namespace paceline
