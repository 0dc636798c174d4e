#pragma once

// Decides when a timed checkpoint is due, and which checkpoint is the best. The ranks and the supervisor both use these
// rules, so that they agree.

#include "core/base/fields.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace paceline {

/// Returns the seconds from the end of one save to the start of the next, if the last save took `saveSeconds`.
///
/// Without `minutes`, that is ten minutes, or longer if saving would then take over 2% of the time. If `minutes` is 0,
/// timed checkpoints are off, and the result is infinite.
double secondsBetweenSaves(std::optional<double> minutes, double saveSeconds);

/// The value of a validation metric, and the step at which it was measured.
struct Score {
    int64_t step = 0;
    double value = 0;

    static void fields(auto& self, auto& field) {
        field("step", self.step);
        field("value", self.value);
    }
};

/// The validation metric that picks the best checkpoint, from `training.best_metric` and `training.best_mode`.
struct BestMetric {
    std::string name; ///< Empty if no best checkpoint is kept. It may lack the prefix val_.
    bool higherIsBetter = false;

    /// Returns the metric to use for a validation that reported `metrics`. That is this metric, unless it is val_loss
    /// and was not reported. Then it is the first reported metric whose name says whether higher is better.
    [[nodiscard]] BestMetric resolvedAgainst(const std::map<std::string, double>& metrics) const;
    /// Returns this metric's value in one validation, or nothing if the value is missing or not finite.
    [[nodiscard]] std::optional<double> valueIn(const std::map<std::string, double>& metrics) const;
    /// A value that only equals the best one does not improve on it.
    [[nodiscard]] bool improves(double value, const std::optional<Score>& best) const;

    static void fields(auto& self, auto& field) {
        field("name", self.name);
        field("higher_is_better", self.higherIsBetter);
    }
};

/// Guesses from the words in a metric's name whether higher values are better. Returns nothing if they are ambiguous.
std::optional<bool> isHigherBetter(const std::string& name);

} // namespace paceline
