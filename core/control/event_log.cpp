#include "core/control/event_log.h"

#include "core/hosts/provisioning.h"
#include "core/support/files.h"

#include <QJsonDocument>

namespace paceline {

EventLog::EventLog(const RunDirectory& run, double clockOrigin)
    : file_(toPath(run.journal())), clockOrigin_(clockOrigin) {}

void EventLog::add(const QString& type, QJsonObject fields) {
    const std::lock_guard lock(mutex_);
    fields["type"] = type;
    fields["seconds"] = unixTime() - clockOrigin_;
    file_.keepRoom();
    file_.append({{QJsonDocument(fields).toJson(QJsonDocument::Compact).toStdString()}, {}, {}});
    // What others act on, or what ends a run, must outlast a power cut. The rest must not hold a regrouping up.
    if (QStringList{"attempt", "launch", "generation", "enlisted", "state"}.contains(type)) {
        file_.sync();
    }
}

} // namespace paceline
