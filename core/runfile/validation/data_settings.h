#pragma once

// Turns the `workload.dataset` settings into what the data readers of core/data take.

#include "core/contract/workload_settings.h"
#include "core/data/dataset/data_set.h"

namespace paceline {

/// Describes the data in the folder or file `root`, which may be a host's `data_root` in place of `dataset.root`.
DataSpec dataSpecOf(const DatasetSettings& dataset, const QString& root);

} // namespace paceline
