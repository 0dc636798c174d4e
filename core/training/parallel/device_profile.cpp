#include "core/training/parallel/device_profile.h"

namespace paceline {
namespace {

/// The layout of DeviceProfile::toValues(). The nodes' forward times follow, and then their backward times.
enum ProfileColumn : uint8_t {
    ProfileMemory,
    ProfileUpdate,
    ProfileLinkLatency,
    ProfileLinkPerByte,
    ProfileCopiesToNext,
    ProfileAveragingLatency,
    ProfileAveragingPerByte,
    ProfileColumnCount
};

} // namespace

std::vector<double> DeviceProfile::toValues() const {
    std::vector<double> values(ProfileColumnCount);
    values[ProfileMemory] = memoryBytes;
    values[ProfileUpdate] = updateSecondsPerByte;
    values[ProfileLinkLatency] = toNext.seconds;
    values[ProfileLinkPerByte] = toNext.secondsPerByte;
    values[ProfileCopiesToNext] = copiesToNext ? 1 : 0;
    values[ProfileAveragingLatency] = averaging.seconds;
    values[ProfileAveragingPerByte] = averaging.secondsPerByte;
    values.insert(values.end(), forwardSeconds.begin(), forwardSeconds.end());
    values.insert(values.end(), backwardSeconds.begin(), backwardSeconds.end());
    return values;
}

DeviceProfile DeviceProfile::fromValues(const std::vector<double>& values) {
    const auto forwardBegin = values.begin() + ProfileColumnCount;
    const auto backwardBegin = forwardBegin + (values.end() - forwardBegin) / 2;
    return {
        .forwardSeconds = std::vector<double>(forwardBegin, backwardBegin),
        .backwardSeconds = std::vector<double>(backwardBegin, values.end()),
        .updateSecondsPerByte = values[ProfileUpdate],
        .memoryBytes = values[ProfileMemory],
        .toNext = {.seconds = values[ProfileLinkLatency], .secondsPerByte = values[ProfileLinkPerByte]},
        .copiesToNext = values[ProfileCopiesToNext] > 0,
        .averaging = {.seconds = values[ProfileAveragingLatency], .secondsPerByte = values[ProfileAveragingPerByte]}};
}

void DeviceProfile::mergeWorstCase(const DeviceProfile& other) {
    std::vector<double> worst = toValues();
    std::ranges::transform(worst, other.toValues(), worst.begin(), [](double a, double b) { return std::max(a, b); });
    if (memoryBytes > 0 && other.memoryBytes > 0) {
        worst[ProfileMemory] = std::min(memoryBytes, other.memoryBytes);
    }
    *this = fromValues(worst);
}

DeviceProfile assumedProfile(const ModelOutline& model, int64_t samples, double slowness) {
    constexpr double secondsPerFlop = 1e-12;
    DeviceProfile profile;
    for (const PlanNode& node : model.nodes) {
        const double forward = slowness * std::max(1.0, node.flops) * static_cast<double>(samples) * secondsPerFlop;
        profile.forwardSeconds.push_back(forward);
        // As a rule of thumb, a backward pass costs twice the forward pass.
        profile.backwardSeconds.push_back(node.hasGradient ? 2 * forward : 0);
    }
    return profile;
}

LinkProfile linkBetween(const ReplicaProfile& profiles, int fromMember, int toMember) {
    LinkProfile slowest;
    for (int member = std::min(fromMember, toMember); member < std::max(fromMember, toMember); ++member) {
        const LinkProfile& link = profiles[static_cast<size_t>(member)].toNext;
        slowest.seconds = std::max(slowest.seconds, link.seconds);
        slowest.secondsPerByte = std::max(slowest.secondsPerByte, link.secondsPerByte);
    }
    return slowest;
}

} // namespace paceline
