// Tests how a batch of samples with different lengths is shared out and cut into chunks.

#include "core/training/balancing/length_batches.h"
#include "tests/support/registry.h"

#include <numeric>

namespace paceline {

class LengthBatchesTest : public QObject {
    Q_OBJECT

    static Lengths randomLengths(Chance& chance, int64_t count) {
        Lengths lengths;
        for (int64_t sample = 0; sample < count; ++sample) {
            lengths.push_back(chance.from(0, chance.from(1, 700)));
        }
        return lengths;
    }

    /// The result is empty if a chunk breaks a limit.
    static std::optional<int64_t> costOf(const Lengths& lengths, const std::vector<int64_t>& sizes,
                                         const ChunkLimits& limits) {
        int64_t cost = 0;
        auto start = lengths.begin();
        for (const int64_t size : sizes) {
            const int64_t tokens = std::max<int64_t>(1, *std::max_element(start, start + size)) * size;
            if (size > 1 && (tokens > limits.maxPaddedTokens || size > limits.maxSamples)) {
                return std::nullopt;
            }
            cost += tokens + limits.overheadTokens;
            start += size;
        }
        return cost;
    }

private Q_SLOTS:
    void theCutIsTheCheapestOfAll() {
        Chance chance;
        for (int trial = 0; trial < 300; ++trial) {
            const Lengths lengths = randomLengths(chance, chance.from(1, 9));
            const ChunkLimits limits{.overheadTokens = chance.from(0, 300),
                                     .maxPaddedTokens = chance.from(0, 2000),
                                     .maxSamples = chance.from(1, 9)};
            const LengthChunks chunks = cutByLength(lengths, limits);
            QCOMPARE(std::accumulate(chunks.sizes.begin(), chunks.sizes.end(), int64_t{0}), std::ssize(lengths));
            QCOMPARE(costOf(lengths, chunks.sizes, limits).value_or(-1), chunks.cost);
            // Each bit says whether a chunk ends after that sample.
            for (unsigned ends = 0; ends < 1U << (lengths.size() - 1); ++ends) {
                std::vector<int64_t> sizes = {1};
                for (size_t sample = 0; sample + 1 < lengths.size(); ++sample) {
                    if (((ends >> sample) & 1U) != 0) {
                        sizes.push_back(0);
                    }
                    ++sizes.back();
                }
                QVERIFY(costOf(lengths, sizes, limits).value_or(chunks.cost) >= chunks.cost);
            }
        }
    }

    void everySampleGoesToOneReplicaAndEveryReplicaGetsOne() {
        Chance chance;
        for (int trial = 0; trial < 300; ++trial) {
            std::vector<double> ratios(static_cast<size_t>(chance.from(1, 6)));
            std::ranges::generate(ratios, [&] { return static_cast<double>(chance.from(1, chance.from(1, 50))); });
            const Lengths lengths = randomLengths(chance, chance.from(std::ssize(ratios), 50));
            std::vector<int> timesShared(lengths.size());
            const auto shares = shareByLength(lengths, ratios, ChunkLimits::forDevice(trial % 2 == 0));
            QCOMPARE(shares.size(), ratios.size());
            for (const std::vector<size_t>& share : shares) {
                QVERIFY(!share.empty());
                for (const size_t index : share) {
                    ++timesShared.at(index);
                }
            }
            QCOMPARE(timesShared, std::vector<int>(lengths.size(), 1));
        }
    }

    void aLongSampleOutweighsManyShortOnes() {
        const auto shares = shareByLength({10, 10, 300, 10, 10, 10, 10}, {1, 3}, ChunkLimits::forDevice(false));
        QCOMPARE(shares[1], std::vector<size_t>{2});
    }
};

const bool hasLengthBatchesTest = registerTest<LengthBatchesTest>();

} // namespace paceline

#include "length_batches_test.moc"
