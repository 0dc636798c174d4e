#pragma once

#include "core/runs/state/run_reader.h"

#include <array>

namespace paceline {

/// The ways of saying how far a run has come.
enum class Axis : uint8_t { Step, Time, Samples };

/// How steps, time and samples went together in each attempt, and when ranks were lost on the way.
class ProgressAxes {
public:
    struct Departure {
        int attempt = 0;
        int rank = 0;
        double seconds = 0;
    };

    void apply(const RunUpdate::Part& part);

    /// Between the ranks' reports it interpolates. Beyond the attempt's ends, it stays at them.
    [[nodiscard]] double convert(int attempt, double value, Axis from, Axis to) const;
    /// The furthest that any attempt got.
    [[nodiscard]] double end(Axis axis) const;
    /// The last attempt that had begun training by then; 0 if none had.
    [[nodiscard]] int attemptAt(double value, Axis axis) const;
    [[nodiscard]] const std::vector<Departure>& departures() const { return departures_; }

private:
    using Knot = std::array<double, 3>; ///< By Axis.

    int attempt_ = 0; ///< That the supervisor's journal has come to.
    std::map<int, std::vector<Knot>> knots_;
    std::vector<Departure> departures_;
};

} // namespace paceline
