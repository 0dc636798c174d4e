#include "core/engine/averaging/weight_agreement.h"

#include "core/engine/collectives/gather.h"
#include "core/engine/pipeline/shards.h"

#include <iomanip>
#include <sstream>

namespace paceline {
namespace {

/// The largest difference of two tensors' values, over the largest value. A weight near zero counts as a small one, as
/// it has the rounding errors of the updates that brought it there.
double relativeDifference(const Tensor& own, const Tensor& other) {
    constexpr double smallWeight = 0.01;
    const Tensor reference = other.to(own.device(), own.scalar_type() == at::kDouble ? at::kDouble : at::kFloat);
    const double scale = std::max(smallWeight, reference.abs().max().item<double>());
    return (own - reference).abs_().max().item<double>() / scale;
}

double epsilonOf(at::ScalarType type) {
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

Message weightsDiffer(const Parameter& parameter, double difference, int64_t step) {
    return message("weights_differ",
                   "At step %1, %2 differs between ranks by %3 of its size, which is far more than rounding. Most "
                   "likely the workload changes it by itself, as with a second optimiser in loss(), or a rule that "
                   "depends on a rank's own batch or count of calls. Train it through loss() and optimizer(), make it "
                   "a buffer, or go by paceline.current_step().")
        .arg(step)
        .arg(parameter.name)
        .arg((std::ostringstream() << std::setprecision(2) << difference).str());
}

} // namespace

std::vector<size_t> WeightAgreement::differing() const {
    if (control_.size() == 1) {
        return {};
    }
    std::vector<Tensor> checksums;
    for (const Parameter& parameter : parameters_) {
        parameter.checkForm();
        checksums.push_back(sumOfBits(parameter.tensor.detach()));
    }
    const Tensor ranks = at::stack(control_.gather(at::stack(checksums).cpu()));
    return positivePlaces(valuesOf(ranks.ne(ranks[0]).any(0)));
}

/// On unlike hardware each step may round each weight otherwise, and all in one direction. An optimiser of the
/// workload's own may also multiply matrices in 16 bits, as Muon does.
double WeightAgreement::tolerance(const Parameter& parameter, int64_t steps, bool hardwareDiffers) const {
    constexpr double fewRoundings = 16;
    constexpr double forOwnOptimizer = 0.01;
    constexpr double largest = 0.05;
    const double roundings = fewRoundings + (hardwareDiffers ? 2 * static_cast<double>(steps) : 0);
    const double least = hardwareDiffers && replica_.workload().hasOptimizer() ? forOwnOptimizer : 0;
    return std::clamp(roundings * epsilonOf(parameter.tensor.scalar_type()), least, largest);
}

std::optional<int> WeightAgreement::removeRounding(int64_t steps, int64_t step) const {
    const std::vector<size_t> indices = differing();
    if (indices.empty()) {
        return std::nullopt;
    }
    const bool hardwareDiffers = firstToDiffer(spec_.hardware, control_).has_value();
    std::optional<int> firstOther;
    for (const size_t index : indices) {
        const Parameter& parameter = parameters_[index];
        const Tensor own = parameter.tensor.detach();
        const Tensor first = control_.broadcastFrom(0, own);
        const Gathered differences = control_.gather(std::vector{relativeDifference(own, first)});
        const auto worst = std::ranges::max_element(differences);
        const auto groupRank = static_cast<int>(worst - differences.begin());
        if (worst->front() > tolerance(parameter, steps, hardwareDiffers)) {
            throw RankFailure(groupRank, weightsDiffer(parameter, worst->front(), step));
        }
        own.copy_(first);
        firstOther = firstOther.value_or(groupRank);
    }
    return firstOther;
}

bool WeightAgreement::levelCopies(int64_t steps, int64_t step) const {
    const ModelParallelGroup& modelGroup = replica_.modelGroup();
    bool hasCopies = false;
    for (const auto& [index, shardSpec] : heldParameters(modelGroup, parameters_)) {
        const Group& holders = modelGroup.group(shardSpec->group);
        const Parameter& parameter = parameters_[index];
        if (shardSpec->dim >= 0 || holders.size() == 1 || parameter.valueCount() == 0) {
            continue;
        }
        const Tensor own = parameter.tensor.detach();
        const Tensor first = holders.summed(holders.rank() == 0 ? own : at::zeros_like(own));
        // Only a workload's own code can do more to a copy than round it.
        const double difference = replica_.workload().isDynamic() ? relativeDifference(own, first) : 0;
        if (difference > tolerance(parameter, steps, true)) {
            throw Failure(weightsDiffer(parameter, difference, step));
        }
        own.copy_(first);
        hasCopies = true;
    }
    return hasCopies;
}

bool WeightAgreement::average(const std::vector<double>& shares) const {
    const std::vector<size_t> indices = differing();
    for (const size_t index : indices) {
        const Tensor own = parameters_[index].tensor.detach();
        const auto ofRank = [&](size_t groupRank) { return control_.broadcastFrom(static_cast<int>(groupRank), own); };
        own.copy_(weightedMean(shares.size(), ofRank, shares));
    }
    return !indices.empty();
}

void WeightAgreement::catchUp(int donor, bool follows) const {
    Workload& workload = replica_.workload();
    if (!workload.isDynamic()) {
        return;
    }
    for (const size_t index : differing()) {
        const Tensor own = parameters_[index].tensor.detach();
        if (const Tensor theirs = control_.broadcastFrom(donor, own); follows) {
            own.copy_(theirs);
        }
    }
    if (const std::string changes = bytesFrom(donor, workload.packChanges(), control_); follows) {
        workload.repeatChanges(changes);
    }
}

void WeightAgreement::catchUpIdleRanks(const std::vector<int64_t>& parts) const {
    if (std::ranges::min(parts) > 0 || !replica_.workload().isDynamic()) {
        return;
    }
    const auto donor = static_cast<int>(std::ranges::max_element(parts) - parts.begin());
    const bool isIdle = parts[static_cast<size_t>(control_.rank())] == 0;
    catchUp(donor, isIdle);
    const NamedTensors buffers = replica_.workload().buffers();
    if (const std::vector<NamedTensors> ranks = gatherTensors(buffers, control_); isIdle) {
        copyTensors(buffers, ranks[static_cast<size_t>(donor)]);
    }
}

} // namespace paceline
