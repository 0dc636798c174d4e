#include "core/engine/averaging/policy.h"

#include "core/engine/averaging/local_sgd_policy.h"
#include "core/engine/averaging/sync_policy.h"

namespace paceline {
namespace {

// Checkpoints store these names.
constexpr const char* sampleSecondsTensor = "sample_seconds";
constexpr const char* shareRatiosTensor = "ratios";

} // namespace

std::unique_ptr<Policy> makePolicy(const RankSpec& spec, Replica& replica, const Group& tensorGroup,
                                   const Group& controlGroup, Recorder& recorder) {
    if (spec.averaging.policyTraits().usesLocalSteps) {
        return std::make_unique<LocalSgdPolicy>(spec, replica, tensorGroup, controlGroup, recorder);
    }
    return std::make_unique<SyncPolicy>(spec, replica, tensorGroup, controlGroup);
}

NamedTensors balanceToTensors(const Balance& balance) {
    return {{sampleSecondsTensor, at::tensor(balance.secondsPerUnit, at::kDouble)},
            {shareRatiosTensor, at::tensor(balance.ratios, at::kDouble)}};
}

Balance balanceFromTensors(const NamedTensors& state) {
    if (!state.contains(shareRatiosTensor)) {
        return {};
    }
    return {.secondsPerUnit = toDoubles(state.at(sampleSecondsTensor)),
            .ratios = toDoubles(state.at(shareRatiosTensor))};
}

} // namespace paceline
