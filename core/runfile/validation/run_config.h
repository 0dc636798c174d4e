#pragma once

// Reads and validates a run file. This is the entry point of core/runfile.
//
// The text is parsed as YAML, overrides are applied, and each setting is checked against the field table. Then the
// rules of this folder check the settings against each other, the model against its data, and the parallel plan.

#include "core/contract/settings.h"
#include "core/runfile/yaml/problem.h"
#include "core/runfile/yaml/text_encoding.h"
#include "core/runfile/yaml/yaml_node.h"
#include "core/training/layers/layer_graph.h"

#include <memory>

namespace paceline {

struct PlannedRun;

/// A run file that has been read and checked. Reading one runs none of the user's code, and contacts no host.
struct RunConfig {
    QString path = {}; ///< It is absolute. Relative paths in the text start from its folder.
    QString text = {}; ///< Any overrides have been written into it.
    YamlNode root = {};
    bool readable = false;  ///< False if the text isn't a YAML mapping. Only `problems` is of use then.
    Settings settings = {}; ///< Defaults stand in for the settings that are absent or invalid.
    /// A built-in model's graph, if its shapes could be inferred from data on this machine.
    std::optional<LayerGraph> graph = {};
    Problems problems = {};                         ///< They are in the order of their lines.
    std::shared_ptr<const PlannedRun> planned = {}; ///< Null unless both the ranks and the graph are known.
    std::vector<Message> dataNotes = {};            ///< What is dropped, encoded or filled in a table.

    [[nodiscard]] bool isValid() const { return errorCount(problems) == 0; }
};

/// Whatever is wrong with the text ends up in the result's `problems`. `overrides` are KEY=VALUE, as given to --set.
RunConfig readRunConfig(const QString& text, const QString& path, const QStringList& overrides = {});

/// Reads a run file's text. Throws a Failure if the file can't be read, is too large, or isn't valid Unicode.
DecodedText readRunFile(const QString& path);

} // namespace paceline
