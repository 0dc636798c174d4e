// The part of Supervisor that decides how an attempt ended, and whether another follows.

#include "core/control/forwarded_variables.h"
#include "core/control/launcher.h"
#include "core/control/patches.h"
#include "core/data/formats/checkpoint_format.h"
#include "core/runs/state/first_cause.h"
#include "core/snapshot/left_out.h"
#include "core/supervisor/supervisor.h"
#include "core/support/files.h"

#include <ranges>

namespace paceline {
namespace {

constexpr qint64 incidentLogBytes = 4000;

/// Why a script's rank that was told to stop may not have saved. Empty if it has ended in order.
std::optional<Message> troubleInStopping(const RankState& rank) {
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

} // namespace

/// Whether the ranks have ended together, but what they saved isn't here.
bool Supervisor::lacksLastCheckpoint() const {
    const std::optional<bool> outcome = state_.outcome();
    if (!state_.regroups() || !outcome || attempt_.isTrial()) {
        return false;
    }
    const auto here = listCheckpoints(toPath(run_.checkpoints()));
    return here.empty() || here.rbegin()->first < (*outcome ? state_.totalSteps : state_.step);
}

bool Supervisor::restart(Incident cause) {
    const int restarts = state_.request.value("restarts").toInt() + 1;
    const int most = valueAt(currentSettings(), "cluster.max_restarts").toInt();
    // A run that was found dead is the user's to resume.
    if (!ending_ || !ending_->mayRelaunch || !failures_.empty() || state_.stopping || restarts > most ||
        !sawRanksAlive_ || attempt_.isTrial()) {
        return false;
    }
    const RunConfig config = planResume(run_, {}).config;
    cause.fatal = false;
    cause.kind = "restarted";
    cause.message =
        (state_.runsScript()
             ? message("restarted", "%1 The script is started again: restart %2 of %3.")
             : message("restarted", "%1 The run is launched again from its newest checkpoint: restart %2 of %3."))
            .arg(cause.message)
            .arg(restarts)
            .arg(most);
    log_.addIncident(cause);
    state_.catchUp(reader_);
    journalAttempt(run_, state_, config.text, currentSettings(),
                   {.restarts = restarts,
                    .attended = state_.request["attended"].toBool(),
                    .forwarded = forwardedNames(state_.request)});
    return true;
}

bool Supervisor::conclude() {
    state_.catchUp(reader_);
    const std::optional<bool> outcome = state_.outcome();
    std::optional<Incident> cause = ending_ ? ending_->cause : std::nullopt;
    // A script that is told to end may complain that its peers have gone; and once the engine's ranks have saved
    // together, it doesn't matter how they went.
    if (!cause && !(state_.runsScript() && state_.stopping) && !(state_.regroups() && outcome) && !interrupted_) {
        cause = firstCause(state_.ranks);
    }
    // A rank's own error says more than its host's failure; a broken connection says less.
    if (!failures_.empty() &&
        (!cause || QStringList{"peer_lost", "cannot_start", "agent_lost"}.contains(cause->kind))) {
        std::ranges::for_each(failures_ | std::views::drop(1),
                              [this](const Incident& more) { log_.addIncident(more); });
        cause = failures_.front();
    }
    for (const RankState& rank : state_.ranks) {
        if (!rank.isGone() && !rank.finished && !rank.lost && rank.pid && failures_.empty()) {
            log_.addIncident(
                incidentOf(rank, message("unconfirmed",
                                         "Its host could not be reached, so the rank may still be running there.")));
        }
    }
    if (!cause && lacksLastCheckpoint()) {
        cause = {"not_fetched",
                 {},
                 {},
                 message("not_fetched", "The last checkpoint could not be brought from the host that wrote it. "
                                        "It may still be there: see 'paceline files'.")};
        ending_ = Ending{cause, true};
    }
    Stage stage = outcome == true ? Stage::Finished : Stage::Stopped;
    if (cause) {
        if (cause->rank && cause->log.isEmpty()) {
            cause->log = logTail(run_.rankFile(state_.attempt, *cause->rank, "log"), incidentLogBytes);
        }
        const bool lacksFile = explainMissingFile(*cause, run_, currentSettings());
        if (!lacksFile && restart(*cause)) {
            return true;
        }
        const bool saved = (cause->kind == "left_alone" || std::ranges::any_of(state_.ranks, &RankState::savedAlone)) &&
                           std::ranges::none_of(state_.ranks, &RankState::hasFatalError);
        cause->fatal = !saved || (!state_.stopping && sawRanksAlive_ && cause->kind != "left_alone");
        cause->fatal = cause->fatal && !(cause->kind == "not_fetched" && state_.stopping);
        stage = cause->fatal ? Stage::Failed : Stage::Stopped;
        if (cause->kind != "left_alone" || !state_.stopping) {
            log_.addIncident(*cause);
        }
    } else if (state_.runsScript() && state_.stopping && !impatient_ && !interrupted_) {
        for (const RankState& rank : state_.ranks) {
            if (const std::optional<Message> trouble = troubleInStopping(rank)) {
                log_.addIncident(incidentOf(rank, *trouble));
            }
        }
    } else if (!outcome && (state_.stage() == Stage::Running || state_.firstSteps.contains(state_.attempt))) {
        // The ranks train before the next review finds that they do.
        log_.addIncident({"not_saved",
                          {},
                          {},
                          message("not_saved", "The ranks were ended before they had saved. Resuming goes on from the "
                                               "last checkpoint.")});
    }
    log_.add("state", {{"state", stageName(stage)}, {"step", state_.step}, {"total_steps", state_.totalSteps}});
    return false;
}

} // namespace paceline
