#include "core/control/queue.h"

#include "core/control/queue_claims.h"
#include "core/control/queue_entries.h"
#include "core/control/read_run_state.h"
#include "core/control/supervisor_journal.h"
#include "core/hosts/provisioning.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QFileInfo>

#include <algorithm>

namespace paceline {
namespace {

using namespace std::chrono_literals;

/// If another run's supervisor keeps ending, a waiting run stops replacing it after this many tries.
constexpr int maxSupervisorRestarts = 3;

/// Opens the journal for one event, with its clock at the time of the last. A queued run's clock stands still.
SupervisorJournal logWithPausedClock(const RunDirectory& run, const RunState& state) {
    return {run, unixTime() - state.seconds};
}

/// The time at which a run was queued, and its path to break ties. A lower position goes first.
using QueuePosition = std::pair<double, QString>;

/// Returns a run's place in the queue. A run that is under way comes before all that are queued.
QueuePosition queuePositionOf(const RunDirectory& run, const RunState& state) {
    const double queuedAt = state.stage() == RunStage::Queued ? state.request.queued.value_or(0) : 0;
    return {queuedAt, run.path()};
}

/// A run that must be done with a device before the waiting run can start. Reading the whole queue is costly, so the
/// waiting run does that again only once this run seems to have changed.
class BlockingRun {
public:
    /// `isStuck` means that the run gets no more supervisors, so it won't end by itself.
    BlockingRun(RunDirectory run, DeviceClaim contested, bool isStuck)
        : run_(std::move(run)), contested_(std::move(contested)), isStuck_(isStuck), wasLocked_(run_.isLocked()),
          journalBytes_(QFileInfo(run_.journal()).size()), recheck_(wasLocked_ ? 60s : 1s) {}

    [[nodiscard]] bool mayHaveChanged() const {
        return run_.isLocked() != wasLocked_ || QFileInfo(run_.journal()).size() != journalBytes_ ||
               recheck_.hasExpired();
    }

    /// Tells the user what the waiting run is waiting for.
    [[nodiscard]] WaitingEvent waitingEvent() const { return {.host = contested_.host, .message = explanation()}; }

private:
    [[nodiscard]] Message explanation() const {
        if (isStuck_) {
            return message("queue_held",
                           "%1 may still be using %2, but its supervisor keeps ending. Resume or stop that run. "
                           "Or stop this one, and resume it without the queue.")
                .arg(run_.folderName())
                .arg(contested_.host);
        }
        Message text = contested_.device ? message("queued", "Waiting until %1 is done with %3 on %2.")
                                         : message("queued", "Waiting until %1 is done with the devices of %2.");
        const QString device = contested_.device.value_or(DeviceName()).text();
        return std::move(text).arg(run_.folderName()).arg(contested_.host).arg(device);
    }

    RunDirectory run_;
    DeviceClaim contested_; ///< The waiting run's claim that this run is in the way of.
    bool isStuck_;
    bool wasLocked_;
    qint64 journalBytes_;
    QDeadlineTimer recheck_; ///< After this time the queue is read again in any case.
};

/// Finds the run that a queued run has to wait for.
class BlockerSearch {
public:
    BlockerSearch(const RunDirectory& run, const RunState& state, const Launcher& launcher)
        : launcher_(launcher), position_(queuePositionOf(run, state)), neededDevices_(claims_.of(state)) {}

