#include "core/control/event_log.h"

#include "core/hosts/provisioning.h"
#include "core/support/files.h"

namespace paceline {
namespace {

/// An event that other processes act on, or that ends a run, must survive a power cut. The others are not synced,
/// because waiting for the disk would delay the ranks' regrouping.
bool mustReachDisk(std::string_view type) {
    return type == AttemptEvent::type || type == LaunchEvent::type || type == GenerationEvent::type ||
           type == HostsAddedEvent::type || type == StageEvent::type;
}

} // namespace

EventLog::EventLog(const RunDirectory& run, double clockOrigin)
    : file_(toPath(run.journal())), clockOrigin_(clockOrigin) {}

void EventLog::append(std::string_view type, QJsonObject event) {
    const std::lock_guard lock(mutex_);
    event.insert("seconds", unixTime() - clockOrigin_);
    Records records;
    records.events.push_back(QJsonDocument(event).toJson(QJsonDocument::Compact).toStdString());
    file_.reserveSpace();
    file_.append(records);
    if (mustReachDisk(type)) {
        file_.sync();
    }
}

RunState readRunState(const RunDirectory& run, RunReader::Depth depth) {
    RunReader reader(run, depth);
    RunState state;
    state.catchUp(reader);
    return state;
}

} // namespace paceline
