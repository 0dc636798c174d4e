#include "core/snapshot/host_pythons.h"

#include <QVersionNumber>

namespace paceline {

QJsonObject projectModulesOf(const QJsonArray& facts) {
    QJsonObject all;
    for (const QJsonValue host : facts) {
        const QJsonObject own = host["project_modules"].toObject();
        for (const QString& name : own.keys()) {
            if (!all.contains(name) || !host["remote"].toBool()) {
                all[name] = own[name];
            }
        }
    }
    return all;
}

std::optional<Incident> stringHashesDiffer(const QJsonArray& facts) {
    QJsonObject older;
    QJsonObject newer;
    for (const QJsonValue host : facts) {
        if (const auto version = QVersionNumber::fromString(host["python_version"].toString()); !version.isNull()) {
            (version < QVersionNumber(3, 11) ? older : newer) = host.toObject();
        }
    }
    if (older.isEmpty() || newer.isEmpty()) {
        return std::nullopt;
    }
    return Incident{
        "hashes_differ",
        {},
        older.value("name").toString(),
        message("hashes_differ",
                "It has Python %1, and %2 has %3. They put a set of strings in different orders, so classes that are "
                "numbered from a set would differ. Sort such a set, or use Python 3.11 or newer on every host.")
            .arg(older.value("python_version").toString())
            .arg(newer.value("name").toString())
            .arg(newer.value("python_version").toString())};
}

} // namespace paceline
