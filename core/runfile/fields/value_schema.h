#pragma once

// The JSON Schemas of single settings. json_schema.h puts them together into the schema of a run file.

#include "core/runfile/fields/field.h"

namespace paceline {

/// The schema of what readValue() accepts for the field. It also accepts null, unless the field is required. For the
/// lists of layers and hosts, it requires only an array, and json_schema.h describes the entries.
QJsonObject valueSchema(const Field& field);

/// The schema of a choice among these words, in every spelling that readValue() accepts.
QJsonObject choiceSchema(const QStringList& words);

/// Anchors a regular expression, with optional whitespace at both ends, and makes it case-insensitive. JSON Schema has
/// no flag for that, so each lower-case letter that doesn't follow a backslash is rewritten: `a` becomes `[aA]`.
/// `pattern` must therefore have no such letter in a character class, as [a-f] does.
QString inAnyCase(const QString& pattern);

} // namespace paceline
