#include "core/runs/state/run_state.h"

#include <algorithm>

namespace paceline {

void RunState::catchUp(RunReader& reader) {
    reader.readAll([this](const RunUpdate& update) { apply(update); });
}

void RunState::apply(const RunUpdate& update) {
    supervised_ = update.supervised;
    ranksRemain_ = update.ranksRemain;
    for (const JournalUpdate& journal : update.journals) {
        applyJournal(journal);
    }
}

void RunState::applyJournal(const JournalUpdate& journal) {
    for (const SupervisorEvent& event : journal.supervisorEvents) {
        seconds = std::max(seconds, event.seconds);
        const Origin origin{.seconds = event.seconds, .attempt = attempt};
        std::visit([this, &origin](const auto& body) { this->applyEvent(body, origin); }, event.body);
    }

    // `ranks` describes only the last attempt. The journals of earlier attempts add only to the run's history.
    const bool isOfLastAttempt = journal.attempt == attempt;
    for (const HostEvent& event : journal.hostEvents) {
        seconds = std::max(seconds, event.seconds);
        if (!isOfLastAttempt || journal.index >= std::ssize(hosts)) {
            continue;
        }
        for (RankState& rank : ranks) {
            if (rank.hostIndex == journal.index) {
                rank.apply(event);
            }
        }
    }

    RankState* writer = isOfLastAttempt ? findRank(journal.index) : nullptr;
    for (const RankEvent& event : journal.rankEvents) {
        seconds = std::max(seconds, event.seconds);
        const Origin origin{.seconds = event.seconds, .attempt = journal.attempt, .rank = journal.index};
        std::visit([this, &origin](const auto& body) { this->applyEvent(body, origin); }, event.body);
        if (writer != nullptr) {
            writer->apply(event);
        }
    }
}

RunStage RunState::stage() const {
    // A queued run keeps its place even without a supervisor.
    if (!isAbandoned() || journalledStage_ == RunStage::Queued) {
        return journalledStage_;
    }
    return stageOfAbandonedRun();
}

RunStage RunState::stageOfAbandonedRun() const {
    if (ranksRemain_) {
        const auto hasStarted = [](const RankState& rank) { return rank.phase != RankPhase::Starting; };
        return std::ranges::any_of(ranks, hasStarted) ? RunStage::Running : journalledStage_;
    }
    if (const std::optional<bool> finished = outcome()) {
        return *finished ? RunStage::Finished : RunStage::Stopped;
    }
    const bool stoppedSafely =
        std::ranges::any_of(ranks, &RankState::savedAlone) && std::ranges::none_of(ranks, &RankState::hasFatalError);
    return stoppedSafely ? RunStage::Stopped : RunStage::Failed;
}

std::optional<bool> RunState::outcome() const {
    const auto endedTogether = [](const RankState& rank) { return rank.finished && !rank.alone && !rank.lost; };
    const auto first = std::ranges::find_if(ranks, endedTogether);
    if (first == ranks.end()) {
        return std::nullopt;
    }
    // Where the ranks can regroup, one of them is enough: none ends before the last checkpoint has been written.
    if (regroups() || std::ranges::all_of(ranks, endedTogether)) {
        return first->finished;
    }
    return std::nullopt;
}

bool RunState::endedUnsaved() const {
    return std::ranges::any_of(incidents_, [this](const Incident& incident) {
        return incident.attempt == attempt && (incident.kind == "not_saved" || incident.kind == "not_fetched");
    });
}

QString RunState::rankStateName(const RankState& rank) const {
    const std::optional<Incident> cause = failure();
    // A failure that names no rank counts against all of them.
    const bool isBlamed = cause && cause->rank.value_or(rank.rank) == rank.rank;
    if (rank.lost) {
        if (isBlamed) {
            return "failed";
        }
        return rank.alone ? "stopped" : "lost";
    }
    if (rank.finished) {
        return *rank.finished ? "finished" : "stopped";
    }
    if (rank.exitStatus || isOver(stage())) {
        return isBlamed ? "failed" : "stopped";
    }
    if (rank.stuck) {
        return "stuck";
    }
    if (rank.late) {
        return "late";
    }
    const bool isJoining =
        rank.phase == RankPhase::Starting && stage() == RunStage::Running && (generation.number > 0 || !rank.isMember);
    return isJoining ? "joining" : spellingOf(rank.phase);
}

std::vector<Incident> RunState::incidents() const {
    std::vector<Incident> all = incidents_;
    if (std::optional<Incident> abandonment = abandonmentIncident()) {
        all.push_back(std::move(*abandonment));
    }
    return all;
}

std::optional<Incident> RunState::abandonmentIncident() const {
    if (!isAbandoned()) {
        return std::nullopt;
    }
    Incident incident;
    if (journalledStage_ == RunStage::Queued) {
        incident.message = message("waiter_gone", "The process that waits for this run's turn has gone, but the run "
                                                  "keeps its place. Resume it to wait again, or stop it.");
    } else if (ranksRemain_) {
        incident.message =
            message("supervisor_gone", "The run's supervisor has gone, but its ranks may still be training. "
                                       "Resume the run to follow it again, or stop it.");
    } else if (stage() == RunStage::Failed) {
        incident.message = message("supervisor_gone", "The run's processes were ended from outside, as by a restart. "
                                                      "Resume it to go on from its last checkpoint.");
        incident.fatal = true;
    } else {
        return std::nullopt; // The ranks ended in order without the supervisor.
    }
    incident.kind = QString::fromStdString(incident.message.code);
    incident.attempt = attempt;
    return incident;
}

std::optional<Incident> RunState::failure() const {
    for (const Incident& incident : incidents()) {
        if (incident.fatal && incident.attempt == attempt) {
            return incident;
        }
    }
    return std::nullopt;
}

std::optional<Incident> RunState::activeWarning() const {
    std::optional<Incident> newest;
    for (const Incident& incident : incidents()) {
        if (!incident.fatal && !incident.resolved && incident.attempt == attempt) {
            newest = incident;
        }
    }
    return newest;
}

void RunState::addLogEntry(const Origin& origin, Message text, LogEntry::Severity severity) {
    eventLog.push_back({.seconds = origin.seconds, .message = std::move(text), .severity = severity});
}

void RunState::addIncident(const IncidentEvent& event, const Origin& origin) {
    if (RankState* rank = event.rank ? findRank(*event.rank) : nullptr) {
        rank->late |= event.kind == "late";
        rank->stuck |= event.kind == "stuck";
    }
    if (event.kind == "data_changed" && !event.fatal) {
        dataChangedIn = attempt;
    }
    addLogEntry(origin, locatedMessage(event), event.fatal ? LogEntry::Severity::Error : LogEntry::Severity::Warning);
    if (event.kind == "stuck") {
        eventLog.back().detail = event.log; // The end of a stuck rank's log is its stack trace.
    }
    incidents_.push_back(Incident{event, origin.attempt, origin.seconds});
}

void RunState::resolveRankIncidents(int rank, const QStringList& kinds) {
    for (Incident& incident : incidents_) {
        if (incident.rank == rank && (kinds.isEmpty() || kinds.contains(incident.kind))) {
            incident.resolved = true;
        }
    }
}

void RunState::resolveHostIncidents(const QString& host, const QString& kind) {
    for (Incident& incident : incidents_) {
        if (incident.host == host && incident.kind == kind) {
            incident.resolved = true;
        }
    }
}

} // namespace paceline
