#pragma once

// The Local SGD controller, behind the `cadence` and `async` policies. It plans each round: how many batches every
// replica trains on its own before the weights are averaged.
//
// The slowest replica trains `localSteps` batches, and faster replicas train more, so that all finish together. After
// each round, the controller lengthens the rounds if averaging took too large a share of the time, and shortens them if
// it was cheap. A divergence guard overrules it if the replicas' weights drift too far apart.
//
// The functions are pure. Every rank runs them on the same measurements, so all plan the same rounds without messages.

#include "core/training/balancing/balance.h"

#include <optional>

namespace paceline {

/// The controller's settings, from the `ddp` section of the run file.
struct CadenceSettings {
    /// `ddp.anchor`, which is both the initial value and the lower limit of the local steps. It is empty for `auto`.
    std::optional<int64_t> localSteps = {};
    int64_t maxLocalSteps = 200;
    double overheadTarget = 0.05; ///< The time that averaging may take, relative to the time of computing.
    /// The guard's limit for RoundOutcome::divergence.
    double divergenceThreshold = 0.05;
    std::optional<int64_t> maxBatchDiff = {}; ///< How many more batches than `localSteps` a replica may get in a round.
    Rebalancing rebalancing = Rebalancing::Always;
};

/// The divergence guard's verdict on the last round. The values ascend in severity, and nextCadence() compares them.
enum class Verdict : uint8_t {
    Clear,  ///< The divergence is within the threshold.
    Held,   ///< The divergence is above the threshold, so the local steps don't grow.
    Halved, ///< The divergence is above twice the threshold, so the local steps are halved.
    Pinned, ///< The divergence is above twice the threshold, but the settings fix the local steps.
};
constexpr auto spellings(Verdict /*tag*/) {
    return std::array{"clear", "held", "halved", "pinned"};
}

/// All that the controller remembers from one round to the next.
struct CadenceState {
    int64_t localSteps = 1; ///< The slowest replica's batches in a round.
    Verdict verdict = Verdict::Clear;
    /// After the guard has halved the local steps, the settings' lower limit is ignored until a verdict is Clear.
    bool lowerLimitSuspended = false;
    Balance balance = {}; ///< Its unit of work is one sample.

    bool operator==(const CadenceState&) const = default;
};

/// The plan of one Local SGD round. Replica 0 takes the first of the round's samples, replica 1 the next, and so on.
struct Round {
    std::vector<int64_t> batches = {}; ///< By replica.
    std::vector<int64_t> samples = {}; ///< By replica: the samples in all its batches together.
    int64_t localSteps = 1;            ///< The value that the round was planned with.
    double fullness = 1;               ///< Its size relative to a full round. The end of an epoch may shorten it.

    [[nodiscard]] int64_t totalSamples() const;
};

/// What was measured in a round and in the all-reduce that ended it.
struct RoundOutcome {
    std::vector<double> computeSeconds = {}; ///< By replica.
    double transferSeconds = 0;              ///< The time of averaging, without the wait for late replicas.
    double divergence = 0;                   ///< The largest |weights - average| / |average| of any replica.
    bool endedEpoch = false;
    std::vector<double> earlySeconds = {}; ///< By replica: how much earlier than the last it joined the all-reduce.

    /// Returns the time of averaging, relative to the longest time of computing.
    [[nodiscard]] double overhead() const;
};

/// Returns the state of a new run, whose replicas share the work by `shares` until their speeds have been measured.
CadenceState initialCadence(const CadenceSettings& settings, const std::vector<double>& shares);

/// Returns the state of a resumed run. That is `initial`, with as much of `saved` as the current settings and the
/// current number of replicas allow.
CadenceState resumedCadence(const CadenceSettings& settings, CadenceState initial, const CadenceState& saved);

/// Returns the state after `round`. Under `async`, the round may have been planned from an earlier state than `state`.
CadenceState nextCadence(const CadenceSettings& settings, CadenceState state, const Round& round,
                         const RoundOutcome& outcome);

/// Returns each replica's batch size: an equal part of the global batch, but at least smallestBatch().
std::vector<int64_t> localBatchSizes(int64_t globalBatch, size_t replicas);

/// Returns the most samples that the next round may have. The round is kept short while nothing is known of the
/// replicas' speeds, since the fast replicas would spend most of it waiting.
int64_t roundSampleLimit(const CadenceSettings& settings, const CadenceState& state, int64_t globalBatch);

/// Under `async`, replicas don't wait for the all-reduce, so they drift apart in time. This returns each replica's
/// lead: how long before the last replica it will be free, once it has trained `overlappingRound` and the all-reduce of
/// `outcome` is over.
std::vector<double> leadSecondsAfter(const Balance& balance, const RoundOutcome& outcome,
                                     const Round& overlappingRound);

/// Plans the next round, of at least one and at most `samplesLeft` samples. With Rebalancing::Always, a replica that
/// starts the round `leadSeconds` early gets extra batches to fill that time, up to twice its usual number in all.
Round planRound(const CadenceSettings& settings, const CadenceState& state, int64_t globalBatch, int64_t samplesLeft,
                const std::vector<double>& leadSeconds = {});

} // namespace paceline
