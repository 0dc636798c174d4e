#pragma once

// The file artifacts/step-N.json, which describes the weights that a run has published for one step.

#include "core/contract/launch_spec.h"
#include "core/data/formats/safetensors.h"

#include <QJsonObject>
#include <QStringList>

namespace paceline {

/// The newest version of the descriptor's format that this release can read, and the one that it writes.
constexpr int artifactFormat = 2;

/// The weights from which an artifact was trained: an earlier artifact of the run, or the file in `training.init_from`.
struct ArtifactParent {
    std::optional<int64_t> step = {};
    QString file = {};
    QString sha256 = {};

    static void fields(auto& self, auto& field) {
        field("step", self.step, Stored::OmitIfEmpty);
        field("file", self.file, Stored::OmitIfEmpty);
        field("sha256", self.sha256, Stored::OmitIfEmpty);
    }
};

/// Where a tensor lies in a weights file.
struct TensorLocation {
    QString dtype = {};
    Shape shape = {};
    /// The start and the end of its bytes. Unlike in a safetensors header, they count from the start of the file.
    std::vector<int64_t> dataOffsets = {};

    static void fields(auto& self, auto& field) {
        field("dtype", self.dtype);
        field("shape", self.shape);
        field("data_offsets", self.dataOffsets);
    }
};

/// An artifact is one weights file that is stored in chunks. Its descriptor lists them, and says what the file holds.
struct ArtifactDescriptor {
    int formatVersion = 0;
    int64_t step = 0;
    std::optional<ArtifactPosition> position = {}; ///< The artifacts of Paceline 0.1 lack it.
    QString format = {};                           ///< The spelling of a WeightsFormat.
    QString precision = {};                        ///< The spelling of a WeightsPrecision.
    QString modelSchemaHash = {};
    std::optional<ArtifactParent> parent = {};
    int64_t size = 0;    ///< The whole file's size in bytes.
    QString sha256 = {}; ///< The whole file's hash.
    int64_t chunkSize = 0;
    QStringList chunks = {}; ///< The SHA-256 of each chunk, in order.
    TensorMetadata metadata = {};
    std::map<QString, TensorLocation> tensors = {};

    /// True for a descriptor whose file couldn't be read.
    [[nodiscard]] bool isEmpty() const { return formatVersion == 0; }

    /// What `status --json` shows. It counts the chunks, and leaves out the tensors and the metadata.
    [[nodiscard]] QJsonObject summaryJson() const;

    static void fields(auto& self, auto& field) {
        field("paceline_artifact", self.formatVersion);
        field("step", self.step);
        field("position", self.position, Stored::OmitIfEmpty);
        field("format", self.format);
        field("precision", self.precision);
        field("model_schema_hash", self.modelSchemaHash, Stored::OmitIfEmpty);
        field("parent", self.parent);
        field("size", self.size);
        field("sha256", self.sha256);
        field("chunk_size", self.chunkSize);
        field("chunks", self.chunks);
        field("metadata", self.metadata);
        field("tensors", self.tensors);
    }
};

} // namespace paceline
