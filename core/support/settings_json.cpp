#include "core/support/settings_json.h"

#include "core/support/files.h"
#include "core/support/json_codec.h"

namespace paceline {

Settings settingsFromJson(const QJsonObject& json) {
    return fromJson<Settings>(json);
}

Settings withSetting(const Settings& settings, const QString& key, const QJsonValue& value) {
    QJsonObject json = settings.json;
    setValueAt(json, key, value);
    return settingsFromJson(json);
}

} // namespace paceline
