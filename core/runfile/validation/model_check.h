#pragma once

#include "core/runfile/yaml/problem.h"
#include "core/runfile/yaml/yaml_node.h"
#include "core/training/layers/layer_graph.h"

#include <QJsonObject>

namespace paceline {

/// Checks the layers against each other, and against the headers of the data if that is on this machine. Returns the
/// graph if its sizes could be worked out. `dataNotes` gets what is dropped, encoded or filled in a table.
std::optional<LayerGraph> checkModel(QJsonObject& settings, const YamlNode& root, Problems& problems,
                                     std::vector<Message>& dataNotes);

} // namespace paceline
