#include "core/control/supervisor_journal.h"

#include "core/hosts/provisioning.h"
#include "core/support/files.h"

namespace paceline {
namespace {

/// Whether an event must survive a power cut, as other processes act on it or it ends a run. The others are not synced,
/// because waiting for the disk would delay the ranks' regrouping.
bool mustReachDisk(std::string_view type) {
    return type == AttemptEvent::type || type == LaunchEvent::type || type == GenerationEvent::type ||
           type == HostsAddedEvent::type || type == StageEvent::type;
}

} // namespace

SupervisorJournal::SupervisorJournal(const RunDirectory& run, double clockOrigin)
    : file_(toPath(run.journal())), clockOrigin_(clockOrigin) {}

void SupervisorJournal::append(std::string_view type, QJsonObject event) {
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

} // namespace paceline
