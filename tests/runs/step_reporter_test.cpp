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
        stalls += read >= marked - marksBehind ? 1 : 0;
        return ++read / 64.0;
    }

    int marksBehind = 0;
    int marked = 0;
    int read = 0;
    int stalls = 0;
};

class StepReporterTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    /// Rank 0 of two. `peer` turns rank 0's figures into rank 1's.
    Records train(LateClock& clock, int steps, size_t lagRounds,
                  const std::function<void(std::vector<double>&)>& peer) {
        const std::filesystem::path path = toPath(folder_.filePath(QTest::currentTestFunction()));
        {
            Recorder recorder(path, 0);
            StepLog log({}, recorder, clock);
            const auto gather = [&](const std::vector<double>& own) {
                std::vector<double> other = own;
                peer(other);
                return std::vector{own, other};
            };
            StepReporter reporter(log, lagRounds, gather, [](const auto& /*seconds*/, const auto& /*samples*/) {});
            for (int step = 1; step <= steps; ++step) {
                log.beginStep();
                for (const SpanKind kind : {SpanKind::Forward, SpanKind::Wait, SpanKind::Optimizer}) {
                    log.endPhase(kind);
                }
                const auto read = [&clock, step] {
                    return StepValues{clock.read >= 4 * step ? step / 2.0 : -1, 1, 1, 0.5};
                };
                reporter.add(log.endStep({step, 4, 0.1, read}), {step, 0, 0, int64_t{step} * 8});
                stopped_ = reporter.exchange(false, false) || stopped_;
            }
            stallsBeforeDrain_ = clock.stalls;
            reporter.exchange(true, false);
        }
        return JournalTail(path).read();
    }

    int stallsBeforeDrain_ = 0;
    bool stopped_ = false;

private Q_SLOTS:
    void neverWaitsForALateDeviceAndLosesNoStep() {
        LateClock clock;
        clock.marksBehind = 4;
        const Records records = train(clock, 40, 1, [](auto&) {});
        QCOMPARE(stallsBeforeDrain_, 0);
        QVERIFY(!stopped_);
        int64_t step = 0;
        for (const PointBatch& batch : records.batches) {
            for (const Point& point : batch.metric == "loss" ? batch.points : std::vector<Point>()) {
                ++step;
                QCOMPARE(point, (Point{step, static_cast<double>(step) / 16, static_cast<double>(step)}));
            }
        }
        QCOMPARE(step, 40);
    }

    void waitingForALateRankIsNotTransfer() {
        LateClock clock;
        const Records records = train(clock, 1, 0, [](auto& other) {
            other[0] = 1;
            other[5] = 1.0 / 256;
        });
        QCOMPARE(records.spans.at(1), (Span{2.0 / 64, 3.0F / 256, 1, SpanKind::Wait}));
        QCOMPARE(records.spans.at(2), (Span{11.0 / 256, 1.0F / 256, 1, SpanKind::Transfer}));
        QVERIFY(stopped_);
    }

    void aLossThatIsNotFiniteNamesItsRankAndStep() {
        LateClock clock;
        try {
            train(clock, 9, 1, [](auto& other) { other[6] = other[6] == 1 ? qQNaN() : other[6]; });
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
