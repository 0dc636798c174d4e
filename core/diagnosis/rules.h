#pragma once

// The six rules that diagnose() applies. Each has a file of its own, which opens with what the rule looks for.
//
// The rules run every second on runs of any length. So they sample a series or search it, and never read all of it.

#include "core/diagnosis/diagnosis.h"
#include "core/diagnosis/rank_timing.h"

namespace paceline {

// These rules explain why a run is broken. `incidents` are those of all attempts.
std::optional<Diagnosis> findHang(const RunData& data, const std::vector<Incident>& incidents);
std::optional<Diagnosis> findBlowUp(const RunData& data, const std::vector<Incident>& incidents);
std::optional<Diagnosis> findDrift(const RunData& data, const std::vector<Incident>& incidents);

// These rules explain why a run was slow during an interval of its last attempt.
std::optional<Diagnosis> findStraggler(const RunData& data, const MeasuredInterval& interval);
std::optional<Diagnosis> findDataBottleneck(const RunData& data, const MeasuredInterval& interval);
std::optional<Diagnosis> findLinkBottleneck(const RunData& data, const MeasuredInterval& interval);

} // namespace paceline
