#pragma once

// Converts the value of one setting between YAML, JSON and the text that a user types or reads.

#include "core/runfile/fields/field.h"

namespace paceline {

/// Converts a node to the field's type, and checks its range. The word `off` gives an undefined value. Throws a Failure
/// that says what is allowed.
QJsonValue readValue(const Field& field, const YamlNode& node);

/// Describes what the field takes, such as "a number from 0.01 to 0.5".
QString allowedText(const Field& field);

/// Formats a value as one would write it in a run file.
QString settingText(const QJsonValue& value);

/// The error for a number that was written with a comma.
Message commaInNumber(const QString& text);

/// Parses what a user typed for the setting at `path`, after --set or into a form. Throws a Failure.
YamlNode parseUserValue(const KeyPath& path, const QString& text);

} // namespace paceline
