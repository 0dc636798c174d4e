#pragma once

// When a checkpoint is due by the clock, and which checkpoint is the best. The ranks and the supervisor share these.

#include "core/base/fields.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace paceline {

/// The seconds from the end of one save to the start of the next, if the last save took `saveSeconds`.
///
/// Without `minutes` that is ten minutes, or longer where saving would take over 2% of the time. With 0 it is infinite.
double secondsBetweenSaves(std::optional<double> minutes, double saveSeconds);

/// A validation figure, and the step at which it was measured.
struct Score {
    int64_t step = 0;
    double value = 0;

    static void fields(auto& self, auto& field) {
        field("step", self.step);
        field("value", self.value);
    }
};

/// training.best_metric and training.best_mode.
struct BestMetric {
    std::string name; ///< Empty if no best checkpoint is kept. It may lack the prefix val_.
    bool higherIsBetter = false;

    /// Itself, unless it is val_loss and a validation lacks that: then the first metric whose name gives a direction.
    [[nodiscard]] BestMetric among(const std::map<std::string, double>& metrics) const;
    /// Its value among the metrics of one validation. Empty if it is missing, or not finite.
    [[nodiscard]] std::optional<double> valueIn(const std::map<std::string, double>& metrics) const;
    /// Of two equal values the earlier stays the best.
    [[nodiscard]] bool improves(double value, const std::optional<Score>& best) const;

    static void fields(auto& self, auto& field) {
        field("name", self.name);
        field("higher_is_better", self.higherIsBetter);
    }
};

/// Whether higher values of a metric are better, going by the words in its name. Empty if they don't tell.
std::optional<bool> isHigherBetter(const std::string& name);

} // namespace paceline
