#pragma once

#include "core/artifact/weights.h"

namespace paceline {

/// The bytes of a weights file. Those of its tensors stay in their sources until they are asked for.
struct WeightFile {
    std::vector<Content> parts;
    qint64 size = 0;
    QJsonObject tensors; ///< As in a safetensors header, but with offsets from the file's start.

    void append(const Content& part) {
        parts.push_back(part);
        size += part.size;
    }
    void append(const QByteArray& bytes) { append(Content::held(bytes)); }

    template <typename Take>
    void forEachPiece(const Take& take) const {
        for (const Content& part : parts) {
            part.forEachPiece(take);
        }
    }
};

WeightFile asSafetensors(const Weights& weights, const QJsonObject& metadata);

/// What torch.save writes for a state dict: a zip archive with a pickle, which torch.load reads with weights_only.
/// The metadata is an entry of its own, which torch.load passes over.
WeightFile asTorchFile(const Weights& weights, const QJsonObject& metadata);

} // namespace paceline
