#pragma once

// Converts a position in a run between the charts' horizontal axes: steps, time and samples.

#include "core/runs/state/run_reader.h"

#include <array>

namespace paceline {

/// The measures of how far a run has come. A chart can have any of them as its horizontal axis.
enum class Axis : uint8_t { Step, Time, Samples };

/// Converts between steps, time and samples, by interpolating between the ranks' reports of progress. Each attempt has
/// its own conversion, because a later attempt may train the same steps again.
///
/// It also records when ranks were lost in any attempt, so that charts can mark those places.
class ProgressAxes {
public:
    /// The moment at which the supervisor declared a rank lost.
    struct RankLossMark {
        int attempt = 0;
        int rank = 0;
        double seconds = 0;
    };

    void apply(const JournalUpdate& journal);

    /// The result is clamped to the attempt's first and last report. It is 0 if the attempt has no report.
    [[nodiscard]] double convert(int attempt, double value, Axis from, Axis to) const;
    /// The furthest that any attempt got along `axis`.
    [[nodiscard]] double end(Axis axis) const;
    /// The last attempt that had begun training at `value`, or 0 if none had.
    [[nodiscard]] int attemptAt(double value, Axis axis) const;
    [[nodiscard]] const std::vector<RankLossMark>& rankLosses() const { return rankLosses_; }

private:
    /// The step, time and samples of one report. An Axis is an index into it.
    using Report = std::array<double, 3>;

    void addReport(int attempt, int64_t step, double seconds, int64_t samples);

    int attempt_ = 0;                            ///< The last attempt that the supervisor's journal has announced.
    std::map<int, std::vector<Report>> reports_; ///< By attempt. Each list is sorted, and none is empty.
    std::vector<RankLossMark> rankLosses_;
};

} // namespace paceline
