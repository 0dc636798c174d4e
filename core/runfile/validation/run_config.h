#pragma once

#include "core/runfile/yaml/problem.h"
#include "core/runfile/yaml/text_encoding.h"
#include "core/runfile/yaml/yaml_node.h"
#include "core/training/layers/layer_graph.h"

#include <QJsonObject>

#include <memory>

namespace paceline {

struct PlannedRun;

/// A run file, read and checked. Reading one runs nothing and contacts no host.
struct RunConfig {
    QString path; ///< Absolute. Relative paths in the text start from its folder.
    QString text; ///< With any overrides written into it.
    YamlNode root;
    bool readable = false; ///< False if the text isn't YAML; then only `problems` tells anything.
    QJsonObject settings;  ///< Typed, with defaults, under the run file's own names.
    std::optional<LayerGraph> graph;
    Problems problems;                              ///< In the order of their lines.
    std::shared_ptr<const PlannedRun> planned = {}; ///< If the file tells the ranks and the layers' sizes.
    std::vector<Message> dataNotes = {};            ///< What is dropped, encoded or filled in a table.

    [[nodiscard]] bool isValid() const { return errorCount(problems) == 0; }
};

/// `overrides` are KEY=VALUE, as given to --set.
RunConfig readRunConfig(const QString& text, const QString& path, const QStringList& overrides = {});

/// Throws a Failure if the file can't be read, or is too large.
DecodedText readRunFile(const QString& path);

} // namespace paceline
