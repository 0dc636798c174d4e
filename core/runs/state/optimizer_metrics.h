#pragma once

// The names of the metrics of a script that has several optimisers. The first optimiser has the metrics loss and lr.
// The second has loss/optimizer_2 and lr/optimizer_2, and so on.

#include <charconv>
#include <string>
#include <string_view>

namespace paceline {

/// The name of an optimiser's metric. `metric` is loss or lr, and optimisers count from 1.
inline std::string optimizerMetric(const std::string& metric, int optimizer) {
    return optimizer > 1 ? metric + "/optimizer_" + std::to_string(optimizer) : metric;
}

/// The number of the optimiser whose training loss `metric` is. It is 0 for any other metric.
inline int optimizerOfLoss(std::string_view metric) {
    constexpr std::string_view prefix = "loss/optimizer_";
    if (!metric.starts_with(prefix)) {
        return metric == "loss" ? 1 : 0;
    }
    int number = 0;
    std::from_chars(metric.data() + prefix.size(), metric.data() + metric.size(), number);
    // The user's code may log a metric with a similar name, such as loss/optimizer_2_mean.
    return number > 1 && optimizerMetric("loss", number) == metric ? number : 0;
}

} // namespace paceline
