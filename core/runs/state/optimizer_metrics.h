#pragma once

// A script's first optimiser has the metrics loss and lr. Its second has loss/optimizer_2 and lr/optimizer_2.

#include <charconv>
#include <string>
#include <string_view>

namespace paceline {

/// `metric` is loss or lr. Optimisers count from 1.
inline std::string optimizerMetric(const std::string& metric, int optimizer) {
    return optimizer > 1 ? metric + "/optimizer_" + std::to_string(optimizer) : metric;
}

/// The optimiser whose training loss a metric is; 0 for any other metric.
inline int optimizerOfLoss(std::string_view metric) {
    constexpr std::string_view prefix = "loss/optimizer_";
    if (!metric.starts_with(prefix)) {
        return metric == "loss" ? 1 : 0;
    }
    int number = 0;
    std::from_chars(metric.data() + prefix.size(), metric.data() + metric.size(), number);
    return number > 1 && optimizerMetric("loss", number) == metric ? number : 0;
}

} // namespace paceline
