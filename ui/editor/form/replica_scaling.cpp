#include "ui/editor/form/replica_scaling.h"

#include "core/runfile/validation/parallel_settings.h"

namespace paceline {

qsizetype knownReplicaCount(const Settings& settings) {
    const QList<RankPlace> ranks = explicitRanks(settings);
    try {
        if (asksForModelParallel(settings) && !ranks.isEmpty()) {
            return std::ssize(parallelSpecOf(settings, ranks).replicas);
        }
    } catch (const Failure&) {
        return 0;
    }
    return ranks.size();
}

std::optional<double> scaledLearningRate(const Settings& settings) {
    const double ratio = settings.ddp.lrScaleRatio;
    const qsizetype replicaCount = ratio == 0 ? 1 : knownReplicaCount(settings);
    if (replicaCount == 0) {
        return std::nullopt;
    }
    return settings.training.lr * (1 + ratio * static_cast<double>(replicaCount - 1));
}

} // namespace paceline
