// The part of Membership that responds to failures: ranks that are lost, and collectives that break or never end. Each
// response is either a new generation or the end of the attempt.

#include "core/runs/state/first_cause.h"
#include "core/supervisor/membership.h"
#include "core/supervisor/stall_monitor.h"
#include "core/supervisor/stall_remedy.h"

#include <algorithm>
#include <csignal>

namespace paceline {
namespace {

/// A broken connection usually means a dead rank. That rank's exit is known within this time.
constexpr qint64 exitNoticeMilliseconds = 1500;
/// If regrouping this often doesn't get the ranks past a step, the attempt ends.
constexpr int maxRegroupingsAtOneStep = 2;
/// A second rank that crashes in the same way within this time ends the run.
constexpr double repeatedCrashSeconds = 60;
/// In a preflight, this takes the place of `cluster.hang_after` as the limit for one collective.
constexpr double trialStallSeconds = 60;
/// A stall is declared no sooner than this after `cluster.dead_after`, so that a lost rank is blamed first.
constexpr double lossDetectionMarginSeconds = 5;

/// The exit status of a rank that ended by itself without reporting an error. Otherwise it is 0.
int unexplainedExitStatus(const RankState& rank) {
    return rank.error || rank.killedByUs ? 0 : rank.exitStatus.value_or(0);
}

/// SIGKILL, SIGTERM and SIGHUP come from outside. Any other abnormal end may be the workload's doing.
bool hasCrashed(const RankState& rank) {
    const int status = unexplainedExitStatus(rank);
    return status != 0 && status != -SIGKILL && status != -SIGTERM && status != -SIGHUP;
}

} // namespace

/// An exception on one rank fails the whole run. An error of the workload, the data or the disk would only strike the
/// next rank that got the same samples, and a run that finished anyway would hide the bug.
///
/// Some errors only make their rank count as lost: a failed GPU, a state sync that finds no usable model, and any error
/// while the rank joins a running attempt, which is its host's fault.
bool Membership::failsWholeRun(const RankState& rank) const {
    if (!rank.error || rank.lost) {
        return false;
    }
    const std::string& code = rank.error->message.code;
    if (code == "device_failed" || code == "state_lost") {
        return false;
    }
    const bool hasTrained = rank.generation >= 0;
    const bool isInitialMember = generation() <= 0 && currentMembers().contains(rank.rank);
    return hasTrained || isInitialMember;
}

/// Gives up the ranks of `losses`. Then it announces a generation without them, or returns why the attempt must end.
std::optional<Ending> Membership::handleLosses(std::vector<IncidentEvent> losses) {
    const QList<int> members = currentMembers();
    QList<int> survivors = members;
    survivors.removeIf([this](int rank) { return stateOf(rank).lost; });
    for (IncidentEvent& loss : losses) {
        const int rank = loss.rank.value_or(0);
        loss.log = loss.kind == "rank_hung" ? lastPythonStack(run_, state_.attempt, rank)
                                            : logTail(run_.rankFile(state_.attempt, rank, "log"), incidentLogBytes);
        survivors.removeOne(rank);
        declareLost(stateOf(rank));
    }
    const QList<int> usableRanks = ranksInWholeReplicas(survivors);
    if (std::optional<Ending> ending = endingAfterLosses(losses, survivors, usableRanks)) {
        return ending;
    }

    // The other ranks of a broken model-parallel replica are restarted too, and the replica then joins as a whole.
    for (const int rank : survivors) {
        if (!usableRanks.contains(rank)) {
            declareLost(stateOf(rank));
        }
    }
    for (IncidentEvent& loss : losses) {
        if (members.contains(loss.rank.value_or(0))) {
            loss.message = message("ranks_go_on", "%1 The run goes on with %2 of its %3 ranks.")
                               .arg(loss.message)
                               .arg(usableRanks.size())
                               .arg(state_.ranks.size());
        }
        log_.add(loss);
    }
    // The loss of a rank that was only waiting to join doesn't disturb the members.
    if (usableRanks != members) {
        announceGeneration(usableRanks, /*breaksCurrent=*/true);
    }
    return std::nullopt;
}

/// Journals that a rank is lost. Its host's next order expels it, and the process manager then kills it.
void Membership::declareLost(const RankState& rank) {
    // A rank that raised an error before it had joined would raise it again after a restart.
    const bool failedToJoin = rank.error && rank.generation < 0;
    log_.add(RankLostEvent{.rank = rank.rank,
                           .incarnation = rank.incarnation,
                           .status = unexplainedExitStatus(rank),
                           .mayReturn = !failedToJoin});
}

/// Returns nothing if the run can go on. `survivors` are the members that aren't lost, and `usableRanks` are those of
/// them whose replicas are whole.
std::optional<Ending> Membership::endingAfterLosses(const std::vector<IncidentEvent>& losses,
                                                    const QList<int>& survivors, const QList<int>& usableRanks) const {
    // If all ranks hang, the workload is to blame, and no rank is able to save.
    const auto isStuck = [this](int rank) { return stateOf(rank).heartbeat.stuckFor.has_value(); };
    if (!losses.empty() && losses.front().kind == "rank_hung" && std::ranges::all_of(survivors, isStuck)) {
        return Ending{.cause = losses.front()};
    }

    const bool hasModel = std::ranges::any_of(usableRanks, [this](int rank) { return stateOf(rank).generation >= 0; });
    const bool savesFirst = hasModel && hasWorkToSave();
    for (const IncidentEvent& loss : losses) {
        if (repeatsRecentCrash(loss)) {
            return Ending{.cause = loss, .savesFirst = savesFirst};
        }
    }
    if (hasModel && usableRanks.size() >= limits().minRanks && !state_.request.trial) {
        return std::nullopt;
    }

    const IncidentEvent tooFewRanks{.kind = "too_few_ranks",
                                    .message = message("too_few_ranks", "Too few ranks remain to go on.")};
    const IncidentEvent& cause = losses.empty() ? tooFewRanks : losses.front();
    // A relaunch would only repeat a crash that took every rank, or a crash or partition that came before any step.
    const bool isCrash = cause.rank && hasCrashed(stateOf(*cause.rank));
    const bool wouldCrashAgain = isCrash && (survivors.isEmpty() || !hasBegunTraining());
    const bool neverConnected = cause.kind == "partitioned" && !hasBegunTraining();
    return Ending{.cause = cause, .mayRelaunch = !wouldCrashAgain && !neverConnected, .savesFirst = savesFirst};
}

/// Whether the recent losses began with another rank's crash, and this rank has crashed with the same status. The
/// cause is then likely a sample or a bug that would take the ranks down one after the other.
bool Membership::repeatsRecentCrash(const IncidentEvent& loss) const {
    const RankState& rank = stateOf(loss.rank.value_or(0));
    const auto firstRecent = std::ranges::find_if(state_.rankLosses, [this](const RankLoss& earlier) {
        return earlier.seconds > state_.seconds - repeatedCrashSeconds;
    });
    return firstRecent != state_.rankLosses.end() && hasCrashed(rank) &&
           firstRecent->exitStatus == unexplainedExitStatus(rank) && firstRecent->rank != rank.rank;
}

/// Deals with a collective that has failed, or that never ends, though all members are well. The same members are
/// announced as a new generation, which gives them new connections. If that doesn't help, the attempt ends.
std::optional<Ending> Membership::regroupIfBlocked(const std::vector<Silence>& silences) {
    const QList<int> members = currentMembers();
    const auto disconnectedRank = std::ranges::find_if(members, [this](int rank) {
        return generation() >= 0 && stateOf(rank).disconnectedIn > state_.generation.broken;
    });
    if (disconnectedRank == members.end() || !sinceDisconnection_.isValid()) {
        sinceDisconnection_.start();
    }
    const bool staysDisconnected =
        disconnectedRank != members.end() && sinceDisconnection_.hasExpired(exitNoticeMilliseconds);
    const bool isTrial = state_.request.trial;
    const double stallTimeoutSeconds = isTrial ? trialStallSeconds : limits().hangAfter;
    const bool isStalled = hasStalledFor(stallTimeoutSeconds);
    const bool isStuck = isStalled || staysDisconnected;
    if (!areAllResponsive(members, silences) || !isStuck) {
        return std::nullopt;
    }

    IncidentEvent incident;
    if (isStalled) {
        incident.kind = "stalled";
        incident.message = message("stalled", "A collective has not ended in %1 s. %2")
                               .arg(stallTimeoutSeconds)
                               .arg(stallRemedy(state_));
    } else {
        incident = incidentOf(stateOf(*disconnectedRank), stateOf(*disconnectedRank).disconnectedBy);
    }

    if (blockedStep_ != state_.step) {
        blockedStep_ = state_.step;
        timesBlocked_ = 0;
    }
    ++timesBlocked_;
    if (!hasBegunTraining() || isTrial || timesBlocked_ > maxRegroupingsAtOneStep) {
        return Ending{.cause = incident, .mayRelaunch = hasBegunTraining(), .savesFirst = hasWorkToSave()};
    }
    incident.message = message("ranks_regroup", "%1 The ranks regroup.").arg(incident.message);
    log_.add(incident);
    announceGeneration(members, /*breaksCurrent=*/true);
    return std::nullopt;
}

/// Whether all members have been waiting in a collective for that long. A new generation gets the full time again.
bool Membership::hasStalledFor(double timeoutSeconds) const {
    const double minWaitSeconds = std::max(timeoutSeconds, limits().deadAfter + lossDetectionMarginSeconds);
    const bool hasJustRegrouped =
        sinceAnnouncement_.isValid() && static_cast<double>(sinceAnnouncement_.elapsed()) / 1000 < timeoutSeconds;
    return shortestWaitSeconds(state_.ranks) >= minWaitSeconds && !hasJustRegrouped;
}

} // namespace paceline
