#include "core/training/balancing/speed_forecast.h"
#include "core/training/schedule/requeued_samples.h"
#include "tests/support/registry.h"

namespace paceline {

class RequeuedSamplesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everySampleIsTrainedOnceWhateverIsLost() {
        Chance chance;
        for (int trial = 0; trial < 500; ++trial) {
            const RunLength length{chance.from(1, 60), 4, 3, {}, {}};
            const int64_t total = 3 * length.datasetSamples;
            std::vector<int> times(static_cast<size_t>(total));
            RequeuedSamples requeued;
            for (int64_t agreed = 0; agreed < total;) {
                const bool breaks = chance.from(0, 1) == 1;
                std::vector<SampleRange> kept;
                int64_t planned = agreed;
                for (int64_t part = chance.from(1, 6); part > 0; --part) {
                    const int64_t count = std::min(chance.from(0, 9), total - planned);
                    kept.push_back({std::exchange(planned, planned + count), breaks ? chance.from(0, count) : count});
                }
                const Position from{0, agreed / length.datasetSamples, agreed % length.datasetSamples, agreed};
                for (const SampleRange& stretch : kept) {
                    for (const Slice& slice : requeued.resolve(length, from, stretch)) {
                        QVERIFY(slice.first + slice.count <= length.datasetSamples);
                        for (int64_t place = slice.first; place < slice.first + slice.count; ++place) {
                            ++times.at(static_cast<size_t>(slice.epoch * length.datasetSamples + place));
                        }
                    }
                }
                std::ranges::reverse(kept);
                requeued = breaks ? requeued.after(length, from, agreed, kept) : requeued;
                agreed = breaks ? requeued.first : planned;
            }
            QCOMPARE(std::ranges::count(times, 1), total);
        }
    }

    void aForecastFollowsTheRunsOwnWindows() {
        // Batches of 10 take 10 and 30 ms, and a round 300 ms.
        ClusterSpeeds cluster{
            {1000, 1000.0 / 3}, {1, 1}, 0.3, {10'000'000, 20, 1, {}, {}}, {.anchor = 10, .maxAnchor = 10}};
        QCOMPARE(idealSync(cluster, false).secondsPerSample, 0.33 / 20);
        QCOMPARE(idealSync(cluster, true).secondsPerSample, 0.315 / 20);
        QVERIFY(std::abs(idealLocalSgd(cluster, false).secondsPerSample * 400 - 0.6) < 0.001);
        QVERIFY(std::abs(idealLocalSgd(cluster, true).secondsPerSample * 400 - 0.3) < 0.001);
        cluster.cadence = {};
        // A trial at an anchor of 10 that was a tenth slower than ideal; the run will settle at 200.
        const Pace pace = forecastLocalSgd(cluster, false, {1.1 * 0.6 / 400, 1.0 / 400, 0});
        QCOMPARE(pace.anchor, 200);
        QVERIFY(std::abs(pace.secondsPerSample * 8000 / 6.3 - 1.1) < 0.01);
        cluster.drift = 0.01;
        QCOMPARE(idealLocalSgd(cluster, false).anchor, 40); // The guard holds it.
    }
};

const bool hasRequeuedSamplesTest = registerTest<RequeuedSamplesTest>();

} // namespace paceline

#include "requeued_samples_test.moc"
