#pragma once

// workload_config: the one setting whose keys and values are the user's own.

#include "core/runfile/yaml/yaml_node.h"

#include <QJsonObject>

namespace paceline {

inline const QString workloadConfigSetting = "workload.runtime.workload_config";

/// The mapping as the resolved settings hold it: JSON in a text, which keeps the order of keys and every digit. Throws
/// a Failure. Without `typedKeys`, as for the other setting that is a mapping, every key is text.
QString mappingText(const YamlNode& mapping, bool typedKeys = true);

/// The entries of the resolved settings' mapping, with each value as YAML writes it.
QJsonObject workloadConfigEntries(const QJsonObject& settings);

/// Where a value goes in a run file.
struct PlacedValue {
    KeyPath path;
    YamlNode value;
};

/// Reads the KEY of --set. Within workload_config, a key may hold dots, as 0.5 does, or stand in quotes; and what the
/// file lacks is a mapping for `weights.0`, and a list for `weights[0]`.
PlacedValue placeValue(const YamlNode& root, const QString& key, YamlNode value);

} // namespace paceline
