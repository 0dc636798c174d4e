#pragma once

#include "core/base/file.h"

#include <QJsonObject>

namespace paceline {

/// A checkpoint, read without LibTorch.
class CheckpointFile {
public:
    /// Verifies the whole file. Throws a Failure: `checkpoint_damaged`, or `newer_format`.
    explicit CheckpointFile(const std::filesystem::path& path);

    [[nodiscard]] qint64 step() const { return metadata_["step"].toString().toLongLong(); }
    /// Writes the model alone as safetensors, under its own state-dict names.
    void exportModel(const std::filesystem::path& to) const;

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
