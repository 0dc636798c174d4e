#pragma once

// The layer types of core/training/layers as fields, so that a layer's options are read like any other setting.

#include "core/runfile/fields/field.h"
#include "core/training/layers/layer_spec.h"

#include <QJsonArray>

namespace paceline {

const Field& layerTypeField();
/// All that an entry of this type may hold.
std::vector<Field> layerFields(const QString& type);
/// PyTorch's name for an option that has two.
QString layerOptionName(const QString& type, const QString& given);

/// From entries that were read without a problem.
std::vector<LayerSpec> layerSpecs(const QJsonArray& entries);

} // namespace paceline
