#pragma once

#include "core/artifact/weights.h"
#include "core/base/file.h"

namespace paceline {

/// A checkpoint, read without LibTorch.
class CheckpointFile {
public:
    /// Verifies the whole file. Throws a Failure: `checkpoint_damaged`, or `newer_format`.
    explicit CheckpointFile(const std::filesystem::path& path);

    [[nodiscard]] qint64 step() const { return metadata_["step"].toString().toLongLong(); }
    /// Under its own state-dict names. It points into this file.
    [[nodiscard]] Weights model() const;
    /// What goes with published weights, given the run's `workload` settings.
    [[nodiscard]] QJsonObject modelMetadata(const QJsonValue& workload) const;

private:
    MappedFile file_;
    QJsonObject tensors_;
    QJsonObject metadata_;
    std::string_view data_;
};

struct CheckpointChoice {
    std::optional<std::filesystem::path> newestGood;
    std::vector<std::filesystem::path> damaged; ///< Those newer than it.
};

CheckpointChoice chooseCheckpoint(const std::filesystem::path& folder);

} // namespace paceline
