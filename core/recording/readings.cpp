#include "core/recording/readings.h"

#include <algorithm>
#include <map>

namespace paceline {
namespace {

constexpr size_t numbersPerReading = 3;

/// Encodes readings as numbers, which is all that the collective carries. For each name, it writes the name's length,
/// its bytes, the count of its readings, and then the step, value and weight of each reading.
std::vector<double> packReadings(const std::vector<MetricReading>& readings) {
    std::map<std::string, std::vector<double>> numbersByName;
    for (const MetricReading& reading : readings) {
        if (reading.weight > 0) {
            std::vector<double>& numbers = numbersByName[reading.name];
            numbers.insert(numbers.end(), {static_cast<double>(reading.step), reading.value, reading.weight});
        }
    }
    std::vector<double> packed;
    for (const auto& [name, numbers] : numbersByName) {
        packed.push_back(static_cast<double>(name.size()));
        for (const char letter : name) {
            packed.push_back(static_cast<uint8_t>(letter));
        }
        packed.push_back(static_cast<double>(numbers.size()) / numbersPerReading);
        packed.insert(packed.end(), numbers.begin(), numbers.end());
    }
    return packed;
}

/// The running totals of a weighted mean.
struct ReadingTotals {
    double weightedSum = 0;
    double weight = 0;
};
using TotalsByNameAndStep = std::map<std::string, std::map<int64_t, ReadingTotals>>;

/// Decodes one rank's packReadings(), and adds the readings to `totals`. A name length of 0 is the start of padding.
void addPackedReadings(const std::vector<double>& packed, TotalsByNameAndStep& totals) {
    size_t offset = 0;
    const auto readNumber = [&] { return packed[offset++]; };
    while (offset < packed.size() && packed[offset] > 0) {
        std::string name(static_cast<size_t>(readNumber()), ' ');
        for (char& letter : name) {
            letter = static_cast<char>(static_cast<uint8_t>(readNumber()));
        }
        auto& totalsByStep = totals[name];
        const auto count = static_cast<int64_t>(readNumber());
        for (int64_t reading = 0; reading < count; ++reading) {
            const auto step = static_cast<int64_t>(readNumber());
            const double value = readNumber();
            const double weight = readNumber();
            ReadingTotals& total = totalsByStep[step];
            total.weightedSum += value * weight;
            total.weight += weight;
        }
    }
}

std::vector<MetricReading> averagePackedReadings(const ValuesByRank& packedByRank) {
    TotalsByNameAndStep totals;
    for (const std::vector<double>& packed : packedByRank) {
        addPackedReadings(packed, totals);
    }
    std::vector<MetricReading> means;
    for (const auto& [name, totalsByStep] : totals) {
        for (const auto& [step, total] : totalsByStep) {
            means.push_back(
                {.name = name, .step = step, .value = total.weightedSum / total.weight, .weight = total.weight});
        }
    }
    return means;
}

} // namespace

ExchangedStatistics exchangeStatistics(const AllGatherFunction& allGather, std::vector<double> statistics,
                                       const std::vector<MetricReading>& readings) {
    // The length of the packed readings travels with the statistics, so that every rank can pad its own to the longest.
    std::vector<double> packed = packReadings(readings);
    statistics.push_back(static_cast<double>(packed.size()));
    ExchangedStatistics exchanged{.statistics = allGather(statistics)};
    for (std::vector<double>& rankStatistics : exchanged.statistics) {
        packed.resize(std::max(packed.size(), static_cast<size_t>(rankStatistics.back())));
        rankStatistics.pop_back();
    }
    if (!packed.empty()) {
        exchanged.means = averagePackedReadings(allGather(packed));
    }
    return exchanged;
}

void recordReadings(const std::vector<MetricReading>& means, const std::function<double(int64_t)>& secondsAt,
                    Records& records) {
    for (const MetricReading& mean : means) {
        if (records.batches.empty() || records.batches.back().metric != mean.name) {
            records.batches.push_back({.metric = mean.name, .rank = wholeRun});
        }
        records.batches.back().points.push_back(
            {.step = mean.step, .seconds = secondsAt(mean.step), .value = mean.value});
    }
}

} // namespace paceline
