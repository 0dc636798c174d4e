#pragma once

#include "core/engine/dataset.h"
#include "core/engine/graph_model.h"
#include "core/engine/group.h"

namespace paceline {

/// The batch's mean loss.
Tensor meanLoss(Target target, const Tensor& outputs, const Tensor& labels);

/// The loss, and for classes the accuracy, over the whole validation split. The ranks divide it by
/// `shares`. `trainedBatch` is this rank's batch in training.
std::map<std::string, double> evaluate(const GraphModel& model, const Dataset& data, const RankSpec& spec,
                                       const Group& control, const std::vector<double>& shares, int64_t trainedBatch);

} // namespace paceline
