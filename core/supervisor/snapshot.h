#pragma once

// The user's code as it was at launch. The first module folder is the snapshot's top; others outside it are in .roots.

#include <QJsonObject>
#include <QMap>

namespace paceline {

constexpr qint64 largestSnapshotBytes = qint64{256} << 20U;
constexpr qsizetype mostSnapshotFiles = 20'000;

/// Each file's source, by its name in the snapshot. Empty for a built-in model. Throws a Failure past the limits.
QMap<QString, QString> snapshotFiles(const QJsonObject& settings);

void copySnapshot(const QMap<QString, QString>& files, const QString& folder);

/// For the launch file, where things are within the snapshot: `roots`, and perhaps `script` and `data_link`.
QJsonObject snapshotPlaces(const QJsonObject& settings);

} // namespace paceline
