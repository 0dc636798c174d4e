// The second half of patches.h: carries out a patch that patches.cpp has planned, and waits until it has taken effect.

#include "core/control/forwarded_variables.h"
#include "core/control/launcher.h"
#include "core/control/patches.h"
#include "core/control/read_run_state.h"
#include "core/runs/state/first_cause.h"
#include "core/support/files.h"
#include "core/support/json_codec.h"
#include "core/support/number_text.h"
#include "core/support/settings_json.h"

#include <QFile>
#include <QLockFile>

#include <algorithm>
#include <thread>

namespace paceline {
namespace {

constexpr std::chrono::milliseconds patchPollInterval{50};

/// Follows a run's journals while a patch waits for the attempt that was going on when the wait began.
class PatchWatch {
public:
    PatchWatch(const Launcher& launcher, const RunDirectory& run, const WhileWaiting& whileWaiting)
        : launcher_(launcher), run_(run), whileWaiting_(whileWaiting), reader_(run) {
        state_.catchUp(reader_);
        attempt_ = state_.attempt;
    }

    [[nodiscard]] const RunState& state() const { return state_; }
    [[nodiscard]] int attempt() const { return attempt_; }

    /// Sleeps for a moment, and then reads what is new. Throws a Failure if the attempt has ended.
    void waitForNews() {
        throwIfAttemptEnded();
        // Only a supervisor can pass the patch on to the hosts.
        if (state_.isAbandoned()) {
            launcher_.ensureSupervisor(run_);
        }
        if (whileWaiting_) {
            whileWaiting_(state_);
        }
        std::this_thread::sleep_for(patchPollInterval);
        state_.catchUp(reader_);
    }

