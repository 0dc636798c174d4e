#pragma once

#include "core/runfile/yaml/problem.h"
#include "core/runfile/yaml/yaml_node.h"

#include <QJsonObject>

namespace paceline {

/// Gives each setting of the tree its type and default by the field table, and makes paths absolute from `folder`.
/// A value that is refused is left out and added to `problems`.
QJsonObject readSettings(const YamlNode& root, const QString& folder, Problems& problems);

} // namespace paceline
