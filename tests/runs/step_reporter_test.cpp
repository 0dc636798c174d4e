// Tests the reports of the `sync` policy, with a simulated device and a simulated second rank.

#include "core/recording/step_reporter.h"
#include "core/support/files.h"
#include "tests/support/registry.h"

#include <QTemporaryDir>

namespace paceline {

/// A device that takes 1/64 s for each phase and, like a GPU, has results only some time after they were queued.
class LateClock : public DeviceClock {
public:
    void mark() override { ++marked; }
    double readMark() override {
        if (read >= marked - marksBehind) {
            ++stalls;
        }
        ++read;
        return read / 64.0;
    }

    int marksBehind = 0;
    int marked = 0;
    int read = 0;
    int stalls = 0; ///< Counts the reads that would have had to wait for the device.
};

class StepReporterTest : public QObject {
    Q_OBJECT

    // These are places in the figures that StepReporter all-gathers.
    static constexpr size_t wantsStopFigure = 0;
    static constexpr size_t firstBlockedSecondsFigure = 7;
    static constexpr size_t firstLossFigure = 8;

    QTemporaryDir folder_;
    int stallsBeforeDrain_ = 0;
    bool stopped_ = false;

    /// Trains as rank 0 of two, and returns the journal. `changePeerFigures` turns rank 0's figures into rank 1's.
    Records train(LateClock& clock, int steps, size_t lagIntervals,
                  const std::function<void(std::vector<double>&)>& changePeerFigures) {
        const std::filesystem::path path = toPath(folder_.filePath(QTest::currentTestFunction()));
        {
            Recorder recorder(path, 0);
            StepLog log({}, recorder, clock);
            const auto allGather = [&](const std::vector<double>& ownFigures) {
                std::vector<double> peerFigures = ownFigures;
                changePeerFigures(peerFigures);
                return std::vector{ownFigures, peerFigures};
            };
            StepReporter reporter(log, lagIntervals, allGather,
                                  [](const auto& /*seconds*/, const auto& /*samples*/) {});
            for (int step = 1; step <= steps; ++step) {
                log.beginStep();
                for (const SpanKind kind : {SpanKind::Forward, SpanKind::Wait, SpanKind::Optimizer}) {
                    log.endPhase(kind);
                }
                const auto read = [&clock, step] {
                    // The loss is wrong if it is read before the step's last mark.
                    const bool isReady = clock.read >= 4 * step;
                    return StepValues{
                        .loss = isReady ? step / 2.0 : -1, .ownGradientNorm = 1, .gradientNorm = 1, .divergence = 0.5};
                };
                reporter.add(
                    log.endStep({.number = step, .ownSamples = 4, .work = 4, .learningRate = 0.1, .read = read}),
                    {.step = step, .samples = int64_t{step} * 8});
                stopped_ |= reporter.exchange(false, false);
            }
            stallsBeforeDrain_ = clock.stalls;
            reporter.exchange(true, false);
        }
        return JournalTail(path).read();
    }

private Q_SLOTS:
    void neverWaitsForALateDeviceAndLosesNoStep() {
        LateClock clock;
        clock.marksBehind = 4;
        const Records records = train(clock, 40, 1, [](auto&) {});
        QCOMPARE(stallsBeforeDrain_, 0);
        QVERIFY(!stopped_);
        int64_t step = 0;
        for (const PointBatch& batch : records.batches) {
            if (batch.metric != "loss") {
                continue;
            }
            for (const Point& point : batch.points) {
                ++step;
                QCOMPARE(point, (Point{step, static_cast<double>(step) / 16, static_cast<double>(step)}));
            }
        }
        QCOMPARE(step, 40);
    }

    void waitingForALateRankIsNotTransfer() {
        LateClock clock;
        const Records records = train(clock, 1, 0, [](auto& peerFigures) {
            peerFigures[wantsStopFigure] = 1;
            peerFigures[firstBlockedSecondsFigure] = 1.0 / 256;
        });
        QCOMPARE(records.spans.at(1), (Span{2.0 / 64, 3.0F / 256, 1, SpanKind::Wait}));
        QCOMPARE(records.spans.at(2), (Span{11.0 / 256, 1.0F / 256, 1, SpanKind::Transfer}));
        QVERIFY(stopped_);
    }

    void aLossThatIsNotFiniteNamesItsRankAndStep() {
        LateClock clock;
        try {
            train(clock, 9, 1, [](auto& peerFigures) {
                if (peerFigures[firstLossFigure] == 1) {
                    peerFigures[firstLossFigure] = qQNaN();
                }
            });
            QFAIL("no failure");
        } catch (const RankFailure& failure) {
            QCOMPARE(failure.rank, 1);
            QCOMPARE(failure.reason().args.at(0), "2");
        }
    }
};

const bool hasStepReporterTest = registerTest<StepReporterTest>();

} // namespace paceline

#include "step_reporter_test.moc"
