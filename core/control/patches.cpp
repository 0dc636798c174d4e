// The first half of patches.h: works out what a change of settings means for a run. patches_apply.cpp carries it out.

#include "core/control/patches.h"

#include "core/control/read_run_state.h"
#include "core/control/settings_migration.h"
#include "core/runfile/fields/field_value.h"
#include "core/runfile/validation/rank_rules.h"
#include "core/support/files.h"
#include "core/support/settings_json.h"

#include <algorithm>

namespace paceline {
namespace {

/// Whether the change is for `resume --set` or for `patch`.
enum class PatchPurpose : uint8_t { Resume, Patch };

/// The word that `workload.patch_support` has for a kind of change.
QString patchClassName(PatchClass kind) {
    return QStringList{"hot", "warm", "cold"}.at(static_cast<int>(kind));
}

/// Says why a run with these settings can't accept this kind of change. The result is empty if it can.
std::optional<Message> whyPatchIsRefused(PatchClass kind, const Settings& settings, PatchPurpose purpose) {
    if (purpose == PatchPurpose::Resume && kind == PatchClass::Cold) {
        return message("cold_change",
                       "This setting cannot change during a run. Start a new run for it, as 'paceline patch' does.");
    }
    const QStringList& supported = settings.workload.patchSupport;
    if (!supported.contains(patchClassName(kind))) {
        return message("patch_unsupported",
                       "This is a %1 change, but the run's patch_support is [%2]. Start a new run for it.")
            .arg(patchClassName(kind))
            .arg(supported.join(", "));
    }
    return std::nullopt;
}

/// A workload's own optimiser keeps its own learning rate and weight decay until the user assigns those settings. So
/// such an assignment is a change even if the setting has that value already.
bool overridesWorkloadOptimizer(const Field& field, const Settings& settings, const QStringList& assignments) {
    const WorkloadTraits& workload = settings.workloadTraits();
    const bool isOptimizerValue = field.key == "training.lr" || field.key == "training.optimizer.weight_decay";
    const auto assignsField = [&](const QString& assignment) {
        return assignment.section('=', 0, 0).trimmed() == field.key;
    };
    return workload.usesEngine && workload.mayOwnOptimizer && isOptimizerValue &&
           std::ranges::any_of(assignments, assignsField);
}

/// Whether the only difference is more entries at the end of `cluster.hosts`, and the run can take them in as it goes.
bool onlyAddsHosts(const Settings& before, const Settings& after) {
    const qsizetype hostsBefore = std::ssize(before.cluster.hosts);
    QJsonArray hosts = valueAt(after.json, "cluster.hosts").toArray();
    if (hosts.size() <= hostsBefore) {
        return false;
    }
    while (hosts.size() > hostsBefore) {
        hosts.removeLast();
    }
    const bool isOtherwiseEqual = withSetting(after, "cluster.hosts", hosts).json == before.json;
    return isOtherwiseEqual && !soloRank(before) && !whyPatchIsRefused(PatchClass::Hot, before, PatchPurpose::Patch);
}

/// KEY=VALUE for display. It is only KEY if the value is long or may hold secrets.
QString settingChangeText(const Field& field, const QJsonValue& value) {
    if (field.type == FieldType::Environment || field.type == FieldType::Hosts || field.type == FieldType::Layers) {
        return field.key;
    }
    return field.key + "=" + (value.isUndefined() ? "null" : settingText(value));
}

/// Compares the patch's settings with those `before` it, one field at a time. Each difference is listed in the patch's
/// `changes`, may make its `kind` colder, and becomes a problem if the run can't accept it.
void classifyChanges(Patch& patch, const Settings& before, PatchPurpose purpose, PatchClass minimumKind) {
    Problems& problems = patch.config.problems;
    for (const Field& field : fieldTable()) {
        const QJsonValue value = valueAt(patch.config.settings.json, field.key);
        const bool isChanged =
            value != valueAt(before.json, field.key) || overridesWorkloadOptimizer(field, before, patch.assignments);
        const bool isInvalid = std::ranges::any_of(
            problems, [&](const Problem& problem) { return problem.key == field.key && !problem.warning; });
        if (!isChanged || isInvalid) {
            continue;
        }

        PatchClass kind = std::max(field.patch, minimumKind);
        if (patch.addsHosts) {
            kind = PatchClass::Hot;
        } else if (purpose == PatchPurpose::Resume && field.changesOnResume) {
            kind = std::max(PatchClass::Warm, minimumKind);
        }
        patch.changes << settingChangeText(field, value);
        patch.kind = std::max(patch.kind, kind);
        if (const std::optional<Message> refusal = whyPatchIsRefused(kind, before, purpose)) {
            problems.append({.key = field.key, .line = Problem::overrideLine, .message = *refusal});
        }
    }
}

/// The same text in a run file can mean a folder or a name on the hub, depending on whether that folder exists. A run
/// must not change over from one to the other, since it would then load another model.
std::optional<Message> whyPretrainedModelDiffers(const FineTuneSettings& launched, const FineTuneSettings& now) {
    if (launched.isModelInFolder() == now.isModelInFolder() || now.model.isEmpty()) {
        return std::nullopt;
    }
    if (launched.isModelInFolder()) {
        return message("no_model", "The pretrained model's folder %1 has gone. Put it back.").arg(launched.model);
    }
    return message("no_model", "The run began with %1 from the hub, but that name now means the folder %2. Rename the "
                               "folder.")
        .arg(launched.model)
        .arg(now.model);
}

Patch planSettingChanges(const RunDirectory& run, const RunState& state, const QStringList& assignments,
                         PatchPurpose purpose, PatchClass minimumKind) {
    // The run's current settings are its last attempt's run file, with the hot patches since then.
    const QString launchedText = readRunFile(run.attempt(std::max(1, state.attempt)) + "/run.yaml").text;
    const RunConfig stored = readRunConfig(launchedText, run.runFile(), state.hotAssignments);
    const QStringList migration = migrationAssignments(state, stored);
    const RunConfig before = migration.isEmpty() ? stored : readRunConfig(stored.text, run.runFile(), migration);

    Patch patch{.assignments = assignments,
                .config = readRunConfig(before.text, run.runFile(), assignments),
                .kind = minimumKind};
    const bool mayAddHosts = purpose == PatchPurpose::Patch && minimumKind == PatchClass::Hot && state.regroups();
    patch.addsHosts = mayAddHosts && onlyAddsHosts(before.settings, patch.config.settings);
    classifyChanges(patch, before.settings, purpose, minimumKind);

    if (patch.kind != PatchClass::Cold) {
        // The run has its own snapshot of the code, so it doesn't matter if the project has gone.
        patch.config.problems.removeIf([](const Problem& problem) {
            return problem.message.code == "no_such_source" && problem.line != Problem::overrideLine;
        });
        const std::optional<Message> otherModel =
            whyPretrainedModelDiffers(state.settings().workload.fineTune, patch.config.settings.workload.fineTune);
        if (otherModel && patch.config.isValid()) {
            patch.config.problems.append({.key = "workload.fine_tune.model", .message = *otherModel});
        }
    } else if (!migration.isEmpty() && patch.config.isValid()) {
        // A cold change makes a new run, which has no need for the old release's readings.
        patch.config = readRunConfig(stored.text, run.runFile(), assignments);
    }
    return patch;
}

/// Says why there is no point in applying a patch now. The result is empty if there is.
std::optional<Message> whyPatchCannotApply(const Patch& patch, const RunState& state) {
    if (state.stage() == RunStage::Queued) {
        return message("still_queued", "The run is still queued. Stop it, then resume it with the change.");
    }
    if (!patch.config.isValid()) {
        return std::nullopt; // The errors that it has already say enough.
    }
    if (patch.changes.isEmpty()) {
        return message("no_change", "That changes nothing. Give a setting a new value.");
    }
    if (patch.kind != PatchClass::Cold && isOver(state.stage())) {
        return message("not_running", "The run isn't going on. Resume it with --set for this change.");
    }
    return std::nullopt;
}

} // namespace

Message Patch::meaning() const {
    if (addsHosts) {
        return message("patch_kind", "This is a hot change: the new ranks join the others, which go on meanwhile.");
    }
    if (kind == PatchClass::Hot) {
        return message("patch_kind", "This is a hot change: all ranks take it at one step, and go on.");
    }
    if (kind == PatchClass::Warm) {
        return message("patch_kind", "This is a warm change: the run saves, and starts again from there.");
    }
    return message("patch_kind", "This is a cold change: this run stops, and a new one starts from the beginning.");
}

Patch planResume(const RunDirectory& run, const QStringList& assignments) {
    return planSettingChanges(run, readRunState(run), assignments, PatchPurpose::Resume, PatchClass::Hot);
}

Patch planPatch(const RunDirectory& run, const QStringList& assignments, PatchClass minimumKind) {
    const RunState state = readRunState(run);
    Patch patch = planSettingChanges(run, state, assignments, PatchPurpose::Patch, minimumKind);
    // The user has seen the run file's own warnings at its launch.
    patch.config.problems.removeIf(
        [](const Problem& problem) { return problem.warning && problem.line != Problem::overrideLine; });
    if (const std::optional<Message> reason = whyPatchCannotApply(patch, state)) {
        patch.config.problems.append({.message = *reason});
    }
    return patch;
}

} // namespace paceline
