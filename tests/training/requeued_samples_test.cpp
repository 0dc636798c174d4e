// Tests that no sample is lost or trained twice when Local SGD rounds break off.

#include "core/training/schedule/requeued_samples.h"
#include "tests/support/registry.h"

namespace paceline {

class RequeuedSamplesTest : public QObject {
    Q_OBJECT

    /// Counts the samples of `slices` in `timesTrained`, which has an entry for every sample of every epoch.
    static void countAsTrained(const Slices& slices, int64_t epochSamples, std::vector<int>& timesTrained) {
        for (const Slice& slice : slices) {
            QVERIFY(slice.first + slice.count <= epochSamples);
            for (int64_t place = slice.first; place < slice.first + slice.count; ++place) {
                ++timesTrained.at(static_cast<size_t>(slice.epoch * epochSamples + place));
            }
        }
    }

private Q_SLOTS:
    void everySampleIsTrainedOnceWhateverIsLost() {
        Chance chance;
        for (int trial = 0; trial < 500; ++trial) {
            const int64_t epochSamples = chance.from(1, 60);
            const RunLength length{.datasetSamples = epochSamples, .globalBatch = 4, .epochs = 3};
            const int64_t total = 3 * epochSamples;
            std::vector<int> timesTrained(static_cast<size_t>(total));
            RequeuedSamples requeued;
            int64_t averaged = 0;
            while (averaged < total) {
                // In a round that breaks off, each rank trains only the start of its range.
                const bool breaksOff = chance.from(0, 1) == 1;
                const int64_t ranks = chance.from(1, 6);
                std::vector<SampleRange> trained;
                int64_t roundEnd = averaged;
                for (int64_t rank = 0; rank < ranks; ++rank) {
                    const int64_t planned = std::min(chance.from(0, 9), total - roundEnd);
                    trained.push_back({.first = roundEnd, .count = breaksOff ? chance.from(0, planned) : planned});
                    roundEnd += planned;
                }
                const Position from{
                    .epoch = averaged / epochSamples, .cursor = averaged % epochSamples, .samples = averaged};
                for (const SampleRange& range : trained) {
                    countAsTrained(requeued.resolve(length, from, range), epochSamples, timesTrained);
                }
                if (breaksOff) {
                    std::ranges::reverse(trained); // The order of the ranges must not matter.
                    requeued = requeued.afterBrokenRound(length, from, averaged, trained);
                    averaged = requeued.first;
                } else {
                    averaged = roundEnd;
                }
            }
            QCOMPARE(std::ranges::count(timesTrained, 1), total);
        }
    }
};

const bool hasRequeuedSamplesTest = registerTest<RequeuedSamplesTest>();

} // namespace paceline

#include "requeued_samples_test.moc"
