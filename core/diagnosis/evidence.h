#pragma once

// What the rules of diagnosis read from a run. Nothing here costs more as the run grows, but for binary searches.

#include "core/diagnosis/diagnosis.h"
#include "core/runs/series/point_statistics.h"

namespace paceline {

/// A rank's usual round in a stretch. Medians, so that one pause doesn't count.
struct RankPace {
    const RankState* state = nullptr;
    double solo = 0; ///< Samples per second of its own work.
    // Parts of its time.
    double working = 0;
    double waiting = 0;
    double loading = 0; ///< Within `working`; 0 without a timeline.
    double sending = 0; ///< Where the model is divided: beside the others.
    double withoutCore = 0;
};

/// A part of the last attempt that is long enough to judge its speed by.
struct PaceStretch {
    double from = 0;
    double to = 0;
    std::vector<RankPace> ranks; ///< Those that trained in it and aren't lost; never empty.
};

/// The latest stretch, and for a run that is over all of it too. None during warm-up.
std::vector<PaceStretch> paceStretches(const RunData& data);

/// Sets the step that was done at a time, and the few steps or windows around it.
void placeAt(Diagnosis& diagnosis, const RunData& data, double seconds);
/// Likewise at the round in which a metric was nearest to its median.
void placeAtUsual(Diagnosis& diagnosis, const RunData& data, Points points);

/// Sets the setting and its value, and gives them to the remedy as %1 and %2, after which it may have more.
void propose(Diagnosis& diagnosis, Message remedy, const QString& setting, const QString& value = {});
/// Likewise ddp.policy, or ddp.mode where that stands for it.
void proposePolicy(Diagnosis& diagnosis, Message remedy, const RunData& data, const QString& policy);
/// Likewise training.lr, at `factor` times the rate of the step after the diagnosis's own.
void proposeLowerRate(Diagnosis& found, const RunData& data, Message remedy, double factor);

// The rules.

std::optional<Diagnosis> findStraggler(const RunData& data, const PaceStretch& stretch);
std::optional<Diagnosis> findDataBound(const RunData& data, const PaceStretch& stretch);
std::optional<Diagnosis> findLinkBound(const RunData& data, const PaceStretch& stretch);
std::optional<Diagnosis> findDrift(const RunData& data, const std::vector<Incident>& incidents);
std::optional<Diagnosis> findBlowUp(const RunData& data, const std::vector<Incident>& incidents);
std::optional<Diagnosis> findHang(const RunData& data, const std::vector<Incident>& incidents);
/// The remedy for a rank whose data comes too slowly.
void proposeFasterLoading(Diagnosis& diagnosis, const RunData& data, const RankPace& rank);

} // namespace paceline
