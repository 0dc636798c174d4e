#pragma once

#include "core/artifact/artifact_descriptor.h"
#include "core/artifact/checkpoint_file.h"
#include "core/artifact/weight_file.h"

namespace paceline {

/// The folder of a run's published weights. It is a content-addressed store: each weights file is cut into chunks that
/// are named by their SHA-256, so steps share the chunks that didn't change. A descriptor for each step lists them.
///
/// Only one process may write to a store at a time. Every call may throw a Failure.
class ArtifactStore {
public:
    explicit ArtifactStore(QString folder) : folder_(std::move(folder)) {}

    /// The descriptors by step. A descriptor that can't be read is empty.
    [[nodiscard]] std::map<qint64, ArtifactDescriptor> descriptors() const;

    /// Stores the checkpoint's model in the format and precision that `workload` asks for. The artifact's parent is the
    /// newest artifact before it, or `origin` if there is none. Chunks are written first, so a descriptor never names a
    /// chunk that is missing.
    void publish(const CheckpointFile& checkpoint, const WorkloadSettings& workload,
                 const std::optional<ArtifactParent>& origin) const;
    /// The artifact's tensors, which are read from its chunks as they are needed. The file's hash is verified first. If
    /// it is wrong, this throws `artifact_damaged` and names the chunk that is to blame.
    [[nodiscard]] Weights weights(const ArtifactDescriptor& descriptor) const;
    /// Removes all artifacts but the newest `keepCount` and that of `bestStep`, and then the chunks that are unused.
    void prune(qint64 keepCount, std::optional<int64_t> bestStep) const;
    /// Copies one artifact into another store, by hard links where possible.
    void copy(qint64 step, const ArtifactStore& destination) const;
    /// Moves the artifacts from `firstStep` on into another store. Their chunks stay here too until the next prune().
    void moveStepsFrom(qint64 firstStep, const ArtifactStore& destination) const;

private:
    [[nodiscard]] QString chunksFolder() const { return folder_ + "/chunks"; }
    [[nodiscard]] QString chunkPath(const QString& hash) const;
    [[nodiscard]] QString descriptorPath(qint64 step) const;
    /// Returns the chunk's hash.
    [[nodiscard]] QString storeChunk(const QByteArray& bytes) const;
    /// Cuts `file` into chunks of the descriptor's size, and records their hashes and the file's in the descriptor.
    void storeInChunks(const WeightFile& file, ArtifactDescriptor& descriptor) const;

    QString folder_;
};

} // namespace paceline
