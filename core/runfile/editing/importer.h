#pragma once

// Turns another tool's configuration file into settings of a run file, for `paceline import`.

#include "core/runfile/yaml/yaml_node.h"

namespace paceline {

/// What another tool's file says, as the keys and values of a run file. Nothing in that file is ever run.
struct ImportedSettings {
    QList<std::pair<QString, YamlNode>> settings;
    QStringList notes; ///< What could not be carried over, and what was assumed.

    /// Returns the run file `text` with the settings written into it. An empty text gives a new run file.
    [[nodiscard]] QString writtenInto(QString text) const;
};

/// Reads a DeepSpeed or MPI hostfile, or a manifest of the flodl training library. `preset` may name one of the
/// manifest's commands, whose settings then take precedence. Throws a Failure.
ImportedSettings importFile(const QString& path, const QString& preset);

} // namespace paceline
