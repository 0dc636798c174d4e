#include "core/training/parallel/device_profile.h"

namespace paceline {
namespace {

/// The layout of DeviceProfile::figures(). The nodes' forward times follow, and then their backward times.
enum ProfileFigure : uint8_t {
    ProfileMemory,
    ProfileUpdate,
    ProfileLinkLatency,
    ProfileLinkPerByte,
    ProfileCopiesToNext,
    ProfileAveragingLatency,
    ProfileAveragingPerByte,
    ProfileFigureCount
};

} // namespace

std::vector<double> DeviceProfile::figures() const {
    std::vector<double> figures(ProfileFigureCount);
    figures[ProfileMemory] = memoryBytes;
    figures[ProfileUpdate] = updateSecondsPerByte;
    figures[ProfileLinkLatency] = toNext.seconds;
    figures[ProfileLinkPerByte] = toNext.secondsPerByte;
    figures[ProfileCopiesToNext] = copiesToNext ? 1 : 0;
    figures[ProfileAveragingLatency] = averaging.seconds;
    figures[ProfileAveragingPerByte] = averaging.secondsPerByte;
    figures.insert(figures.end(), forwardSeconds.begin(), forwardSeconds.end());
    figures.insert(figures.end(), backwardSeconds.begin(), backwardSeconds.end());
    return figures;
}

DeviceProfile DeviceProfile::fromFigures(const std::vector<double>& figures) {
    const auto forwardBegin = figures.begin() + ProfileFigureCount;
    const auto backwardBegin = forwardBegin + (figures.end() - forwardBegin) / 2;
    return {
        .forwardSeconds = std::vector<double>(forwardBegin, backwardBegin),
        .backwardSeconds = std::vector<double>(backwardBegin, figures.end()),
        .updateSecondsPerByte = figures[ProfileUpdate],
        .memoryBytes = figures[ProfileMemory],
        .toNext = {.seconds = figures[ProfileLinkLatency], .secondsPerByte = figures[ProfileLinkPerByte]},
        .copiesToNext = figures[ProfileCopiesToNext] > 0,
        .averaging = {.seconds = figures[ProfileAveragingLatency], .secondsPerByte = figures[ProfileAveragingPerByte]}};
}

void DeviceProfile::mergeWorstCase(const DeviceProfile& other) {
    std::vector<double> worst = figures();
    std::ranges::transform(worst, other.figures(), worst.begin(), [](double a, double b) { return std::max(a, b); });
    if (memoryBytes > 0 && other.memoryBytes > 0) {
        worst[ProfileMemory] = std::min(memoryBytes, other.memoryBytes);
    }
    *this = fromFigures(worst);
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
