#pragma once

// The JSON Schemas of single settings. json_schema.h puts them together into the schema of a run file.

#include "core/runfile/fields/field.h"

namespace paceline {

/// The schema of what readValue() accepts for the field. It also accepts null, unless the field is required. The
/// entries of the lists of layers and hosts are left open.
QJsonObject valueSchema(const Field& field);

/// The schema of a choice among these words, in every spelling that readValue() accepts.
QJsonObject choiceSchema(const QStringList& words);

/// Makes a regular expression match whole texts and ignore case, for which JSON Schema has no flag. A lower-case letter
/// in `pattern` must stand for itself or follow a backslash, so [a-f] is not allowed.
QString inAnyCase(const QString& pattern);

} // namespace paceline