    void throwIfAttemptEnded() const {
        if (isOver(state_.stage()) || state_.attempt != attempt_) {
            throw Failure(message("patch_late", "The run ended before it took the change. Resume it with --set."));
        }
    }

private:
    const Launcher& launcher_;
    const RunDirectory& run_;
    const WhileWaiting& whileWaiting_;
    RunReader reader_;
    RunState state_;
    int attempt_ = 0;
};

void writePatchFile(const QString& path, const QByteArray& json) {
    std::filesystem::create_directories(toPath(path).parent_path());
    writeFile(path, json);
}

/// Keeps only the sections that have hot settings. The file goes to every host, and no host may see another's `env`.
Settings hotSectionsOf(const Settings& settings) {
    QJsonObject json;
    for (const QString key : {"training", "ddp", "workload.runtime.workload_config"}) {
        setValueAt(json, key, valueAt(settings.json, key));
    }
    return settingsFromJson(json);
}

/// A hot patch is a file. The supervisor copies it to the hosts, the leading rank looks for it, and all ranks then
/// pause at the same step to apply it. That needs no connection to the ranks, and reuses the way in which they agree to
/// stop.
Message applyHotPatch(const Launcher& launcher, const RunDirectory& run, const Patch& patch,
                      const WhileWaiting& whileWaiting) {
    PatchWatch watch(launcher, run, whileWaiting);
    int number = 1;
    while (QFile::exists(run.patchFile(watch.attempt(), number))) {
        ++number;
    }
    const HotPatch file{
        .assignments = patch.assignments, .changes = patch.changes, .settings = hotSectionsOf(patch.config.settings)};
    writePatchFile(run.patchFile(watch.attempt(), number), toJsonBytes(file));

    while (true) {
        for (const PatchEntry& entry : watch.state().patches) {
            if (entry.attempt != watch.attempt() || entry.number != number) {
                continue;
            }
            if (!entry.taken) {
                throw Failure(message(
                    "patch_declined",
                    "The workload's apply_patch did not take the change, so nothing has changed. "
                    "To build the workload anew with it, use 'paceline patch --as warm'; for a new run, --as cold."));
            }
            return message("patched", "All ranks took the change after step %1.").arg(countText(entry.step));
        }
        watch.waitForNews();
    }
}

/// Whether all the added ranks have begun to train. Throws a Failure if one of them has been lost.
bool haveAddedRanksJoined(const HostAddition& addition, const RunState& state) {
    bool haveAllJoined = true;
    for (const int number : addition.ranks) {
        const RankState& rank = state.ranks[static_cast<size_t>(number)];
        if (rank.lost) {
            throw Failure(locatedMessage(incidentOf(rank, reasonForEnd(rank))));
        }
        if (rank.generation < 0) {
            haveAllJoined = false;
        }
    }
    return haveAllJoined;
}

/// Asks the supervisor, by a file, to start ranks on the new hosts, and waits until they train with the others. The
/// result is empty if they can join only through a restart of all ranks.
std::optional<Message> addHostsToAttempt(const Launcher& launcher, const RunDirectory& run, const Patch& patch,
                                         const WhileWaiting& whileWaiting) {
    PatchWatch watch(launcher, run, whileWaiting);
    qsizetype number = 1;
    while (QFile::exists(run.addHostsFile(watch.attempt(), number))) {
        ++number;
    }
    const AddHostsRequest request{.assignments = patch.assignments, .entries = patch.config.settings.cluster.hosts};
    writePatchFile(run.addHostsFile(watch.attempt(), number), toJsonBytes(request));

    // The supervisor answers the requests in order, so the answer to request N is the Nth addition.
    const RunState& state = watch.state();
    while (true) {
        watch.throwIfAttemptEnded();
        if (std::ssize(state.hostAdditions) >= number) {
            const HostAddition& addition = state.hostAdditions[static_cast<size_t>(number - 1)];
            if (addition.refusal) {
                if (addition.refusal->code == "needs_restart") {
                    return std::nullopt;
                }
                throw Failure(*addition.refusal);
            }
            if (haveAddedRanksJoined(addition, state)) {
                return message("patched", "The new ranks have joined the others, by step %1.")
                    .arg(countText(state.step));
            }
        }
        watch.waitForNews();
    }
}

void stopRunAndWait(const Launcher& launcher, const RunDirectory& run) {
    launcher.command(run, Command::Stop);
    while (run.isLocked()) {
        std::this_thread::sleep_for(patchPollInterval);
    }
}

PatchOutcome applyWarmPatch(const Launcher& launcher, const RunDirectory& run, const Patch& patch) {
    // If the new launch is going to be refused, this call throws while the run is still training.
    namesToForward(patch.config.settings);

    stopRunAndWait(launcher, run);
    launcher.resume(run, patch.config, {.changes = patch.changes});
    const qint64 step = readRunState(run).step;
    return {.run = run,
            .text = message("patched", "The run stopped at step %1, and is starting again.").arg(countText(step))};
}

PatchOutcome applyColdPatch(const Launcher& launcher, const RunDirectory& run, const Patch& patch) {
    // If the new launch is going to be refused, these calls throw while the old run is still training.
    namesToForward(patch.config.settings);
    planSnapshot(patch.config.settings);

    stopRunAndWait(launcher, run);
    const RunDirectory newRun = launcher.start(patch.config, {}, {.changes = patch.changes, .parentRun = run.path()});
    return {.run = newRun, .text = message("patched", "The new run is %1").arg(newRun.path())};
}

} // namespace

PatchOutcome applyPatch(const Launcher& launcher, const RunDirectory& run, const QStringList& assignments,
                        PatchClass minimumKind, const WhileWaiting& whileWaiting) {
    constexpr int lockTimeoutMilliseconds = 2000;
    QLockFile lock(run.patchLock());
    lock.setStaleLockTime(0); // A patch may take any time, so the lock is stale only once its process has gone.
    if (!lock.tryLock(lockTimeoutMilliseconds)) {
        throw Failure(message("patch_busy", "Another change to %1 is under way. Try again when it is done.")
                          .arg(run.folderName()));
    }

    Patch patch = planPatch(run, assignments, minimumKind);
    if (patch.addsHosts && patch.config.isValid()) {
        if (const std::optional<Message> joined = addHostsToAttempt(launcher, run, patch, whileWaiting)) {
            return {.run = run, .text = *joined};
        }
        patch = planPatch(run, assignments, PatchClass::Warm);
    }
    for (const Problem& problem : patch.config.problems) {
        if (!problem.warning) {
            throw Failure(problem.message);
        }
    }

    if (patch.kind == PatchClass::Hot) {
        return {.run = run, .text = applyHotPatch(launcher, run, patch, whileWaiting)};
    }
    if (patch.kind == PatchClass::Warm) {
        return applyWarmPatch(launcher, run, patch);
    }
    return applyColdPatch(launcher, run, patch);
}

} // namespace paceline
