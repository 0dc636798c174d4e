#pragma once

// Puts a straggler that straggler.cpp has found into words, and chooses the remedy for it.

#include "core/diagnosis/diagnosis.h"
#include "core/diagnosis/rank_timing.h"

namespace paceline {

/// Why a rank is slower than the others.
enum class StragglerCause : uint8_t {
    LargerShare,  ///< It is about as fast as the others, but is given more work.
    DataLoading,  ///< Its batches aren't ready in time.
    BusyHost,     ///< Other processes keep it off the CPU.
    Slowed,       ///< It has slowed down for another reason, such as a GPU that is hot or shared.
    UnevenStages, ///< Its part of a model-parallel replica takes longest.
    SlowerDevice, ///< Nothing else explains it.
};
constexpr auto spellings(StragglerCause /*tag*/) {
    return std::array{"larger_share", "data_loading", "busy_host", "slowed", "uneven_stages", "slower_device"};
}

/// A rank that slows the run down, with the values that the user is shown.
struct Straggler {
    const RankTiming* timing = nullptr;
    StragglerCause cause = {};
    bool hasSlowedDown = false; ///< The rank was much faster earlier in the attempt.
    bool isWaitedFor = false;   ///< It is false if rebalancing has moved so much work away that nobody waits for long.
    /// How many times as long as the others the rank takes for a sample. After a slowdown, it is compared with itself.
    double slowness = 1;
    double peersWaiting = 0; ///< The fraction of their time in which the other ranks wait.
    Figure shareBefore = {}; ///< The rank's share of the work before it slowed down.
    Figure latestShare = {};
};

/// Whether the run keeps adjusting each rank's share of the work to its speed.
bool sharesFollowSpeeds(const RunData& data);

/// Describes the straggler. If it has slowed down, `lastFastStep` is the step after which it did.
Message stragglerFinding(const Straggler& straggler, const RunData& data, qint64 lastFastStep);

void proposeStragglerRemedy(Diagnosis& diagnosis, const Straggler& straggler, const RunData& data,
                            const MeasuredInterval& interval);

} // namespace paceline
