#pragma once

#include "core/artifact/weights.h"

#include <filesystem>
#include <optional>

namespace paceline {

/// A checkpoint, read without LibTorch.
class CheckpointFile {
public:
    /// Verifies the whole file. Throws a Failure: `checkpoint_damaged`, or `newer_format`.
    explicit CheckpointFile(const std::filesystem::path& path);

    [[nodiscard]] qint64 step() const { return metadata_["step"].toString().toLongLong(); }
    /// How far training had come: `epoch`, `cursor`, `samples` and `train_seconds`.
    [[nodiscard]] QJsonObject position() const;
    /// Under its own state-dict names. It is read as it is needed, also after the file has been removed.
    [[nodiscard]] Weights model() const;
    /// What goes with published weights, given the run's `workload` settings.
    [[nodiscard]] QJsonObject modelMetadata(const QJsonValue& workload) const;

private:
    QJsonObject tensors_;
    QJsonObject metadata_;
    Content data_;
};

/// The step that best.json names beside a folder of checkpoints, if that file is there. Throws `newer_format`.
std::optional<int64_t> markedBest(const std::filesystem::path& folder);

} // namespace paceline
