#pragma once

// A state dict without LibTorch, and its conversion between precisions.

#include "core/artifact/content.h"
#include "core/base/shape.h"
#include "core/contract/choices.h"

#include <QString>

#include <map>

namespace paceline {

/// A tensor whose bytes stay in their source until they are read.
struct StoredTensor {
    QString dtype; ///< The name that safetensors uses, such as F32.
    Shape shape;
    Content bytes;
};

/// A state dict.
using Weights = std::map<QString, StoredTensor>;

/// Converts the floating-point tensors to fp32, fp16, bf16 or int8. A tensor that would overflow becomes fp32 instead,
/// and the precision fp32 leaves fp64 tensors alone.
///
/// int8 is symmetric quantisation with a scale for each row, which is stored as the tensor NAME:scale. It applies to
/// tensors of two or more dimensions. Only the scales are held in memory; all else is converted as it is read.
Weights convertToPrecision(const Weights& weights, WeightsPrecision precision);

/// Multiplies each int8 tensor by its scales, which gives fp32, and removes the scales.
Weights dequantize(const Weights& weights);

} // namespace paceline
