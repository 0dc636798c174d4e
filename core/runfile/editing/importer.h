#pragma once

#include "core/runfile/yaml/yaml_node.h"

namespace paceline {

/// What another tool's file says, in a run file's terms. Nothing in it is ever run.
struct Imported {
    QList<std::pair<QString, YamlNode>> settings;
    QStringList notes; ///< What could not be carried over, and what was assumed.

    /// The run file `text`, or a new one if that is empty, with the settings written into it.
    [[nodiscard]] QString writtenInto(QString text) const;
};

/// Reads a flodl manifest, with one of its presets if that is named, or a DeepSpeed or MPI hostfile. Throws a Failure.
Imported importFile(const QString& path, const QString& preset);

} // namespace paceline
