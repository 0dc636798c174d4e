#pragma once

#include "core/runfile/yaml/problem.h"
#include "core/runfile/yaml/yaml_node.h"

#include <QJsonObject>

namespace paceline {

/// Applies the rules that span several settings, and fills in the defaults that depend on others. `root` tells what
/// was given; `folder` is the run file's.
void applyRules(QJsonObject& settings, const YamlNode& root, const QString& folder, Problems& problems);

} // namespace paceline
