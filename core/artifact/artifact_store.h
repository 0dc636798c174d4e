#pragma once

#include "core/artifact/checkpoint_file.h"

namespace paceline {

constexpr int artifactFormat = 1;

/// A run's published weights: chunks under their SHA-256, and a descriptor for each step that lists them. One process
/// writes it at a time. Calls throw a Failure.
class ArtifactStore {
public:
    explicit ArtifactStore(QString folder) : folder_(std::move(folder)) {}

    /// By step. A descriptor that can't be read is empty.
    [[nodiscard]] std::map<qint64, QJsonObject> descriptors() const;

    /// Stores the checkpoint's model as the `workload` settings say. Its parent is the newest artifact before it, else
    /// `origin`. Chunks are written first, so a descriptor never names one that is missing.
    void publish(const CheckpointFile& checkpoint, const QJsonValue& workload, const QJsonValue& origin) const;
    /// The artifact's tensors, which are read from its chunks as they are needed. Throws `artifact_damaged` unless the
    /// whole has its hash, and names the chunk that is to blame.
    [[nodiscard]] Weights weights(const QJsonObject& descriptor) const;
    /// Keeps the newest `keep` and that of the `best` step, with the chunks that they name.
    void prune(qint64 keep, std::optional<int64_t> best) const;
    void copy(qint64 step, const ArtifactStore& other) const;
    /// Moves the artifacts from `firstStep` on into another store.
    void moveFrom(qint64 firstStep, const ArtifactStore& other) const;

private:
    [[nodiscard]] QString chunkPath(const QString& hash) const { return folder_ + "/chunks/" + hash; }
    [[nodiscard]] QString descriptorPath(qint64 step) const;
    [[nodiscard]] QString storeChunk(const QByteArray& bytes) const;

    QString folder_;
};

} // namespace paceline
