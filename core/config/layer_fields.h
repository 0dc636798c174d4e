#pragma once

// The layer types of core/plan as fields, so that a layer's options are read like any other setting.

#include "core/config/field.h"
#include "core/plan/layer_spec.h"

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
