#pragma once

#include "core/artifact/content.h"
#include "core/base/shape.h"

#include <QJsonObject>

#include <map>

namespace paceline {

struct StoredTensor {
    QString dtype; ///< As safetensors names it.
    Shape shape;
    Content bytes;

    /// From an entry of a safetensors header, whose offsets are into `data`. Throws a Failure if they aren't within it.
    static StoredTensor within(const Content& data, const QJsonValue& entry);
    [[nodiscard]] QJsonObject entryAt(qint64 offset) const;
};

/// A state dict, without LibTorch.
using Weights = std::map<QString, StoredTensor>;

/// Converts the floating-point tensors to fp32, fp16, bf16 or int8. One that would overflow stays wide, and fp32 leaves
/// double precision alone. Under int8 those of two dimensions or more get a scale for each row, under NAME:scale.
/// Of the values it keeps only those scales in memory; the rest is converted as it is read.
Weights inPrecision(const Weights& weights, const QString& precision);

/// Multiplies int8 tensors by their scales.
Weights inFloatingPoint(const Weights& weights);

} // namespace paceline
