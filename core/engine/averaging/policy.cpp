#include "core/engine/averaging/local_sgd_policy.h"
#include "core/engine/averaging/sync_policy.h"

namespace paceline {

std::unique_ptr<Policy> makePolicy(const RankSpec& spec, Replica& replica, const Group& tensors, const Group& control,
                                   Recorder& recorder) {
    if (spec.averaging.policy == "sync") {
        return std::make_unique<SyncPolicy>(spec, replica, tensors, control);
    }
    return std::make_unique<LocalSgdPolicy>(spec, replica, tensors, control, recorder);
}

} // namespace paceline
