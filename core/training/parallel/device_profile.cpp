#include "core/training/parallel/device_profile.h"

namespace paceline {
namespace {

enum OfProfile : uint8_t { Memory, Update, Latency, PerByte, Copies, SumLatency, SumPerByte, ProfileFields };

} // namespace

std::vector<double> DeviceProfile::figures() const {
    std::vector<double> all = {
        memoryBytes,       updateSecondsPerByte,    toNext.seconds, toNext.secondsPerByte, copiesToNext ? 1.0 : 0.0,
        averaging.seconds, averaging.secondsPerByte};
    all.insert(all.end(), forwardSeconds.begin(), forwardSeconds.end());
    all.insert(all.end(), backwardSeconds.begin(), backwardSeconds.end());
    return all;
}

DeviceProfile DeviceProfile::fromFigures(const std::vector<double>& figures) {
    const auto middle = figures.begin() + ProfileFields + (std::ssize(figures) - ProfileFields) / 2;
    return {{figures.begin() + ProfileFields, middle},
            {middle, figures.end()},
            figures[Update],
            figures[Memory],
            {figures[Latency], figures[PerByte]},
            figures[Copies] > 0,
            {figures[SumLatency], figures[SumPerByte]}};
}

void DeviceProfile::takeWorse(const DeviceProfile& other) {
    std::vector<double> worse = figures();
    std::ranges::transform(worse, other.figures(), worse.begin(), [](double a, double b) { return std::max(a, b); });
    if (memoryBytes > 0 && other.memoryBytes > 0) {
        worse[Memory] = std::min(memoryBytes, other.memoryBytes);
    }
    *this = fromFigures(worse);
}

DeviceProfile assumedProfile(const ModelOutline& model, int64_t samples, double slowness) {
    DeviceProfile profile;
    for (const PlanNode& node : model.nodes) {
        profile.forwardSeconds.push_back(slowness * std::max(1.0, node.flops) * static_cast<double>(samples) * 1e-12);
        profile.backwardSeconds.push_back(node.hasGradient ? 2 * profile.forwardSeconds.back() : 0);
    }
    return profile;
}

LinkProfile linkBetween(const ReplicaProfile& modelGroup, int one, int other) {
    LinkProfile slowest;
    for (int member = std::min(one, other); member < std::max(one, other); ++member) {
        const LinkProfile& link = modelGroup[static_cast<size_t>(member)].toNext;
        slowest = {std::max(slowest.seconds, link.seconds), std::max(slowest.secondsPerByte, link.secondsPerByte)};
    }
    return slowest;
}

} // namespace paceline
