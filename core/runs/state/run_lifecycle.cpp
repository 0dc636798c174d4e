// The part of RunState that follows an attempt from its request, through the queue and the start, to its end.

#include "core/runs/state/run_state.h"
#include "core/support/number_text.h"

namespace paceline {
namespace {

/// The log entry for the end of an attempt. Its one argument is the step.
Message attemptEndedText(RunStage stageBefore, RunStage lastStage) {
    if (stageBefore == RunStage::Queued) {
        return message("ended", "Taken out of the queue at step %1");
    }
    if (lastStage == RunStage::Finished) {
        return message("ended", "Finished at step %1");
    }
    if (lastStage == RunStage::Stopped) {
        return message("ended", "Stopped at step %1");
    }
    return message("ended", "Failed at step %1");
}

} // namespace

void RunState::forgetLastAttempt() {
    launch.reset();
    plan.reset();
    generation = {};
    ranks.clear();
    hosts.clear();
    network.reset();
    relays.clear();
    measuredLinks.clear();
    rankLosses.clear();
    hostAdditions.clear();
    hotAssignments.clear();
    activities.clear();
    outputs.clear();
    question.reset();
    connected = false;
    stopping = false;
    isLookingForRanks = false;
    isConcluding = false;
    attemptData_.clear();
}

void RunState::applyEvent(const AttemptEvent& event, const Origin& origin) {
    forgetLastAttempt();
    attempt = event.number;
    request = event;
    originalRequest = event;
    requestSeconds = origin.seconds;
    journalledStage_ = event.queued ? RunStage::Queued : RunStage::Starting;

    if (event.acceptsChangedData) {
        dataAcceptedIn = attempt;
    }
    for (const QString& file : event.changedCode) {
        changedCode << file;
        if (file.endsWith(".py")) {
            modulesChangedIn = attempt;
        }
    }
    if (!event.parentRun.isEmpty()) {
        parentRun = event.parentRun;
    }

    const QString changes = event.changes.join(", ");
    if (!changes.isEmpty()) {
        patches.push_back({.attempt = attempt, .number = 0, .step = event.step, .changes = changes});
        // A first attempt has changes only if a cold patch made the run from another.
        Message text =
            attempt == 1 ? message("patched", "Made from %2, with %1") : message("patched", "Starting again with %1");
        addLogEntry(origin, std::move(text).arg(changes).arg(parentRun));
    }
    for (const Message& note : event.codeNotes) {
        addLogEntry(origin, note, LogEntry::Severity::Warning);
    }
}

void RunState::applyEvent(const WaitingEvent& event, const Origin& origin) {
    activities.clear();
    activities[event.host] = event.message;
    addLogEntry(origin, event.message);
}

void RunState::applyEvent(const DequeuedEvent& event, const Origin& /*origin*/) {
    activities.clear();
    // The run's clock has stood still in the queue.
    request.clockOrigin = event.clockOrigin;
    originalRequest.clockOrigin = event.clockOrigin;
    journalledStage_ = RunStage::Starting;
}

void RunState::applyEvent(const SupervisorStartedEvent& event, const Origin& /*origin*/) {
    supervisorPid = event.pid;
    isLookingForRanks = event.adopts;
    isConcluding = false;
    question.reset();
}

void RunState::applyEvent(const RanksAliveEvent& /*event*/, const Origin& /*origin*/) {
    isLookingForRanks = false;
    isConcluding = false;
}

void RunState::applyEvent(const RanksGoneEvent& /*event*/, const Origin& /*origin*/) {
    isLookingForRanks = false;
    isConcluding = true;
}

void RunState::applyEvent(const QuestionEvent& event, const Origin& /*origin*/) {
    question = event;
}

void RunState::applyEvent(const AnsweredEvent& /*event*/, const Origin& /*origin*/) {
    question.reset();
}

void RunState::applyEvent(const ActivityEvent& event, const Origin& origin) {
    activities[event.host] = event.message;
    addLogEntry(origin, messageAboutHost(event.host, event.message));
}

void RunState::applyEvent(const ConnectedEvent& /*event*/, const Origin& /*origin*/) {
    connected = true;
}

void RunState::applyEvent(const ReconnectedEvent& event, const Origin& origin) {
    resolveHostIncidents(event.host, "link_lost");
    addLogEntry(origin, message("reconnected", "Connected to %1 again").arg(event.host));
}

void RunState::applyEvent(const DataEvent& event, const Origin& /*origin*/) {
    if (!event.identity.manifestHash.isEmpty()) {
        manifestHash = event.identity.manifestHash;
    }
    attemptData_[event.host] = event.identity;
}

void RunState::applyEvent(const ModelRevisionEvent& event, const Origin& origin) {
    modelRevision = event.revision;
    addLogEntry(origin,
                message("model_revision", "All hosts load %1 at the commit %2").arg(event.model).arg(event.revision));
}

void RunState::applyEvent(const IncidentEvent& event, const Origin& origin) {
    addIncident(event, origin);
}

void RunState::applyEvent(const NoticeEvent& event, const Origin& origin) {
    addLogEntry(origin, event.message);
}

void RunState::applyEvent(const OutputsEvent& event, const Origin& /*origin*/) {
    outputs[event.host] = event.outputs;
}

void RunState::applyEvent(const StoppingEvent& /*event*/, const Origin& origin) {
    stopping = true;
    addLogEntry(origin, message("stopping", "Asked to stop"));
}

void RunState::applyEvent(const StageEvent& event, const Origin& origin) {
    const RunStage stageBefore = journalledStage_;
    journalledStage_ = event.stage;
    step = event.step.value_or(step);
    totalSteps = event.totalSteps.value_or(totalSteps);
    if (isOver(event.stage)) {
        stopping = false;
        addLogEntry(origin, attemptEndedText(stageBefore, event.stage).arg(countText(step)));
    }
}

} // namespace paceline
