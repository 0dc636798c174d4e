#pragma once

// Reads Settings from their JSON, and changes them by a setting's key.

#include "core/contract/settings.h"

namespace paceline {

Settings settingsFromJson(const QJsonObject& json);

/// A copy in which the setting `key`, such as training.lr, has `value`. An undefined value removes the setting.
Settings withSetting(const Settings& settings, const QString& key, const QJsonValue& value);

} // namespace paceline
