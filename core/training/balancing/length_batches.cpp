#include "core/training/balancing/length_batches.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

namespace paceline {
namespace {

/// In a larger batch a single sample matters little, and the search for a better share would take too long.
constexpr size_t maxSamplesToExchange = 32;

/// The places of one replica's samples in the batch, once that is sorted by length. They are in ascending order.
using LengthShare = std::vector<size_t>;

/// Evens out the replicas' times, by moving and swapping single samples.
class ShareSearch {
public:
    ShareSearch(Lengths sorted, const std::vector<double>& ratios, const ChunkLimits& limits)
        : sorted_(std::move(sorted)), ratios_(ratios), limits_(limits) {}

    /// Makes the one exchange that most shortens the longest time. Returns false if there is none.
    bool improve(std::vector<LengthShare>& shares) const {
        std::vector<double> times;
        times.reserve(shares.size());
        for (size_t replica = 0; replica < shares.size(); ++replica) {
            times.push_back(timeOf(shares[replica], replica));
        }
        const auto last = static_cast<size_t>(std::ranges::max_element(times) - times.begin());
        Exchange best{.time = times[last]};
        for (size_t other = 0; other < shares.size(); ++other) {
            if (other != last) {
                tryExchanges(shares, last, other, best);
            }
        }
        if (!best.other) {
            return false;
        }
        shares[last] = std::move(best.ofLast);
        shares[*best.other] = std::move(best.ofOther);
        return true;
    }

private:
    /// New shares for the replica that ends last and for one other, and the longer of their two times.
    struct Exchange {
        double time = 0;
        std::optional<size_t> other = {};
        LengthShare ofLast = {};
        LengthShare ofOther = {};
    };

    [[nodiscard]] double timeOf(const LengthShare& share, size_t replica) const {
        Lengths lengths;
        for (const size_t place : share) {
            lengths.push_back(sorted_[place]);
        }
        return static_cast<double>(cutByLength(lengths, limits_).cost) / ratios_[replica];
    }

    static void moveSample(size_t place, LengthShare& from, LengthShare& to) {
        std::erase(from, place);
        to.insert(std::ranges::lower_bound(to, place), place);
    }

    void tryExchanges(const std::vector<LengthShare>& shares, size_t last, size_t other, Exchange& best) const {
        const auto tryExchange = [&](size_t given, std::optional<size_t> taken) {
            Exchange exchange{.other = other, .ofLast = shares[last], .ofOther = shares[other]};
            moveSample(given, exchange.ofLast, exchange.ofOther);
            if (taken) {
                moveSample(*taken, exchange.ofOther, exchange.ofLast);
            }
            exchange.time = std::max(timeOf(exchange.ofLast, last), timeOf(exchange.ofOther, other));
            if (!exchange.ofLast.empty() && exchange.time < best.time) {
                best = std::move(exchange);
            }
        };
        for (const size_t given : shares[last]) {
            tryExchange(given, std::nullopt);
            for (const size_t taken : shares[other]) {
                if (sorted_[taken] < sorted_[given]) {
                    tryExchange(given, taken);
                }
            }
        }
    }

