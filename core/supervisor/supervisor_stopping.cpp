// The part of Supervisor that brings the ranks to an end, whether the user asks for it or the attempt is over.
//
// It escalates in three steps, each with a deadline:
//
//  1. The ranks are told to stop, which makes them save and exit. `killAt_` limits this, and is postponed for as long
//     as they make progress.
//  2. The ranks are killed. Their hosts then deliver the last journals, checkpoints and output files.
//  3. At `stopWaitingForHostsAt_`, the hosts that still haven't done so are declared lost. A host that is down with the
//     only copy of the last checkpoint gets until `stopWaitingForCheckpointAt_`.

#include "core/runs/state/first_cause.h"
#include "core/supervisor/supervisor.h"

#include <algorithm>
#include <cmath>

namespace paceline {
namespace {

using namespace std::chrono_literals;

/// After a rank has failed, the others get this long to journal their own errors.
constexpr auto errorReportingTime = 500ms;
/// After the first rank has ended in order, the others get this long to exit.
constexpr auto orderlyExitTime = 10s;
/// After a stop, the ranks are killed once none has made progress for this long.
constexpr auto savingTime = 120s;
/// The ranks must agree on a stop, and then train one short round more, so that the checkpoint is at a whole step. For
/// that they get the time of this many rounds on top of `savingTime`.
constexpr double roundsBeforeStopping = 6;
/// A script gets the 30 s that torchrun gives it after SIGTERM. The probe sends that signal, and may hold it back for
/// 5 s, because only the probe knows whether the script is in the middle of a checkpoint.
constexpr auto scriptEndingTime = 30s + 5s;
/// Beyond that, a script is waited for while it writes files with no longer pause than this, up to `maxScriptSaveTime`.
constexpr auto maxScriptWritingPause = 15s;
constexpr auto maxScriptSaveTime = 15min;
/// After a kill, the hosts get twice `cluster.dead_after` to deliver their files, within these bounds.
constexpr double minDeliverySeconds = 10;
constexpr double maxDeliverySeconds = 60;

/// Moves a deadline to `candidate` if that is sooner.
void tightenDeadline(QDeadlineTimer& deadline, QDeadlineTimer candidate) {
    deadline = std::min(deadline, candidate);
}

/// Moves a deadline to `candidate` if that is later. A deadline that was never set stays unset.
void postponeDeadline(QDeadlineTimer& deadline, QDeadlineTimer candidate) {
    deadline = std::max(deadline, candidate);
}

} // namespace

/// Waits up to `timeout` for a command, an answer to a login, or news from a host. Then it enforces the deadlines.
void Supervisor::handleCommandsAndDeadlines(std::chrono::milliseconds timeout) {
    const auto onAnswer = [this](const QString& id, const auto& answer) { questions_.answer(id, answer); };
    const std::optional<Command> socketCommand = control_.waitForCommand(timeout, onAnswer);
    const std::optional<Command> signalledCommand = takeSignalledCommand_();
    if (socketCommand) {
        obey(*socketCommand);
    }
    if (signalledCommand) {
        obey(*signalledCommand);
    }
    if (killAt_.hasExpired()) {
        killRanks();
    }
    if (stopWaitingForHostsAt_.hasExpired() && !areHostsWorthWaitingFor()) {
        cancelled_ = true;
    }
}

void Supervisor::obey(Command command) {
    if (!stopOrdered_) {
        stopOrdered_ = true;
        const std::chrono::seconds lastRoundsTime(std::llround(roundsBeforeStopping * state_.roundSeconds));
        tightenDeadline(killAt_, QDeadlineTimer(runsScript() ? scriptEndingTime : savingTime + lastRoundsTime));
    }
    if (command == Command::Kill) {
        killedByUser_ = true;
        killRanks();
    }
    if (!state_.stopping) {
        log_.add(StoppingEvent{});
        state_.catchUp(reader_);
    }
}

/// Responds to ranks that have ended or failed, by setting the deadline for the rest of them.
void Supervisor::beginEnding(const Ending& ending) {
    ending_ = ending;
    if (runsScript() && !state_.outcome() && !attempt_.isTrial()) {
        // The failed rank may still be running its exit handlers. updateScriptDeadlines() stops the others after it.
        stopScriptAt_ = QDeadlineTimer(scriptEndingTime);
    } else if (ending.savesFirst) {
        // Dissolving the generation frees the survivors from their collective. Each replica then saves by itself.
        log_.add(DissolvedEvent{});
        stopOrdered_ = true;
        tightenDeadline(killAt_, QDeadlineTimer(savingTime));
    } else if (state_.outcome() && !ending.cause) {
        tightenDeadline(killAt_, QDeadlineTimer(orderlyExitTime));
    } else {
        tightenDeadline(killAt_, QDeadlineTimer(errorReportingTime));
    }
}

/// Postpones the kill while the engine's ranks are working towards their last checkpoint.
void Supervisor::extendEngineDeadline() {
    const bool endingAllowsSave = !ending_ || ending_->savesFirst;
    const bool maySave = stopOrdered_ && !killOrdered_ && !state_.outcome() && endingAllowsSave;
    // It is called even if nothing is to be saved, so that an old heartbeat is never taken for a new one.
    const bool seesProgress = stopTimeout_.seesProgress(state_.ranks, state_.settings().cluster.hangAfter);
    if (maySave && seesProgress) {
        postponeDeadline(killAt_, QDeadlineTimer(savingTime));
    }
}

/// Stops a script's ranks after one has failed, and postpones the kill while they are writing files.
void Supervisor::updateScriptDeadlines() {
    // As under torchrun, the peers of a failed rank get SIGTERM once it has exited.
    const auto hasFailedAndExited = [](const RankState& rank) { return isFailing(rank) && rank.isGone(); };
    const bool isStopDue = stopScriptAt_.hasExpired() || std::ranges::any_of(state_.ranks, hasFailedAndExited);
    if (ending_ && !stopOrdered_ && isStopDue) {
        stopOrdered_ = true;
        tightenDeadline(killAt_, QDeadlineTimer(scriptEndingTime));
    }
    if (stopTimeout_.seesWriting(state_.ranks)) {
        tightenDeadline(scriptSaveLimit_, QDeadlineTimer(maxScriptSaveTime));
        postponeDeadline(killAt_, std::min(scriptSaveLimit_, QDeadlineTimer(maxScriptWritingPause)));
    }
}

/// Every attempt that has launched ends through this, even if its ranks have all exited. It may be called repeatedly.
void Supervisor::killRanks() {
    killOrdered_ = true;
    const ClusterSettings& limits = state_.settings().cluster;
    const double deliverySeconds = std::clamp(2 * limits.deadAfter, minDeliverySeconds, maxDeliverySeconds);
    tightenDeadline(stopWaitingForHostsAt_, QDeadlineTimer(std::llround(1000 * deliverySeconds)));
    tightenDeadline(stopWaitingForCheckpointAt_, QDeadlineTimer(std::llround(1000 * limits.aloneAfter)));
}

/// A copy that is in progress has no time limit. The host with the last checkpoint also gets longer to come back,
/// unless the user has asked the run to stop.
bool Supervisor::areHostsWorthWaitingFor() {
    if (killedByUser_ || !cluster_) {
        return false;
    }
    if (std::ranges::any_of(cluster_->hosts(), &HostRunner::isCopying)) {
        return true;
    }
    return !state_.stopping && !stopWaitingForCheckpointAt_.hasExpired() && lacksLastCheckpoint();
}

} // namespace paceline
