// The part of Supervisor that decides how an attempt has ended, and whether another follows.
//
// All other threads have ended by the time conclude() is called, so it reads `failures_` without the lock.

#include "core/control/launcher.h"
#include "core/control/patches.h"
#include "core/data/formats/checkpoint_format.h"
#include "core/runs/state/first_cause.h"
#include "core/snapshot/missing_files.h"
#include "core/supervisor/supervisor.h"
#include "core/support/files.h"

#include <algorithm>

namespace paceline {
namespace {

/// Why a script's rank that was told to stop may not have saved. The result is empty if it has ended in order.
std::optional<Message> whyScriptMayNotHaveSaved(const RankState& rank) {
    if (rank.error && rank.error->message.code != "peer_lost") {
        return message("not_saved", "The script failed while it was stopping, so it may not have saved. %1")
            .arg(rank.error->message);
    }
    if (rank.killedByUs) {
        return message("not_saved", "The script had not ended 30 seconds after SIGTERM, and was killed. It may not "
                                    "have saved.");
    }
    return std::nullopt;
}

/// Whether a rank's failure may be just the effect of a failure elsewhere.
bool mayBeSideEffect(const IncidentEvent& incident) {
    return incident.kind == "peer_lost" || incident.kind == "cannot_start" || incident.kind == "agent_lost";
}

} // namespace

/// Journals the attempt's final stage, with its cause if it went wrong. Returns true if it has journalled a relaunch
/// instead.
bool Supervisor::conclude() {
    state_.catchUp(reader_);
    std::optional<IncidentEvent> cause = settleCause();
    reportUnconfirmedRanks();
    if (!cause && lacksLastCheckpoint()) {
        cause = IncidentEvent{.kind = "not_fetched",
                              .message = message("not_fetched",
                                                 "The last checkpoint could not be brought from the host that wrote "
                                                 "it. It may still be there: see 'paceline files'.")};
        ending_ = Ending{.cause = cause, .mayRelaunch = true};
    }

    const bool hasFinished = state_.outcome().value_or(false);
    RunStage stage = hasFinished ? RunStage::Finished : RunStage::Stopped;
    if (cause) {
        if (cause->rank && cause->log.isEmpty()) {
            cause->log = logTail(run_.rankFile(state_.attempt, *cause->rank, "log"), incidentLogBytes);
        }
        // The supervisor explains a missing file, because it has the project and its ignore rules, and can read the
        // error of any library. A relaunch would miss the same file.
        const bool lacksFile = explainMissingFile(*cause, run_, state_.settings());
        if (!lacksFile && relaunch(*cause)) {
            return true;
        }
        cause->fatal = failsRun(*cause);
        stage = cause->fatal ? RunStage::Failed : RunStage::Stopped;
        const bool isWhatUserAskedFor = cause->kind == "left_alone" && state_.stopping;
        if (!isWhatUserAskedFor) {
            log_.add(*cause);
        }
    } else {
        reportUnsavedWork();
    }
    log_.add(StageEvent{.stage = stage, .step = state_.step, .totalSteps = state_.totalSteps});
    return false;
}

/// Picks the failure that ended the attempt, if one did. If that is a host's, the other hosts' failures are journalled.
std::optional<IncidentEvent> Supervisor::settleCause() {
    std::optional<IncidentEvent> cause = ending_ ? ending_->cause : std::nullopt;
    // A script that is told to stop may complain that its peers have gone. And once the engine's ranks have saved
    // together, it doesn't matter how their processes ended.
    const bool isStoppedScript = runsScript() && state_.stopping;
    const bool hasSavedInOrder = state_.regroups() && state_.outcome().has_value();
    if (!cause && !isStoppedScript && !hasSavedInOrder && !launchInterrupted_) {
        cause = firstCause(state_.ranks);
    }
    // A rank's own error says more than its host's failure, but a rank's broken connection says less.
    const bool lacksClearCause = !cause || mayBeSideEffect(*cause);
    if (!failures_.empty() && lacksClearCause) {
        for (size_t index = 1; index < failures_.size(); ++index) {
            log_.add(failures_[index]);
        }
        cause = failures_.front();
    }
    return cause;
}

/// Warns of each rank that was started, and whose end no host has confirmed.
void Supervisor::reportUnconfirmedRanks() {
    if (!failures_.empty()) {
        return;
    }
    for (const RankState& rank : state_.ranks) {
        if (rank.pid && !rank.isGone() && !rank.finished && !rank.lost) {
            log_.add(
                incidentOf(rank, message("unconfirmed",
                                         "Its host could not be reached, so the rank may still be running there.")));
        }
    }
}

/// Whether the ranks have ended in order, but the checkpoint that they saved last isn't in the run directory.
bool Supervisor::lacksLastCheckpoint() const {
    const std::optional<bool> hasFinished = state_.outcome();
    if (!state_.regroups() || !hasFinished.has_value() || attempt_.isTrial()) {
        return false;
    }
    const qint64 lastStep = *hasFinished ? state_.totalSteps : state_.step;
    const auto checkpoints = listCheckpoints(toPath(run_.checkpoints()));
    return checkpoints.empty() || checkpoints.rbegin()->first < lastStep;
}

/// Journals a new attempt, if one might succeed and `cluster.max_restarts` allows it. Returns whether it did.
bool Supervisor::relaunch(IncidentEvent cause) {
    const int restartNumber = state_.request.restarts + 1;
    const int maxRestarts = state_.settings().cluster.maxRestarts;
    const bool mightSucceed = ending_ && ending_->mayRelaunch && failures_.empty();
    // If this supervisor took over a run that was dead already, resuming it is left to the user.
    const bool isWanted = !state_.stopping && sawRanksAlive_ && !attempt_.isTrial();
    if (!mightSucceed || !isWanted || restartNumber > maxRestarts) {
        return false;
    }
    const RunConfig config = planResume(run_, {}).config;
    Message pattern =
        runsScript()
            ? message("restarted", "%1 The script is started again: restart %2 of %3.")
            : message("restarted", "%1 The run is launched again from its newest checkpoint: restart %2 of %3.");
    cause.message = std::move(pattern).arg(cause.message).arg(restartNumber).arg(maxRestarts);
    cause.kind = "restarted";
    cause.fatal = false;
    log_.add(cause);
    state_.catchUp(reader_);
    journalAttempt(
        run_, state_, config.text, state_.settings(),
        {.restarts = restartNumber, .attended = state_.request.attended, .forwarded = state_.request.forwarded});
    return true;
}

/// Whether an attempt that ended by `cause` counts as failed, rather than as stopped.
bool Supervisor::failsRun(const IncidentEvent& cause) const {
    if (cause.kind == "not_fetched" && state_.stopping) {
        return false;
    }
    const bool wasLeftAlone = cause.kind == "left_alone";
    const bool anySavedAlone = wasLeftAlone || std::ranges::any_of(state_.ranks, &RankState::savedAlone);
    const bool hasSaved = anySavedAlone && std::ranges::none_of(state_.ranks, &RankState::hasFatalError);
    // Ranks that have saved count as stopped if the user asked for that, or if they ended for want of a supervisor.
    const bool isOrderlyStop = state_.stopping || !sawRanksAlive_ || wasLeftAlone;
    return !(hasSaved && isOrderlyStop);
}

/// Warns if an attempt that ended without a failure may have lost its last steps.
void Supervisor::reportUnsavedWork() {
    if (runsScript() && state_.stopping && !killedByUser_ && !launchInterrupted_) {
        for (const RankState& rank : state_.ranks) {
            if (const std::optional<Message> reason = whyScriptMayNotHaveSaved(rank)) {
                log_.add(incidentOf(rank, *reason));
            }
        }
        return;
    }
    // The stage alone isn't enough, since the ranks begin to train before the next review journals that they have.
    const bool hasTrained = state_.stage() == RunStage::Running || state_.firstSteps.contains(state_.attempt);
    if (hasTrained && !state_.outcome()) {
        log_.add(IncidentEvent{.kind = "not_saved",
                               .message = message("not_saved", "The ranks were ended before they had saved. Resuming "
                                                               "goes on from the last checkpoint.")});
    }
}

} // namespace paceline
