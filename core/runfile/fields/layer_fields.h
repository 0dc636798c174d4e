#pragma once

// Describes the layer types of core/training/layers as fields, so that a layer's options are read, checked and edited
// like any other setting.

#include "core/runfile/fields/field.h"
#include "core/training/layers/layer_spec.h"

namespace paceline {

/// The field of a layer's `type`. Its words are the names of all built-in layers.
const Field& layerTypeField();

/// The fields of every key that a layer of this type may have. The type must exist.
std::vector<Field> layerFields(const QString& type);

/// Returns PyTorch's name for an option if `name` is its alias, and otherwise `name`. The type must exist.
QString canonicalOptionName(const QString& type, const QString& name);

} // namespace paceline
