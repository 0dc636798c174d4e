// Tests the timeline's arithmetic between seconds and pixels, without a window.

#include "tests/support/registry.h"
#include "ui/timeline/time_scale.h"

namespace paceline {

class TimeScaleTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void zoomingKeepsThePointerOnItsTimeAndTheViewInTheRun() {
        Chance chance;
        TimeScale scale{10, 20, 100, 900};
        QCOMPARE(scale.pixelOf(15), 500.0);
        QCOMPARE(scale.pixelOf(-1e9), 100.0);
        for (int trial = 0; trial < 2000; ++trial) {
            const double x = 100 + 800 * chance.unit();
            const TimeScale zoomed = scale.zoomed(x, std::pow(10.0, 4 * chance.unit() - 2));
            QVERIFY(std::abs(zoomed.timeAt(x) - scale.timeAt(x)) < 1e-9);
            scale = zoomed.moved(chance.unit() - 0.5).within({5, 500});
            QVERIFY(scale.from >= 5 && scale.to <= 500 + 1e-9 && scale.seconds() > 0.99 * TimeScale::shortestSeconds);
        }
    }
};

const bool hasTimeScaleTest = registerTest<TimeScaleTest>();

} // namespace paceline

#include "time_scale_test.moc"
