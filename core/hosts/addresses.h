#pragma once

// Which of its addresses each host uses for training traffic. Hosts are counted as in the lists given.

#include <QJsonArray>
#include <QJsonObject>

namespace paceline {

/// What is worth trying for each host, the likeliest first. Ranks that need no network get loopback alone.
QList<QStringList> addressCandidates(const QJsonArray& entries, const QJsonArray& facts);

/// A host's try at a door that another one opened.
struct Visit {
    qsizetype from = 0;
    qsizetype to = 0;
    QString address;
    QString failure; ///< Empty if it got through.
};

/// For each host, the first of its candidates at which all others reached it; all of one IP version, as Gloo needs.
/// Throws a HostFailure.
QStringList pickAddresses(const QStringList& names, const QList<QStringList>& candidates, const QList<Visit>& visits);

} // namespace paceline
