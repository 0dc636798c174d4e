#pragma once

#include "core/training/parallel/model_outline.h"

namespace paceline {

struct LinkProfile {
    double seconds = 0; ///< For an empty message, one way.
    double secondsPerByte = 0;

    [[nodiscard]] double secondsFor(double bytes) const { return seconds + bytes * secondsPerByte; }
};

/// How fast a member of a team is, and what it can hold.
struct DeviceProfile {
    std::vector<double> forwardSeconds; ///< By node, whole, for one micro-batch.
    std::vector<double> backwardSeconds;
    double updateSecondsPerByte = 0; ///< The optimiser's.
    double memoryBytes = 0;          ///< 0 if unknown.
    LinkProfile toNext = {};
    bool copiesToNext = false;  ///< The two share a host, whose processor then does the transfer.
    LinkProfile averaging = {}; ///< A sum over the replicas.

    /// As the ranks exchange and journal it.
    [[nodiscard]] std::vector<double> figures() const;
    static DeviceProfile fromFigures(const std::vector<double>& figures);
    /// The replicas have the same stages, so a member counts as the worst of its kind.
    void takeWorse(const DeviceProfile& other);
};

/// By member.
using ReplicaProfile = std::vector<DeviceProfile>;

/// In place of a measurement: time follows the operations, on no real scale, and transfers are free.
DeviceProfile assumedProfile(const ModelOutline& model, int64_t samples, double slowness = 1);

/// The slowest of the links between the neighbours from `one` to `other`.
LinkProfile linkBetween(const ReplicaProfile& modelGroup, int one, int other);

} // namespace paceline
