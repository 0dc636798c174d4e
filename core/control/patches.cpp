#include "core/control/patches.h"

#include "core/control/forwarded_variables.h"
#include "core/control/launcher.h"
#include "core/control/settings_migration.h"
#include "core/runfile/fields/cluster_names.h"
#include "core/runfile/fields/field_value.h"
#include "core/runs/series/run_data.h"
#include "core/runs/state/first_cause.h"
#include "core/snapshot/snapshot.h"
#include "core/support/files.h"
#include "core/support/number_text.h"
#include "core/support/wording.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QLockFile>

#include <thread>

namespace paceline {
namespace {

using namespace std::chrono_literals;

QString nameOf(PatchClass kind) {
    return QStringList{"hot", "warm", "cold"}[static_cast<int>(kind)];
}

RunState wholeState(RunReader reader) {
    RunState state;
    state.catchUp(reader);
    return state;
}

std::optional<Message> refusal(PatchClass kind, const QJsonObject& settings, bool resuming) {
    if (resuming && kind == PatchClass::Cold) {
        return message("cold_change",
                       "A run cannot change this on the way. Start a new run for it, as 'paceline patch' does.");
    }
    const QStringList accepted = valueAt(settings, "workload.patch_support").toVariant().toStringList();
    if (!accepted.contains(nameOf(kind))) {
        return message("patch_unsupported",
                       "This is a %1 change, but the run's patch_support is [%2]. Start a new run for it.")
            .arg(nameOf(kind))
            .arg(accepted.join(", "));
    }
    return std::nullopt;
}

/// A workload's own optimiser has its own values until these are set, so even an unchanged one may be a change.
bool overridesWorkload(const Field& field, const QJsonObject& settings, const QStringList& assignments) {
    return workloadKind(settings) == WorkloadKind::Python &&
           (field.key == "training.lr" || field.key == "training.optimizer.weight_decay") &&
           std::ranges::any_of(assignments,
                               [&](const QString& given) { return given.section('=', 0, 0).trimmed() == field.key; });
}

bool onlyAddsHosts(const QJsonObject& before, QJsonObject now) {
    QJsonArray hosts = valueAt(now, "cluster.hosts").toArray();
    const qsizetype had = valueAt(before, "cluster.hosts").toArray().size();
    const bool more = hosts.size() > had;
    while (hosts.size() > had) {
        hosts.removeLast();
    }
    setValueAt(now, "cluster.hosts", hosts);
    return more && now == before && !soloRank(now) && !refusal(PatchClass::Hot, before, false);
}

Patch plan(const RunDirectory& run, const RunState& state, const QStringList& assignments, bool resuming,
           PatchClass least) {
    const QString launched = readRunFile(run.attempt(std::max(1, state.attempt)) + "/run.yaml").text;
    const RunConfig stored = readRunConfig(launched, run.runFile(), state.hotAssignments);
    const QStringList kept = earlierMeaning(state, stored);
    const RunConfig before = kept.isEmpty() ? stored : readRunConfig(stored.text, run.runFile(), kept);
    Patch patch{assignments, readRunConfig(before.text, run.runFile(), assignments), {}, least};
    patch.addsHosts = !resuming && least == PatchClass::Hot && state.regroups() &&
                      onlyAddsHosts(before.settings, patch.config.settings);
    Problems& problems = patch.config.problems;
    for (const Field& field : fieldTable()) {
        const QJsonValue now = valueAt(patch.config.settings, field.key);
        if ((now == valueAt(before.settings, field.key) && !overridesWorkload(field, before.settings, assignments)) ||
            std::ranges::any_of(problems,
                                [&](const Problem& problem) { return problem.key == field.key && !problem.warning; })) {
            continue;
        }
        const bool plain =
            field.type != FieldType::Environment && field.type != FieldType::Hosts && field.type != FieldType::Layers;
        patch.changes << (plain ? field.key + "=" + (now.isUndefined() ? "null" : settingText(now)) : field.key);
        const PatchClass own = resuming && field.changesOnResume ? PatchClass::Warm : field.patch;
        const PatchClass kind = patch.addsHosts ? PatchClass::Hot : std::max(own, least);
        patch.kind = std::max(patch.kind, kind);
        if (const std::optional<Message> reason = refusal(kind, before.settings, resuming)) {
            problems.append({field.key, Problem::overrideLine, *reason});
        }
    }
    if (patch.kind != PatchClass::Cold) { // The run has its own copy of the code.
        problems.removeIf([](const Problem& problem) {
            return problem.message.code == "no_such_source" && problem.line != Problem::overrideLine;
        });
    } else if (!kept.isEmpty() && patch.config.isValid()) { // A new run reads its file as any other does.
        patch.config = readRunConfig(stored.text, run.runFile(), assignments);
    }
    return patch;
}

void stopAndWait(const Launcher& launcher, const RunDirectory& run) {
    launcher.command(run, Command::Stop);
    while (run.isLocked()) {
        std::this_thread::sleep_for(50ms);
    }
}

/// A moment of waiting for the supervisor to do its part.
void attend(const Launcher& launcher, const RunDirectory& run, const RunState& state,
            const WhileWaiting& whileWaiting) {
    if (state.isAbandoned()) {
        launcher.adopt(run);
    }
    if (whileWaiting) {
        whileWaiting(state);
    }
    std::this_thread::sleep_for(50ms);
}

/// The leading rank looks for the file, which the supervisor copies to the hosts, and all ranks pause at one step.
Message applyHot(const Launcher& launcher, const RunDirectory& run, const Patch& patch,
                 const WhileWaiting& whileWaiting) {
    RunReader reader(run);
    RunState state;
    state.catchUp(reader);
    const int attempt = state.attempt;
    int number = 1;
    while (QFile::exists(run.patchFile(attempt, number))) {
        ++number;
    }
    QJsonObject settings;
    for (const QString key : {"training", "ddp", "workload.runtime.workload_config"}) {
        setValueAt(settings, key, valueAt(patch.config.settings, key));
    }
    const QJsonObject fields{{"assignments", QJsonArray::fromStringList(patch.assignments)},
                             {"changes", QJsonArray::fromStringList(patch.changes)},
                             {"settings", settings}};
    std::filesystem::create_directories(toPath(run.patchFile(attempt, number)).parent_path());
    writeFile(run.patchFile(attempt, number), QJsonDocument(fields).toJson(QJsonDocument::Compact));
    for (;; state.catchUp(reader)) {
        for (const PatchEntry& entry : state.patches) {
            if (entry.attempt == attempt && entry.number == number && !entry.taken) {
                throw Failure(message(
                    "patch_declined",
                    "The workload's apply_patch did not take the change, so nothing has changed. "
                    "To build the workload anew with it, use 'paceline patch --as warm'; for a new run, --as cold."));
            }
            if (entry.attempt == attempt && entry.number == number) {
                return message("patched", "All ranks took the change after step %1.").arg(countText(entry.step));
            }
        }
        if (isOver(state.stage()) || state.attempt != attempt) {
            throw Failure(message("patch_late", "The run ended before it took the change. Resume it with --set."));
        }
        attend(launcher, run, state, whileWaiting);
    }
}

/// Empty if the ranks must be launched again for it.
std::optional<Message> addHosts(const Launcher& launcher, const RunDirectory& run, const Patch& patch,
                                const WhileWaiting& whileWaiting) {
    RunReader reader(run);
    RunState state;
    state.catchUp(reader);
    const int attempt = state.attempt;
    size_t earlier = 0;
    while (QFile::exists(run.joinFile(attempt, static_cast<qsizetype>(earlier) + 1))) {
        ++earlier;
    }
    const QString file = run.joinFile(attempt, static_cast<qsizetype>(earlier) + 1);
    std::filesystem::create_directories(toPath(file).parent_path());
    writeFile(file, QJsonDocument(QJsonObject{{"assignments", QJsonArray::fromStringList(patch.assignments)},
                                              {"entries", valueAt(patch.config.settings, "cluster.hosts")}})
                        .toJson());
    for (; !isOver(state.stage()) && state.attempt == attempt; state.catchUp(reader)) {
        attend(launcher, run, state, whileWaiting);
        if (state.hostAdditions.size() <= earlier) {
            continue;
        }
        const auto& [refused, ranks] = state.hostAdditions[earlier];
        if (refused) {
            return refused->code == "needs_restart" ? std::nullopt : throw Failure(*refused);
        }
        bool joined = true;
        for (const int number : ranks) {
            const RankState& rank = state.ranks[static_cast<size_t>(number)];
            if (rank.lost) {
                throw Failure(incidentOf(rank, reasonForEnd(rank)).located());
            }
            joined = joined && rank.generation >= 0;
        }
        if (joined) {
            return message("patched", "The new ranks have joined the others, by step %1.").arg(countText(state.step));
        }
    }
    throw Failure(message("patch_late", "The run ended before it took the change. Resume it with --set."));
}

} // namespace

Message Patch::meaning() const {
    if (addsHosts) {
        return message("patch_kind", "This is a hot change: the new ranks join the others, which go on meanwhile.");
    }
    return kind == PatchClass::Hot
               ? message("patch_kind", "This is a hot change: all ranks take it at one step, and go on.")
           : kind == PatchClass::Warm
               ? message("patch_kind", "This is a warm change: the run saves, and starts again from there.")
               : message("patch_kind",
                         "This is a cold change: this run stops, and a new one starts from the beginning.");
}

Patch planResume(const RunDirectory& run, const QStringList& assignments) {
    return plan(run, wholeState(RunReader(run)), assignments, true, PatchClass::Hot);
}

Patch planPatch(const RunDirectory& run, const QStringList& assignments, PatchClass least) {
    const RunState state = wholeState(RunReader(run));
    Patch patch = plan(run, state, assignments, false, least);
    Problems& problems = patch.config.problems;
    problems.removeIf([](const Problem& problem) { return problem.warning && problem.line != Problem::overrideLine; });
    if (state.stage() == Stage::Queued) {
        problems.append(
            {{}, 0, message("still_queued", "The run is still queued. Stop it, then resume it with the change.")});
    } else if (patch.config.isValid() && patch.changes.isEmpty()) {
        problems.append({{}, 0, message("no_change", "That changes nothing. Give a setting a new value.")});
    } else if (patch.config.isValid() && patch.kind != PatchClass::Cold && isOver(state.stage())) {
        problems.append(
            {{}, 0, message("not_running", "The run isn't going on. Resume it with --set for this change.")});
    }
    return patch;
}

PatchOutcome applyPatch(const Launcher& launcher, const RunDirectory& run, const QStringList& assignments,
                        PatchClass least, const WhileWaiting& whileWaiting) {
    QLockFile lock(run.patchLock());
    lock.setStaleLockTime(0);
    if (!lock.tryLock(2000)) {
        throw Failure(
            message("patch_busy", "Another change to %1 is under way. Try again when it is done.").arg(run.label()));
    }
    Patch patch = planPatch(run, assignments, least);
    if (patch.addsHosts && patch.config.isValid()) {
        if (const std::optional<Message> joined = addHosts(launcher, run, patch, whileWaiting)) {
            return {run, *joined};
        }
        patch = planPatch(run, assignments, PatchClass::Warm);
    }
    if (const auto error = std::ranges::find(patch.config.problems, false, &Problem::warning);
        error != patch.config.problems.end()) {
        throw Failure(error->message);
    }
    if (patch.kind == PatchClass::Hot) {
        return {run, applyHot(launcher, run, patch, whileWaiting)};
    }
    namesToForward(patch.config.settings); // To refuse before anything has stopped.
    if (patch.kind == PatchClass::Warm) {
        stopAndWait(launcher, run);
        launcher.resume(run, patch.config, {patch.changes});
        return {run, message("patched", "The run stopped at step %1, and is starting again.")
                         .arg(countText(wholeState(RunReader(run)).step))};
    }
    snapshotFiles(patch.config.settings); // To refuse before anything has stopped.
    stopAndWait(launcher, run);
    const RunDirectory next = launcher.start(patch.config, {}, {patch.changes, false, run.path()});
    return {next, message("patched", "The new run is %1").arg(next.path())};
}

} // namespace paceline
