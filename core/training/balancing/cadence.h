#pragma once

// The controller of the cadence and async policies. Every rank runs it on the same figures, and so plans the same
// windows without asking anyone.

#include "core/training/balancing/balance.h"

#include <optional>
#include <string_view>

namespace paceline {

struct CadenceSettings {
    std::optional<int64_t> anchor = {}; ///< Both the start and the floor. Empty for auto.
    int64_t maxAnchor = 200;
    double overheadTarget = 0.05;
    double divergenceThreshold = 0.05;
    std::optional<int64_t> maxBatchDiff = {};
    Rebalancing rebalancing = Rebalancing::Always;
};

/// What the guard made of the last divergence. The numbers are stored.
enum class Verdict : uint8_t {
    Clear,
    Held,   ///< Above the threshold: the anchor doesn't grow.
    Halved, ///< Above twice the threshold.
    Pinned, ///< As high as that, but the settings fix the anchor.
};
constexpr auto spellings(Verdict /*tag*/) {
    return std::array{"clear", "held", "halved", "pinned"};
}

/// As in the journal.
std::string_view verdictName(Verdict verdict);

struct CadenceState {
    int64_t anchor = 1;
    Verdict verdict = Verdict::Clear;
    bool floorSuspended = false;
    Balance balance; ///< A unit of work is a sample.

    bool operator==(const CadenceState&) const = default;
};

/// What the replicas train between two averages. Replica 0 takes the first of its samples, and so on.
struct Round {
    std::vector<int64_t> batches;
    std::vector<int64_t> samples;
    int64_t anchor = 1;
    double fullness = 1; ///< Under 1 if it was shrunk to fit.

    [[nodiscard]] int64_t totalSamples() const;
};

/// What a window and its round measured.
struct RoundOutcome {
    std::vector<double> computeSeconds;
    double transferSeconds = 0; ///< Without waiting for late replicas.
    double divergence = 0;
    bool endedEpoch = false;
    std::vector<double> earlySeconds = {}; ///< How long before the last one each replica joined the round.

    [[nodiscard]] double overhead() const;
};

CadenceState firstCadence(const CadenceSettings& settings, const std::vector<double>& shares);

/// Goes on from a saved state, as far as the settings and replicas of `first` allow.
CadenceState resumedCadence(const CadenceSettings& settings, CadenceState first, const CadenceState& saved);

/// The state after `window`, which may have been planned from an earlier state.
CadenceState nextCadence(const CadenceSettings& settings, CadenceState state, const Round& window,
                         const RoundOutcome& outcome);

/// The samples in each replica's batch: equal parts of the global batch, and at least its smallestBatch().
std::vector<int64_t> localBatches(int64_t globalBatch, size_t replicas);

/// The most samples for the next window. It is short while nothing is known of the replicas' speeds, since the fast
/// ones then wait for most of it.
int64_t windowLimit(const CadenceSettings& settings, const CadenceState& state, int64_t globalBatch);

/// Where replicas don't wait for a round, they drift apart in time. Returns how long before the last one each will be
/// free again, when it has trained `meanwhile` and the round of `outcome` is over.
std::vector<double> leadsAfter(const Balance& balance, const RoundOutcome& outcome, const Round& meanwhile);

/// The next window, of at least one and at most `samplesLeft` samples. Where shares follow speed, a replica that starts
/// it `leadSeconds` early gets batches to fill that time, up to as many again.
Round planRound(const CadenceSettings& settings, const CadenceState& state, int64_t globalBatch, int64_t samplesLeft,
                const std::vector<double>& leadSeconds = {});

} // namespace paceline
