#pragma once

// Handles `workload.runtime.workload_config`, the mapping that is passed to a Python workload's factory. Unlike in any
// other setting, its keys and values are the user's own, so they keep the types that YAML gives them.

#include "core/contract/settings.h"
#include "core/runfile/yaml/yaml_node.h"

#include <QJsonObject>

namespace paceline {

inline const QString workloadConfigSetting = "workload.runtime.workload_config";

/// Converts a mapping to the form in which Settings hold it: JSON in a text, which keeps the order of the keys and
/// every digit. Without `typedKeys` every key becomes text, as `layer_placement` needs. Throws a Failure.
QString mappingText(const YamlNode& mapping, bool typedKeys = true);

/// The top-level entries of the settings' workload_config, for display. Each value is a number or its YAML text.
QJsonObject workloadConfigEntries(const Settings& settings);

/// A value, and the path in a run file at which to write it.
struct PlacedValue {
    KeyPath path;
    YamlNode value;
};

/// Works out where `--set KEY=VALUE` writes.
///
/// Within workload_config, a key may be quoted, or contain dots as 0.5 does. If the file lacks `weights`, then
/// `weights.0` makes it a mapping and `weights[0]` makes it a list. The result's value includes such new collections.
PlacedValue placeValue(const YamlNode& root, const QString& key, YamlNode value);

} // namespace paceline
