#pragma once

// Turns messages and exceptions into text for the user, and suggests corrections for mistyped names.

#include "core/base/message.h"

#include <QString>
#include <QStringList>

namespace paceline {

/// Translates the message into the user's language, and fills in its arguments.
QString wording(const Message& message);

/// The message that explains an exception of any type.
Message reasonOf(const std::exception& error);

/// The candidate that the user most likely meant by `typed`. It is empty if no candidate is close.
QString nearestName(const QString& typed, const QStringList& candidates);

} // namespace paceline
