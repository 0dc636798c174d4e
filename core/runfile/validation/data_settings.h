#pragma once

#include "core/data/dataset/data_set.h"

#include <QJsonValue>
#include <QString>

namespace paceline {

/// What the resolved workload.dataset says, for the data in `root`.
DataSpec dataSpecOf(const QJsonValue& dataset, const QString& root);

} // namespace paceline
