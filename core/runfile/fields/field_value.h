#pragma once

#include "core/runfile/fields/field.h"

namespace paceline {

/// Gives a node the field's type, and checks its range. Throws a Failure that says what is allowed.
QJsonValue readValue(const Field& field, const YamlNode& node);

/// What the field takes, in words: "a number from 0.01 to 0.5".
QString allowedText(const Field& field);

/// A value as one would write it in a run file.
QString settingText(const QJsonValue& value);

/// The message for a number written with a comma.
Message commaInNumber(const QString& text);

/// Reads what a user typed for the setting at `path`, after --set or into a form. Throws a Failure.
YamlNode typedValue(const KeyPath& path, const QString& text);

} // namespace paceline
