#include "core/recording/readings.h"

#include <algorithm>
#include <map>

namespace paceline {
namespace {

/// For each name: its length, its bytes, the count of its readings, and then step, value and weight of each.
std::vector<double> packed(const std::vector<Reading>& readings) {
    std::map<std::string, std::vector<double>> byName;
    for (const Reading& reading : readings) {
        if (reading.weight > 0) {
            std::vector<double>& values = byName[reading.name];
            values.insert(values.end(), {static_cast<double>(reading.step), reading.value, reading.weight});
        }
    }
    std::vector<double> all;
    for (const auto& [name, values] : byName) {
        all.push_back(static_cast<double>(name.size()));
        std::ranges::transform(name, std::back_inserter(all), [](char byte) { return static_cast<uint8_t>(byte); });
        all.push_back(static_cast<double>(values.size()) / 3);
        all.insert(all.end(), values.begin(), values.end());
    }
    return all;
}

std::vector<Reading> meansOf(const Gathered& ranks) {
    std::map<std::string, std::map<int64_t, std::pair<double, double>>> sums;
    for (const std::vector<double>& rank : ranks) {
        for (auto next = rank.begin(); next != rank.end() && *next > 0;) {
            std::string name(static_cast<size_t>(*next++), ' ');
            std::ranges::generate(name, [&] { return static_cast<char>(static_cast<uint8_t>(*next++)); });
            auto& steps = sums[name];
            for (auto left = static_cast<int64_t>(*next++); left > 0; --left, next += 3) {
                auto& [sum, weight] = steps[static_cast<int64_t>(next[0])];
                sum += next[1] * next[2];
                weight += next[2];
            }
        }
    }
    std::vector<Reading> means;
    for (const auto& [name, steps] : sums) {
        for (const auto& [step, total] : steps) {
            means.push_back({name, step, total.first / total.second, total.second});
        }
    }
    return means;
}

} // namespace

Exchanged exchangeFigures(const Gather& gather, std::vector<double> figures, const std::vector<Reading>& readings) {
    std::vector<double> own = packed(readings);
    figures.push_back(static_cast<double>(own.size()));
    Exchanged exchanged{gather(figures), {}};
    for (std::vector<double>& rank : exchanged.figures) {
        own.resize(std::max(own.size(), static_cast<size_t>(rank.back())));
        rank.pop_back();
    }
    if (!own.empty()) {
        exchanged.means = meansOf(gather(own));
    }
    return exchanged;
}

void recordReadings(const std::vector<Reading>& means, const std::function<double(int64_t)>& secondsAt,
                    Records& records) {
    for (const Reading& mean : means) {
        if (records.batches.empty() || records.batches.back().metric != mean.name) {
            records.batches.push_back({mean.name, wholeRun, {}});
        }
        records.batches.back().points.push_back({mean.step, secondsAt(mean.step), mean.value});
    }
}

} // namespace paceline
