#include "core/control/queue.h"

#include "core/control/event_log.h"
#include "core/control/queue_claims.h"
#include "core/control/queue_entries.h"
#include "core/hosts/provisioning.h"
#include "core/support/wording.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QFileInfo>

namespace paceline {
namespace {

using namespace std::chrono_literals;

/// A run whose supervisor keeps ending is given up on after this many new ones.
constexpr int mostRevivals = 3;

RunState supervisorsState(const RunDirectory& run) {
    RunReader reader(run, RunReader::Depth::SupervisorOnly);
    RunState state;
    state.catchUp(reader);
    return state;
}

/// The run's clock stands still while it waits.
EventLog stillLog(const RunDirectory& run, const RunState& state) {
    return {run, unixTime() - state.seconds};
}

/// Runs under way come before all that are queued.
std::pair<double, QString> placeInQueue(const RunDirectory& run, const RunState& state) {
    return {state.stage() == Stage::Queued ? state.request["queued"].toDouble() : 0, run.path()};
}

/// A run that has one of the waiter's devices first. Between two looks at the queue, only this one is watched.
struct Obstacle {
    RunDirectory run;
    DeviceClaim claim;
    bool givenUp = false; ///< It gets no more supervisors, so it won't end by itself.
    bool locked = run.isLocked();
    qint64 journalBytes = QFileInfo(run.journal()).size();
    QDeadlineTimer nextLook{locked ? 60s : 1s};

    [[nodiscard]] bool mayHaveChanged() const {
        return run.isLocked() != locked || QFileInfo(run.journal()).size() != journalBytes || nextLook.hasExpired();
    }

    [[nodiscard]] Message sentence() const {
        if (givenUp) {
            return message("queue_held",
                           "%1 may still be using %2, but its supervisor keeps ending. Resume or stop that run. "
                           "Or stop this one, and resume it without the queue.")
                .arg(run.label())
                .arg(claim.host);
        }
        return (claim.device ? message("queued", "Waiting until %1 is done with %3 on %2.")
                             : message("queued", "Waiting until %1 is done with the devices of %2."))
            .arg(run.label())
            .arg(claim.host)
            .arg(claim.device.value_or(DeviceName()).text());
    }
};

class Waiter {
public:
    Waiter(const RunDirectory& run, const RunState& state, const Launcher& launcher)
        : launcher_(launcher), place_(placeInQueue(run, state)), own_(claims_.of(state)) {}

    /// The last of the runs that must be done first.
    std::optional<Obstacle> obstacle() {
        std::vector<ActiveRun> others = activeRuns();
        std::ranges::sort(others, std::greater(),
                          [](const ActiveRun& other) { return placeInQueue(other.directory, other.state); });
        for (const auto& [other, state] : others) {
            if (placeInQueue(other, state) >= place_) {
                continue;
            }
            const QList<DeviceClaim> theirs = claims_.of(state);
            const auto shared = std::ranges::find_first_of(own_, theirs, &DeviceClaim::overlaps);
            if (shared != own_.end() && staysAhead(other, state)) {
                return Obstacle{other, *shared, state.isAbandoned() && revivals_.value(other.path()) > mostRevivals};
            }
        }
        return std::nullopt;
    }

private:
    /// Only a supervisor can tell whether an abandoned run's ranks are still there, so it gets one.
    bool staysAhead(const RunDirectory& other, const RunState& state) {
        if (!state.isAbandoned() || isOver(state.stage())) {
            return true;
        }
        if (revivals_[other.path()]++ >= mostRevivals) {
            return state.stage() != Stage::Queued;
        }
        try {
            launcher_.adopt(other);
        } catch (const Failure& failure) {
            qWarning("%s", failure.what());
        }
        return true;
    }

    const Launcher& launcher_;
    std::pair<double, QString> place_;
    DeviceClaims claims_;
    QList<DeviceClaim> own_;
    QMap<QString, int> revivals_;
};

/// Gives a new waiter to each queued run that has lost its own.
void reviveQueue(const Launcher& launcher) {
    for (const auto& [run, state] : activeRuns()) {
        if (state.stage() == Stage::Queued && state.isAbandoned()) {
            launcher.adopt(run);
        }
    }
}

} // namespace

bool awaitTurn(const RunDirectory& run, const Launcher& launcher,
               const std::function<std::optional<Command>()>& signalled) {
    const RunState state = supervisorsState(run);
    if (state.stage() != Stage::Queued) {
        return true;
    }
    ControlServer control(run);
    stillLog(run, state).add("supervisor", {{"pid", QCoreApplication::applicationPid()}});
    Waiter waiter(run, state, launcher);
    std::optional<Obstacle> obstacle;
    std::string told = state.activities.isEmpty() ? std::string() : state.activities.first().english();
    for (auto patience = 0ms; !control.next(patience, [](const auto&, const auto&) {}) && !signalled();
         patience = 250ms) {
        if (obstacle && !obstacle->mayHaveChanged()) {
            continue;
        }
        keepActive(run, state);
        obstacle = waiter.obstacle();
        if (!obstacle) {
            // Once more under the lock, so that of two runs that were queued in the same instant one sees the other.
            const std::optional<Descriptor> deciding = lockQueue();
            obstacle = waiter.obstacle();
            if (deciding && !obstacle) {
                EventLog log = stillLog(run, state);
                log.add("dequeued", {{"clock_origin", log.clockOrigin()}});
                return true;
            }
        }
        if (obstacle && std::exchange(told, obstacle->sentence().english()) != obstacle->sentence().english()) {
            stillLog(run, state)
                .add("waiting", {{"host", obstacle->claim.host}, {"message", toJson(obstacle->sentence())}});
        }
    }
    leaveQueue(run);
    return false;
}

void passTurn(const RunDirectory& run, const Launcher& launcher) {
    // A patch starts the run again, or another in its place, on the same devices.
    if (!run.isBeingPatched()) {
        unmarkActive(run);
    }
    reviveQueue(launcher);
}

void leaveQueue(const RunDirectory& run) {
    if (const RunState state = supervisorsState(run); state.stage() == Stage::Queued) {
        stillLog(run, state).add("state", {{"state", stageName(Stage::Stopped)}});
    }
}

} // namespace paceline
