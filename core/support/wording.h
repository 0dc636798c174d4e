#pragma once

#include "core/base/message.h"

#include <QJsonObject>
#include <QString>

namespace paceline {

/// The message in the user's language.
QString wording(const Message& message);

QJsonObject toJson(const Message& message);
Message messageFromJson(const QJsonObject& json);

/// What went wrong, whatever was thrown.
Message reasonOf(const std::exception& error);

/// The candidate that `typed` is most likely a slip for; empty if none is close.
QString nearestName(const QString& typed, const QStringList& candidates);

} // namespace paceline
