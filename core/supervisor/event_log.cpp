#include "core/supervisor/event_log.h"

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
    file_.append({{QJsonDocument(fields).toJson(QJsonDocument::Compact).toStdString()}, {}, {}});
    if (type != "activity") {
        file_.sync();
    }
}

} // namespace paceline
