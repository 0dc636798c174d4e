#include "core/engine/averaging/weight_agreement.h"

#include "core/engine/collectives/object_collectives.h"
#include "core/engine/common/tensor_helpers.h"
#include "core/engine/pipeline/shards.h"

#include <iomanip>
#include <sstream>

namespace paceline {
namespace {

/// The largest difference between two tensors' values, divided by the largest magnitude in `other`.
///
/// That divisor has a floor, because a weight near zero still has the rounding errors of the updates that led there.
double relativeDifference(const Tensor& local, const Tensor& other) {
    constexpr double minScale = 0.01;
    const Tensor reference = other.to(local.device(), local.scalar_type() == at::kDouble ? at::kDouble : at::kFloat);
    const double scale = std::max(minScale, reference.abs().max().item<double>());
    return (local - reference).abs_().max().item<double>() / scale;
}

/// `torch.finfo(type).eps`, or 0 for a type that doesn't round.
double machineEpsilon(at::ScalarType type) {
    switch (type) {
    case at::kDouble:
        return std::numeric_limits<double>::epsilon();
    case at::kFloat:
        return std::numeric_limits<float>::epsilon();
    case at::kHalf:
        return 0x1p-10;
    case at::kBFloat16:
        return 0x1p-7;
    default:
        return 0;
    }
}

Message weightsDifferMessage(const Parameter& parameter, double difference, int64_t step) {
    std::ostringstream differenceText;
    differenceText << std::setprecision(2) << difference;
    return message("weights_differ",
                   "At step %1, %2 differs between ranks by %3 of its size, which is far more than rounding. Most "
                   "likely the workload changes it by itself, as with a second optimiser in loss(), or a rule that "
                   "depends on a rank's own batch or count of calls. Train it through loss() and optimizer(), make it "
                   "a buffer, or base the change on paceline.current_step().")
        .arg(step)
        .arg(parameter.name)
        .arg(differenceText.str());
}

} // namespace

std::vector<size_t> WeightAgreement::findDifferingParameters() const {
    if (controlGroup_.size() == 1) {
        return {};
    }
    std::vector<Tensor> checksums;
    for (const Parameter& parameter : parameters_) {
        parameter.checkShapeTypeAndDevice();
        checksums.push_back(sumOfBits(parameter.tensor.detach()));
    }
    const Tensor checksumsByRank = at::stack(controlGroup_.allGather(at::stack(checksums).cpu()));
    const Tensor differs = checksumsByRank.ne(checksumsByRank[0]).any(0);
    return indicesOfPositive(toDoubles(differs));
}

/// Returns the largest relative difference that rounding can explain, from a count of ulps (units in the last place).
///
/// On different hardware, every step may round a weight differently, and always in the same direction. The workload's
/// own optimiser may also multiply matrices in 16 bits, as Muon does.
double WeightAgreement::tolerance(const Parameter& parameter, int64_t stepsSinceCheck, bool hardwareDiffers) const {
    constexpr double baseUlps = 16;
    constexpr double ulpsPerStep = 2;
    constexpr double minWithOwnOptimizer = 0.01;
    constexpr double maxTolerance = 0.05;
    double ulps = baseUlps;
    if (hardwareDiffers) {
        ulps += ulpsPerStep * static_cast<double>(stepsSinceCheck);
    }
    const double minTolerance = hardwareDiffers && replica_.workload().hasOptimizer() ? minWithOwnOptimizer : 0;
    return std::clamp(ulps * machineEpsilon(parameter.tensor.scalar_type()), minTolerance, maxTolerance);
}

std::optional<int> WeightAgreement::removeRoundingDrift(int64_t stepsSinceCheck, int64_t step) const {
    const std::vector<size_t> indices = findDifferingParameters();
    if (indices.empty()) {
        return std::nullopt;
    }
    const bool hardwareDiffers = firstRankToDiffer(spec_.hardware, controlGroup_).has_value();
    std::optional<int> driftedRank;
    for (const size_t index : indices) {
        const Parameter& parameter = parameters_[index];
        const Tensor local = parameter.tensor.detach();
        const Tensor reference = controlGroup_.broadcast(0, local);
        const ValuesByRank differences = controlGroup_.allGather(std::vector{relativeDifference(local, reference)});
        const auto worst = std::ranges::max_element(differences);
        const auto worstRank = static_cast<int>(worst - differences.begin());
        const double worstDifference = worst->front();
        if (worstDifference > tolerance(parameter, stepsSinceCheck, hardwareDiffers)) {
            throw RankFailure(worstRank, weightsDifferMessage(parameter, worstDifference, step));
        }
        local.copy_(reference);
        if (!driftedRank) {
            driftedRank = worstRank;
        }
    }
    return driftedRank;
}

bool WeightAgreement::equalizeReplicatedWeights(int64_t stepsSinceCheck, int64_t step) const {
    const ModelParallelGroup& modelGroup = replica_.modelGroup();
    bool hasReplicatedWeights = false;
    for (const auto& [index, shardSpec] : heldParameters(modelGroup, parameters_)) {
        const Group& holders = modelGroup.planGroup(shardSpec->group);
        const Parameter& parameter = parameters_[index];
        const bool isSharded = shardSpec->dim >= 0;
        if (isSharded || holders.size() == 1 || parameter.valueCount() == 0) {
            continue;
        }
        // This all-reduce is a broadcast from the first holder, since the others add zeros.
        const Tensor local = parameter.tensor.detach();
        const Tensor reference = holders.allReduce(holders.rank() == 0 ? local : at::zeros_like(local));
        // Only a workload's own code can change a copy by more than rounding.
        const double difference = replica_.workload().runsUserCode() ? relativeDifference(local, reference) : 0;
        if (difference > tolerance(parameter, stepsSinceCheck, /*hardwareDiffers=*/true)) {
            throw Failure(weightsDifferMessage(parameter, difference, step));
        }
        local.copy_(reference);
        hasReplicatedWeights = true;
    }
    return hasReplicatedWeights;
}

bool WeightAgreement::averageDifferingWeights(const std::vector<double>& shares) const {
    const std::vector<size_t> indices = findDifferingParameters();
    for (const size_t index : indices) {
        const Tensor local = parameters_[index].tensor.detach();
        const auto broadcastFromRank = [&](size_t groupRank) {
            return controlGroup_.broadcast(static_cast<int>(groupRank), local);
        };
        local.copy_(weightedMean(shares.size(), broadcastFromRank, shares));
    }
    return !indices.empty();
}

void WeightAgreement::catchUpWith(int donor, bool isReceiver) const {
    Workload& workload = replica_.workload();
    if (!workload.runsUserCode()) {
        return;
    }
    for (const size_t index : findDifferingParameters()) {
        const Tensor local = parameters_[index].tensor.detach();
        const Tensor donorValues = controlGroup_.broadcast(donor, local);
        if (isReceiver) {
            local.copy_(donorValues);
        }
    }
    const std::string donorChanges = broadcastBytes(donor, workload.serializeStateChanges(), controlGroup_);
    if (isReceiver) {
        workload.applyStateChanges(donorChanges);
    }
}

void WeightAgreement::catchUpIdleRanks(const std::vector<int64_t>& batchSizes) const {
    if (std::ranges::min(batchSizes) > 0 || !replica_.workload().runsUserCode()) {
        return;
    }
    const auto donor = static_cast<int>(std::ranges::max_element(batchSizes) - batchSizes.begin());
    const bool isIdle = batchSizes[static_cast<size_t>(controlGroup_.rank())] == 0;
    catchUpWith(donor, isIdle);
    const NamedTensors buffers = replica_.workload().buffers();
    const std::vector<NamedTensors> buffersByRank = allGatherTensors(buffers, controlGroup_);
    if (isIdle) {
        copyTensors(buffers, buffersByRank[static_cast<size_t>(donor)]);
    }
}

} // namespace paceline
