#pragma once

// Each writes its file atomically, and throws a Failure.

#include "core/base/message.h"
#include "core/journal/run_directory.h"

namespace paceline {

/// Every point of every attempt, streamed from the journals.
void exportCsv(const RunDirectory& run, const QString& path);

struct ExportedModel {
    qint64 step = 0;
    QString format;
    std::vector<Message> damage; ///< What had to be passed over.
};

/// The newest weights that verify, of an artifact or a checkpoint, in the run's precision. A name that ends in .pt,
/// .pth or .safetensors decides the format; else the run's does.
ExportedModel exportModel(const RunDirectory& run, const QString& path);

} // namespace paceline
