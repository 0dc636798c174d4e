#pragma once

// Lays out a state dict as a safetensors file, or as the file that torch.save would write.

#include "core/artifact/artifact_descriptor.h"
#include "core/artifact/weights.h"
#include "core/data/formats/safetensors.h"

namespace paceline {

/// The bytes of a weights file. The tensors' bytes stay in their sources until they are asked for.
struct WeightFile {
    std::vector<Content> parts;
    qint64 size = 0;
    std::map<QString, TensorLocation> tensors;

    void append(const Content& part) {
        parts.push_back(part);
        size += part.size;
    }
    void append(const QByteArray& bytes) { append(Content::inMemory(bytes)); }

    /// Notes in `tensors` that the bytes that were appended last are those of `tensor`.
    void recordLastTensor(const QString& name, const StoredTensor& tensor) {
        tensors[name] = {tensor.dtype, tensor.shape, {size - tensor.bytes.size, size}};
    }

    template <typename Visit>
    void forEachBlock(const Visit& visit) const {
        for (const Content& part : parts) {
            part.forEachBlock(visit);
        }
    }
};

WeightFile asSafetensors(const Weights& weights, const TensorMetadata& metadata);

/// What torch.save writes for a state dict: a zip archive with a pickle, which torch.load reads with weights_only.
/// The metadata goes into the entry metadata.json, which torch.load ignores.
WeightFile asTorchFile(const Weights& weights, const TensorMetadata& metadata);

} // namespace paceline