    /// Returns the last of the runs that must be done first. The result is empty if the devices are free.
    std::optional<BlockingRun> findBlocker() {
        std::vector<ActiveRun> others = activeRuns();
        std::ranges::sort(others, std::greater(),
                          [](const ActiveRun& other) { return queuePositionOf(other.directory, other.state); });
        for (const auto& [other, state] : others) {
            if (queuePositionOf(other, state) >= position_) {
                continue;
            }
            const QList<DeviceClaim> theirDevices = claims_.of(state);
            const auto contested = std::ranges::find_first_of(neededDevices_, theirDevices, &DeviceClaim::overlaps);
            if (contested == neededDevices_.end()) {
                continue;
            }
            if (state.isAbandoned() && !isOver(state.stage())) {
                restartSupervisor(other);
            }
            const bool isStuck =
                state.isAbandoned() && timesFoundAbandoned_.value(other.path()) > maxSupervisorRestarts;
            // A stuck run that is still queued has no ranks, so it can be overtaken.
            if (isStuck && state.stage() == RunStage::Queued) {
                continue;
            }
            return BlockingRun(other, *contested, isStuck);
        }
        return std::nullopt;
    }

private:
    /// Gives an abandoned run a new supervisor, as only that can find out whether its ranks are still there.
    void restartSupervisor(const RunDirectory& other) {
        int& timesFound = timesFoundAbandoned_[other.path()];
        ++timesFound;
        if (timesFound > maxSupervisorRestarts) {
            return;
        }
        try {
            launcher_.ensureSupervisor(other);
        } catch (const Failure& failure) {
            qWarning("%s", failure.what());
        }
    }

    const Launcher& launcher_;
    QueuePosition position_;
    DeviceClaims claims_;
    QList<DeviceClaim> neededDevices_;
    QMap<QString, int> timesFoundAbandoned_; ///< By the other run's path.
};

} // namespace

bool awaitTurn(const RunDirectory& run, const Launcher& launcher,
               const std::function<std::optional<Command>()>& signalledCommand) {
    const RunState state = readSupervisorState(run);
    if (state.stage() != RunStage::Queued) {
        return true;
    }
    ControlServer control(run);
    const auto isCancelledWithin = [&](std::chrono::milliseconds timeout) {
        const auto ignoreAnswer = [](const QString& /*question*/, const std::optional<QString>& /*answer*/) {};
        return control.waitForCommand(timeout, ignoreAnswer) || signalledCommand();
    };
    logWithPausedClock(run, state).add(SupervisorStartedEvent{.pid = QCoreApplication::applicationPid()});

    BlockerSearch search(run, state, launcher);
    std::optional<BlockingRun> blocker;
    std::string journalledReason = state.activities.isEmpty() ? std::string() : state.activities.first().english();
    std::chrono::milliseconds pause = 0ms; // The first look at the queue comes at once.
    while (!isCancelledWithin(pause)) {
        pause = 250ms;
        if (blocker && !blocker->mayHaveChanged()) {
            continue;
        }
        restoreActiveMark(run, state);
        blocker = search.findBlocker();
        if (!blocker) {
            // The search is repeated under the queue's lock. If two runs were queued in the same instant, one of them
            // then sees the other.
            const std::optional<FileDescriptor> queueLock = lockQueue();
            blocker = search.findBlocker();
            if (queueLock && !blocker) {
                SupervisorJournal log = logWithPausedClock(run, state);
                log.add(DequeuedEvent{.clockOrigin = log.clockOrigin()});
                return true;
            }
        }
        if (blocker) {
            const WaitingEvent waiting = blocker->waitingEvent();
            if (waiting.message.english() != journalledReason) {
                journalledReason = waiting.message.english();
                logWithPausedClock(run, state).add(waiting);
            }
        }
    }
    leaveQueue(run);
    return false;
}

void releaseDevices(const RunDirectory& run, const Launcher& launcher) {
    // A warm or cold patch is about to launch on the same devices, so they stay reserved for it.
    if (!run.isBeingPatched()) {
        unmarkActive(run);
    }
    for (const auto& [other, state] : activeRuns()) {
        if (state.stage() == RunStage::Queued && state.isAbandoned()) {
            launcher.ensureSupervisor(other);
        }
    }
}

void leaveQueue(const RunDirectory& run) {
    const RunState state = readSupervisorState(run);
    if (state.stage() == RunStage::Queued) {
        logWithPausedClock(run, state).add(StageEvent{.stage = RunStage::Stopped});
    }
}

} // namespace paceline
