#pragma once

#include "core/artifact/weights.h"

namespace paceline {

/// The bytes of a weights file, in pieces that share memory with the tensors.
struct WeightFile {
    QList<QByteArray> pieces;
    qint64 size = 0;
    QJsonObject tensors; ///< As in a safetensors header, but with offsets from the file's start.

    void append(const QByteArray& piece) {
        pieces.append(piece);
        size += piece.size();
    }
};

WeightFile asSafetensors(const Weights& weights, const QJsonObject& metadata);

/// What torch.save writes for a state dict: a zip archive with a pickle, which torch.load reads with weights_only.
WeightFile asTorchFile(const Weights& weights);

} // namespace paceline
