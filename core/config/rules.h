#pragma once

#include "core/config/problem.h"
#include "core/config/yaml_node.h"

#include <QJsonObject>

namespace paceline {

/// Applies the rules that span several settings, and fills in the defaults that depend on others. `root` tells what
/// was given; `folder` is the run file's.
void applyRules(QJsonObject& settings, const YamlNode& root, const QString& folder, Problems& problems);

} // namespace paceline
