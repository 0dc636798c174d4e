#pragma once

#include "core/runfile/fields/field.h"

namespace paceline {

/// The JSON Schema of what readValue() takes for the field, and of null unless the field is needed. Layers and hosts
/// are lists of anything.
QJsonObject valueSchema(const Field& field);

/// A schema of these values of a choice, however they are spelt.
QJsonObject choiceSchema(const QStringList& words);

/// A pattern for whole texts in any case. `pattern` may have lower-case letters only as themselves or after a
/// backslash.
QString inAnyCase(const QString& pattern);

} // namespace paceline