    Lengths sorted_;
    const std::vector<double>& ratios_;
    const ChunkLimits& limits_;
};

/// Gives the fastest replica the longest samples. The slowest gets the shortest, which match its share most finely.
std::vector<LengthShare> consecutiveShares(const Lengths& sorted, const std::vector<double>& ratios) {
    std::vector<size_t> fastestFirst(ratios.size());
    std::iota(fastestFirst.begin(), fastestFirst.end(), 0);
    std::ranges::stable_sort(fastestFirst, std::greater(), [&](size_t replica) { return ratios[replica]; });
    std::vector<double> sortedRatios = ratios;
    std::ranges::sort(sortedRatios, std::greater());

    std::vector<int64_t> counts = splitByTokens(sorted, sortedRatios);
    for (int64_t& count : counts) {
        if (count == 0) {
            --*std::ranges::max_element(counts);
            count = 1;
        }
    }
    std::vector<LengthShare> shares(ratios.size());
    size_t place = 0;
    for (size_t part = 0; part < counts.size(); ++part) {
        LengthShare& share = shares[fastestFirst[part]];
        share.resize(static_cast<size_t>(counts[part]));
        std::iota(share.begin(), share.end(), place);
        place += share.size();
    }
    return shares;
}

} // namespace

ChunkLimits ChunkLimits::forDevice(bool isGpu) {
    constexpr ChunkLimits gpu{.overheadTokens = 512, .maxPaddedTokens = 8192};
    constexpr ChunkLimits cpu{.overheadTokens = 32, .maxPaddedTokens = 512};
    return isGpu ? gpu : cpu;
}

LengthChunks cutByLength(const Lengths& lengths, const ChunkLimits& limits) {
    // For the first n samples: the cost of their cheapest cut, and the size and padded tokens of its last chunk.
    struct Prefix {
        int64_t cost = 0;
        size_t lastSize = 0;
        int64_t lastTokens = 0;
    };
    std::vector<Prefix> prefixes(lengths.size() + 1);
    for (size_t end = 1; end <= lengths.size(); ++end) {
        int64_t longest = 1;
        for (size_t size = 1; size <= end; ++size) {
            longest = std::max(longest, lengths[end - size]);
            const int64_t tokens = longest * static_cast<int64_t>(size);
            if (size > 1 && (tokens > limits.maxPaddedTokens || std::cmp_greater(size, limits.maxSamples))) {
                break;
            }
            const int64_t cost = prefixes[end - size].cost + tokens + limits.overheadTokens;
            if (size == 1 || cost < prefixes[end].cost) {
                prefixes[end] = {.cost = cost, .lastSize = size, .lastTokens = tokens};
            }
        }
    }
    LengthChunks chunks{.cost = prefixes.back().cost};
    for (size_t end = lengths.size(); end > 0; end -= prefixes[end].lastSize) {
        chunks.sizes.push_back(static_cast<int64_t>(prefixes[end].lastSize));
        if (prefixes[end].lastSize > 1) {
            chunks.largestDivisible = std::max(chunks.largestDivisible, prefixes[end].lastTokens);
        }
    }
    std::ranges::reverse(chunks.sizes);
    return chunks;
}

std::vector<int64_t> splitByTokens(const Lengths& lengths, const std::vector<double>& ratios) {
    const auto tokens = static_cast<double>(std::accumulate(lengths.begin(), lengths.end(), int64_t{0}));
    const double tokensPerRatio = tokens / std::accumulate(ratios.begin(), ratios.end(), 0.0);
    std::vector<int64_t> counts(ratios.size());
    size_t part = 0;
    double partEnd = ratios.front() * tokensPerRatio;
    double sampleStart = 0;
    for (const int64_t length : lengths) {
        // A sample belongs to the part in which its middle lies.
        const double middle = sampleStart + static_cast<double>(length) / 2;
        while (middle > partEnd && part + 1 < ratios.size()) {
            ++part;
            partEnd += ratios[part] * tokensPerRatio;
        }
        ++counts[part];
        sampleStart += static_cast<double>(length);
    }
    return counts;
}

std::vector<size_t> longestFirst(const Lengths& lengths) {
    std::vector<size_t> order(lengths.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](size_t index) { return lengths[index]; });
    return order;
}

std::vector<std::vector<size_t>> shareByLength(const Lengths& lengths, const std::vector<double>& ratios,
                                               const ChunkLimits& limits) {
    const std::vector<size_t> order = longestFirst(lengths);
    Lengths sorted = lengths;
    std::ranges::sort(sorted, std::greater());
    std::vector<LengthShare> shares = consecutiveShares(sorted, ratios);
    if (lengths.size() <= maxSamplesToExchange) {
        const ShareSearch search(std::move(sorted), ratios, limits);
        size_t exchanges = 0;
        while (exchanges < lengths.size() && search.improve(shares)) {
            ++exchanges;
        }
    }
    for (LengthShare& share : shares) {
        std::ranges::transform(share, share.begin(), [&](size_t place) { return order[place]; });
    }
    return shares;
}

} // namespace paceline
