#pragma once

// What the planner knows of the devices: how fast each runs each layer, its memory, and the speed of its network links.

#include "core/training/parallel/model_outline.h"

namespace paceline {

/// The cost of communication in the alpha-beta model: a fixed latency, plus a time for each byte.
struct LinkProfile {
    double seconds = 0; ///< The one-way latency of an empty message.
    double secondsPerByte = 0;

    [[nodiscard]] double secondsFor(double bytes) const { return seconds + bytes * secondsPerByte; }
};

/// The measured speed and memory of one member, which is one rank of a replica's model-parallel group.
struct DeviceProfile {
    std::vector<double> forwardSeconds = {};  ///< By node: the time of the unsplit layer for one micro-batch.
    std::vector<double> backwardSeconds = {}; ///< By node, like `forwardSeconds`.
    double updateSecondsPerByte = 0;          ///< The optimiser's time for each byte of trained weights.
    double memoryBytes = 0;                   ///< 0 if unknown.
    LinkProfile toNext = {};                  ///< The link to the next member of the same replica.
    /// True if the next member is on the same host, so that a transfer to it takes CPU time from both.
    bool copiesToNext = false;
    LinkProfile averaging = {}; ///< The cost of an all-reduce with the same member of the other replicas.

    /// Flattens the profile into numbers, which the ranks all-gather and journal. Their order is a stored format.
    [[nodiscard]] std::vector<double> toValues() const;
    static DeviceProfile fromValues(const std::vector<double>& values);
    /// Keeps the longer of each two times, and the smaller memory. All replicas follow one plan, so a member is planned
    /// for as the worst of its counterparts in all replicas.
    void mergeWorstCase(const DeviceProfile& other);
};

/// The profile of each member of a replica.
using ReplicaProfile = std::vector<DeviceProfile>;

/// Estimates a profile where none has been measured. Its times are proportional to the layers' FLOPs for `samples`, but
/// on no real scale, and its transfers are free.
DeviceProfile assumedProfile(const ModelOutline& model, int64_t samples, double slowness = 1);

/// Estimates the link between two members. Only neighbours are measured, so this is the worst link on the way.
LinkProfile linkBetween(const ReplicaProfile& profiles, int fromMember, int toMember);

} // namespace paceline
