#include "core/runs/series/progress_axes.h"

#include <algorithm>
#include <cmath>

namespace paceline {

void ProgressAxes::apply(const JournalUpdate& journal) {
    for (const SupervisorEvent& event : journal.supervisorEvents) {
        if (const auto* attempt = event.as<AttemptEvent>()) {
            attempt_ = attempt->number;
        } else if (const auto* lost = event.as<RankLostEvent>()) {
            rankLosses_.push_back({.attempt = attempt_, .rank = lost->rank, .seconds = event.seconds});
        }
    }
    for (const RankEvent& event : journal.rankEvents) {
        if (const auto* ready = event.as<ReadyEvent>()) {
            if (ready->corrects) {
                reports_.erase(journal.attempt); // The script has resumed from another step than was assumed.
            }
            if (!reports_.contains(journal.attempt)) {
                addReport(journal.attempt, ready->step, event.seconds, ready->samples);
            }
        } else if (const auto* progress = event.as<ProgressEvent>()) {
            const bool isFromLeader = progress->leads.value_or(journal.index == 0);
            if (isFromLeader) {
                addReport(journal.attempt, progress->step, event.seconds, progress->samples);
            }
        }
    }
}

void ProgressAxes::addReport(int attempt, int64_t step, double seconds, int64_t samples) {
    const Report report = {static_cast<double>(step), seconds, static_cast<double>(samples)};
    // The leading rank may change, and the journal of the former leader may be read after that of the new one.
    std::vector<Report>& reports = reports_[attempt];
    reports.insert(std::ranges::upper_bound(reports, report), report);
}

double ProgressAxes::convert(int attempt, double value, Axis from, Axis to) const {
    if (from == to) {
        return value;
    }
    const auto found = reports_.find(attempt);
    if (found == reports_.end()) {
        return 0;
    }
    const auto fromIndex = static_cast<size_t>(from);
    const auto toIndex = static_cast<size_t>(to);
    const std::vector<Report>& reports = found->second;
    const auto next =
        std::ranges::partition_point(reports, [&](const Report& report) { return report[fromIndex] < value; });
    if (next == reports.begin()) {
        return reports.front()[toIndex];
    }
    if (next == reports.end()) {
        return reports.back()[toIndex];
    }
    const Report& before = *(next - 1);
    const Report& after = *next;
    const double fraction = (value - before[fromIndex]) / (after[fromIndex] - before[fromIndex]);
    return std::lerp(before[toIndex], after[toIndex], fraction);
}

double ProgressAxes::end(Axis axis) const {
    double furthest = 0;
    for (const auto& [attempt, reports] : reports_) {
        furthest = std::max(furthest, reports.back()[static_cast<size_t>(axis)]);
    }
    return furthest;
}

int ProgressAxes::attemptAt(double value, Axis axis) const {
    int last = 0;
    for (const auto& [attempt, reports] : reports_) {
        if (reports.front()[static_cast<size_t>(axis)] <= value) {
            last = attempt;
        }
    }
    return last;
}

} // namespace paceline
