#pragma once

#include "core/artifact/weights.h"
#include "core/contract/launch_spec.h"
#include "core/contract/workload_settings.h"
#include "core/data/formats/safetensors.h"

#include <filesystem>
#include <optional>

namespace paceline {

/// A checkpoint that the engine wrote, opened without LibTorch in order to verify it, or to publish or export its
/// model.
class CheckpointFile {
public:
    /// Reads the whole file to verify its hash. Throws a Failure: `checkpoint_damaged`, `newer_format` or
    /// `cannot_read`.
    explicit CheckpointFile(const std::filesystem::path& path);

    [[nodiscard]] qint64 step() const { return metadataValue("step").toLongLong(); }
    [[nodiscard]] QString modelSchemaHash() const { return metadataValue("model_schema_hash"); }
    [[nodiscard]] const TensorMetadata& metadata() const { return header_.metadata; }
    /// How far training had come.
    [[nodiscard]] ArtifactPosition position() const;
    /// The model's state dict, without the frozen weights that addFrozenWeights() adds. Its bytes are read as they are
    /// needed, which works even after the file has been removed.
    [[nodiscard]] Weights model() const;
    /// The metadata that goes with published or exported weights.
    [[nodiscard]] TensorMetadata modelMetadata(const WorkloadSettings& workload) const;

private:
    /// Empty if the metadata lacks the key.
    [[nodiscard]] QString metadataValue(const std::string& key) const;

    SafetensorsHeader header_;
    Content data_; ///< All that follows the header.
};

/// The step that best.json names, if that file is beside `checkpointFolder`. Throws `newer_format`.
std::optional<int64_t> readBestStep(const std::filesystem::path& checkpointFolder);

/// Throws `newer_format` if the file at `path` has a later version of its format than this release can read.
void requireKnownFormat(const QString& path, int version, int newestKnownVersion);

} // namespace paceline
