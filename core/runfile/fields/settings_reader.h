#pragma once

// The first pass of validation, which checks each setting of a run file by itself against the field table.

#include "core/runfile/yaml/problem.h"
#include "core/runfile/yaml/yaml_node.h"

#include <QJsonObject>

namespace paceline {

/// Converts a run file's tree to JSON in which each setting has its type or its default. Relative paths are resolved
/// from `folder`. An unknown key or an invalid value is added to `problems`, and treated as if it were absent.
QJsonObject readSettings(const YamlNode& root, const QString& folder, Problems& problems);

} // namespace paceline
