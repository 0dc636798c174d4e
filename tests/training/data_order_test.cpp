// Tests the order of the samples, the arithmetic of steps and epochs, and the division of a machine's cores.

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
            const RunLength length{
                .datasetSamples = chance.from(1, 200), .globalBatch = chance.from(1, 64), .epochs = 2};
            std::vector<double> shares(static_cast<size_t>(chance.from(1, 9)));
            std::ranges::generate(shares, [&] { return std::pow(10.0, 6 * chance.unit() - 3); });
            std::vector<int> timesTrained(static_cast<size_t>(length.datasetSamples));
            const int64_t lastStep = length.lastStep({});
            Position position;
            while (position.step < lastStep) {
                QCOMPARE(length.lastStep(position), lastStep);
                const std::vector<int64_t> order = epochOrder(length.datasetSamples, 7, position.epoch);
                auto place = static_cast<size_t>(position.cursor);
                for (const int64_t replicaSamples : apportion(length.batchAt(position), shares)) {
                    for (const int64_t chunkSamples : splitIntoChunks(replicaSamples, chance.from(1, 4), 5)) {
                        QVERIFY(chunkSamples >= 1 && chunkSamples <= 5);
                        for (int64_t count = 0; count < chunkSamples; ++count) {
                            ++timesTrained[static_cast<size_t>(order.at(place))];
                            ++place;
                        }
                    }
                }
                position = length.after(position);
            }
            QCOMPARE(timesTrained, std::vector<int>(timesTrained.size(), 2));
            QCOMPARE(position, (Position{2 * length.stepsPerEpoch(), 2, 0, 2 * length.datasetSamples}));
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
        // Each pair of neighbours is counted by the two tenths of the dataset that it falls into.
        std::array<int, 100> pairs = {};
        for (int64_t place = 0; place < 200'000; place += 2) {
            const int64_t tenth = permutation.at(place) * 10 / samples;
            ++pairs.at(static_cast<size_t>(tenth * 10 + permutation.at(place + 1) * 10 / samples));
        }
        QVERIFY(std::ranges::min(pairs) > 870 && std::ranges::max(pairs) < 1130); // That is four standard deviations.
        QVERIFY(Permutation(samples, 42, 1).at(0) != permutation.at(0));
    }

    void aRunOfVersion1KeepsItsOrder() {
        const RunLength large{.datasetSamples = 1'100'000, .globalBatch = 4};
        const std::vector<int64_t> table = epochOrder(large.datasetSamples, 7, 1);
        const std::vector<int64_t> expected(table.begin() + 8, table.begin() + 12);
        QCOMPARE(SampleOrder(large, 7, 1).sampleIndices({{1, 8, 4}}), expected);
        QVERIFY(SampleOrder(large, 7, 2).sampleIndices({{1, 8, 4}}) != expected);
        const RunLength shortened{.datasetSamples = 10, .globalBatch = 4, .batchesPerEpoch = 1};
        QCOMPARE(SampleOrder(shortened, {}, 1).sampleIndices({{2, 0, 4}}), (std::vector<int64_t>{0, 1, 2, 3}));
        QCOMPARE(SampleOrder(shortened, {}, 2).sampleIndices({{2, 0, 4}}), (std::vector<int64_t>{8, 9, 0, 1}));
    }

    void droppingTheLastBatchDropsTheSameSamplesWithoutShuffling() {
        const RunLength length{.datasetSamples = 10, .globalBatch = 4, .epochs = 3, .dropsLast = true};
        QCOMPARE(length.lastStep({}), 6);
        QCOMPARE(SampleOrder(length, {}, 2).sampleIndices({{2, 0, 2}}), (std::vector<int64_t>{0, 1}));
    }

    void aRunEndsAtWhicheverLimitComesFirst() {
        QCOMPARE((RunLength{.datasetSamples = 100, .globalBatch = 30}.lastStep({})), 4);
        QCOMPARE((RunLength{.datasetSamples = 100, .globalBatch = 30, .steps = 50}.lastStep({})), 50);
        QCOMPARE((RunLength{.datasetSamples = 100, .globalBatch = 30, .epochs = 3, .steps = 50}.lastStep({})), 12);
        QCOMPARE((RunLength{.datasetSamples = 100, .globalBatch = 30, .epochs = 3, .steps = 5}.lastStep({})), 5);
        QCOMPARE((RunLength{.datasetSamples = 100, .globalBatch = 30, .epochs = 3, .batchesPerEpoch = 2}.lastStep({})),
                 6);
        QCOMPARE((RunLength{.datasetSamples = 100, .globalBatch = 30, .epochs = 1}.lastStep(
                     {.step = 9, .epoch = 2, .cursor = 30, .samples = 230})),
                 9);
        QCOMPARE((RunLength{.datasetSamples = 100, .globalBatch = 10, .epochs = 2, .batchesPerEpoch = 2}.normalized(
                     {1, 0, 30, 30})),
                 (Position{1, 1, 0, 30}));
    }

    void ranksSplitTheCoresThatAreNotPinned() {
        using ByRank = std::vector<Cores>;
        QCOMPARE(divideCores({0, 1, 2, 3, 4}, {{}, {}}), (ByRank{{0, 1}, {2, 3}}));
        QCOMPARE(divideCores({0, 1, 2, 3}, {{}, {0, 1}, {}}), (ByRank{{2}, {0, 1}, {3}}));
        QCOMPARE(divideCores({4, 6}, {{}, {}, {}}), (ByRank{{4}, {6}, {4}}));
        QCOMPARE(divideCores({0}, {{0}, {}}), (ByRank{{0}, {0}}));
    }
};

const bool hasDataOrderTest = registerTest<DataOrderTest>();

} // namespace paceline

#include "data_order_test.moc"
