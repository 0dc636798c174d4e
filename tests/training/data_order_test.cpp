#include "core/training/balancing/core_division.h"
#include "core/training/schedule/sample_order.h"
#include "tests/support/registry.h"

namespace paceline {

class DataOrderTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everySampleIsTrainedOnceAnEpochWhateverTheShares() {
        Chance chance;
        for (int trial = 0; trial < 300; ++trial) {
            const RunLength length{chance.from(1, 200), chance.from(1, 64), 2, {}, {}};
            std::vector<double> shares(static_cast<size_t>(chance.from(1, 9)));
            std::ranges::generate(shares, [&] { return std::pow(10.0, 6 * chance.unit() - 3); });
            std::vector<int> seen(static_cast<size_t>(length.datasetSamples));
            Position at;
            for (const int64_t last = length.lastStep(at); at.step < last; at = length.after(at)) {
                QCOMPARE(length.lastStep(at), last);
                const std::vector<int64_t> order = epochOrder(length.datasetSamples, 7, at.epoch);
                auto next = order.begin() + at.cursor;
                for (const int64_t part : apportion(length.batchAt(at), shares)) {
                    for (const int64_t piece : batchPieces(part, chance.from(1, 4), 5)) {
                        QVERIFY(piece >= 1 && piece <= 5);
                        std::for_each_n(std::exchange(next, next + piece), piece,
                                        [&](int64_t sample) { ++seen[static_cast<size_t>(sample)]; });
                    }
                }
            }
            QCOMPARE(seen, std::vector<int>(seen.size(), 2));
            QCOMPARE(at, (Position{2 * length.stepsPerEpoch(), 2, 0, 2 * length.datasetSamples}));
        }
    }

    void theOrderFollowsSeedAndEpoch() {
        QCOMPARE(epochOrder(50, 1, 2), epochOrder(50, 1, 2));
        QVERIFY(epochOrder(50, 1, 2) != epochOrder(50, 2, 1));
        QVERIFY(epochOrder(50, 1, 2) != epochOrder(50, 1, 3));
    }

    void aPermutationHasEverySampleOnce() {
        Chance chance;
        for (int trial = 0; trial < 100; ++trial) {
            const int64_t samples = chance.from(1, 5000);
            const Permutation permutation(samples, 7, trial);
            std::vector<int> seen(static_cast<size_t>(samples));
            for (int64_t place = 0; place < samples; ++place) {
                ++seen.at(static_cast<size_t>(permutation.at(place)));
            }
            QCOMPARE(seen, std::vector<int>(seen.size(), 1));
        }
    }

    void aPermutationSpreadsNeighboursOverTheWholeDataset() {
        constexpr int64_t samples = 2'000'000'000;
        const Permutation permutation(samples, 42, 0);
        std::array<int, 100> pairs = {};
        for (int64_t place = 0; place < 200'000; place += 2) {
            const int64_t tenth = permutation.at(place) * 10 / samples;
            ++pairs.at(static_cast<size_t>(tenth * 10 + permutation.at(place + 1) * 10 / samples));
        }
        QVERIFY(std::ranges::min(pairs) > 870 && std::ranges::max(pairs) < 1130); // Four standard deviations.
        QVERIFY(Permutation(samples, 42, 1).at(0) != permutation.at(0));
    }

    void aRunOfVersion1KeepsItsOrder() {
        const RunLength large{1'100'000, 4, {}, {}, {}};
        const std::vector<int64_t> table = epochOrder(large.datasetSamples, 7, 1);
        const std::vector<int64_t> expected(table.begin() + 8, table.begin() + 12);
        QCOMPARE(SampleOrder(large, 7, 1).samplesOf({{1, 8, 4}}), expected);
        QVERIFY(SampleOrder(large, 7, 2).samplesOf({{1, 8, 4}}) != expected);
        const RunLength shortened{10, 4, {}, {}, 1};
        QCOMPARE(SampleOrder(shortened, {}, 1).samplesOf({{2, 0, 4}}), (std::vector<int64_t>{0, 1, 2, 3}));
        QCOMPARE(SampleOrder(shortened, {}, 2).samplesOf({{2, 0, 4}}), (std::vector<int64_t>{8, 9, 0, 1}));
    }

    void droppingTheLastBatchDropsTheSameSamplesWithoutShuffling() {
        const RunLength length{10, 4, 3, {}, {}, true};
        QCOMPARE(length.lastStep({}), 6);
        QCOMPARE(SampleOrder(length, {}, 2).samplesOf({{2, 0, 2}}), (std::vector<int64_t>{0, 1}));
    }

    void aRunEndsAtWhicheverLimitComesFirst() {
        QCOMPARE((RunLength{100, 30, {}, {}, {}}.lastStep({})), 4);
        QCOMPARE((RunLength{100, 30, {}, 50, {}}.lastStep({})), 50);
        QCOMPARE((RunLength{100, 30, 3, 50, {}}.lastStep({})), 12);
        QCOMPARE((RunLength{100, 30, 3, 5, {}}.lastStep({})), 5);
        QCOMPARE((RunLength{100, 30, 3, {}, 2}.lastStep({})), 6);
        QCOMPARE((RunLength{100, 30, 1, {}, {}}.lastStep({9, 2, 30, 230})), 9);
        QCOMPARE((RunLength{100, 10, 2, {}, 2}.settled({1, 0, 30, 30})), (Position{1, 1, 0, 30}));
    }

    void coresAreDividedAmongRanks() {
        using All = std::vector<Cores>;
        QCOMPARE(divideCores({0, 1, 2, 3, 4}, {{}, {}}), (All{{0, 1}, {2, 3}}));
        QCOMPARE(divideCores({0, 1, 2, 3}, {{}, {0, 1}, {}}), (All{{2}, {0, 1}, {3}}));
        QCOMPARE(divideCores({4, 6}, {{}, {}, {}}), (All{{4}, {6}, {4}}));
        QCOMPARE(divideCores({0}, {{0}, {}}), (All{{0}, {0}}));
    }
};

const bool hasDataOrderTest = registerTest<DataOrderTest>();

} // namespace paceline

#include "data_order_test.moc"
