// Tests the Monitor page on live runs: launching, watching, patching, stopping, resuming and adopting them.

#include "core/runs/series/run_data.h"
#include "tests/ui/window_fixture.h"
#include "ui/figures/chart_builder.h"
#include "ui/timeline/timeline_view.h"

#include <csignal>

namespace paceline {

class MonitorTest : public WindowFixture {
    Q_OBJECT

private Q_SLOTS:
    void openEditLaunchWatchStopResumeExport() {
        type("name", "<b>trial</b>");
        type("training.epochs", "50");
        type("cluster.hosts[0].devices", "cpu, cpu, cpu");
        click("launch");
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Running", timeoutMs);
        QTRY_VERIFY_WITH_TIMEOUT(pointsInChart(0) > 6 && pointsInChart(1) > 20 && pointsInChart(2) > 4, timeoutMs);
        const int seen = pointsInChart(0);
        QTRY_VERIFY_WITH_TIMEOUT(pointsInChart(0) > seen, timeoutMs);
        auto& timeline = child<TimelineView>("timeline");
        QTRY_VERIFY(timeline.blockCount() > 20);
        QTRY_COMPARE(child<QTableWidget>("rankTable").rowCount(), 3);
        const auto showsGroup = [this](int group, const QStringList& titles) {
            child<QTabBar>("chartGroups").setCurrentIndex(group);
            for (int chart = 0; chart < titles.size(); ++chart) {
                QTRY_COMPARE_WITH_TIMEOUT(child(QString("chart%1").arg(chart)).accessibleName(), titles[chart],
                                          timeoutMs);
                QTRY_VERIFY_WITH_TIMEOUT(pointsInChart(chart) > 1, timeoutMs);
            }
        };
        showsGroup(1, {"Shares", "Local steps", "Overhead", "Waiting"});
        showsGroup(3, {"CPU", "Memory", "Network"});
        showsGroup(0, {"Throughput", "Loss", "Divergence", "Shares"});
        QTRY_VERIFY(window_->findChild<QWidget*>("activeRun") != nullptr);

        const double seconds = timeline.scale().seconds();
        QTest::keyClick(&timeline, Qt::Key_Plus);
        QVERIFY(!timeline.isFollowing() && timeline.scale().seconds() < 0.6 * seconds);
        click("backToLive");
        QVERIFY(timeline.isFollowing());

        click("change");
        for (const auto& [key, value, expected] : {std::tuple("training.seed", "1", "cold change"),
                                                   {"training.batch_size", "8", "warm change"},
                                                   {"training.lr", "fast", "Must be a number"},
                                                   {"training.lr", "0.01", "hot change"}}) {
            child<QComboBox>("changeKey").setCurrentText(key);
            child<QLineEdit>("changeValue").setText(value);
            QVERIFY(!child("applyChange").isEnabled());
            QTRY_VERIFY_WITH_TIMEOUT(child<QLabel>("changeVerdict").text().contains(expected), timeoutMs);
        }
        click("applyChange");
        QTRY_VERIFY_WITH_TIMEOUT(bannerText("actionOutcome").startsWith("All ranks took the change"), timeoutMs);

        click("stopOrResume");
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Stopped", timeoutMs);
        const int all = pointsInChart(1);
        QTest::keyClick(&child("chart0"), Qt::Key_Plus);
        QVERIFY(pointsInChart(1) < all);
        const RunDirectory run = knownRuns().front();
        const RunData stopped = RunData::load(run);
        QCOMPARE(stopped.settings().training.epochs.value_or(0), int64_t{50});
        QCOMPARE(stopped.settings().training.lr, 0.01);
        const Chart loss = ChartBuilder({&stopped}).chart({ChartKind::Loss}, {Axis::Step, 0, 1e6, 100});
        QCOMPARE(std::ranges::count(loss.marks, ChartMark::Kind::Patch, &ChartMark::kind), 1);
        QCOMPARE(stopped.progressAxes().end(Axis::Samples), static_cast<double>(stopped.state().samples));
        QCOMPARE(stopped.state().checkpoints.back().step, stopped.state().step);

        click("exportReport");
        QTRY_VERIFY(bannerText("actionOutcome").startsWith("Wrote"));
        QVERIFY(readFile(run.path() + "/report.html").contains("<h1>&lt;b&gt;trial&lt;/b&gt;</h1>"));

        click("change");
        QTest::keyClicks(&child("changeValue"), "0.002\r");
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Running", timeoutMs);
        QVERIFY(!child("changeValue").isVisible());
        QCOMPARE(RunData::load(run).settings().training.lr, 0.002);
        click("stopOrResume");
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Stopped", timeoutMs);
        click("stopOrResume");
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Running", timeoutMs);
        answerNextMessageBox(QMessageBox::Discard);
        QVERIFY(window_->close());
        QTRY_VERIFY_WITH_TIMEOUT(RunData::load(run).state().step > stopped.state().step + 20, timeoutMs);
    }

    void openingARunWithoutASupervisorTakesItOver() {
        const RunDirectory run =
            launcher_.start(readRunConfig(yaml(), file_, {"training.epochs=50", "cluster.hosts[0].devices=[cpu]"}));
        const auto loadState = [&] { return RunData::load(run).state(); };
        QTRY_VERIFY_WITH_TIMEOUT(loadState().step > 0, timeoutMs);
        const qint64 firstPid = loadState().supervisorPid;
        QCOMPARE(::kill(static_cast<pid_t>(firstPid), SIGKILL), 0);
        QTRY_VERIFY(!run.isLocked());
        window_->open(run.path());
        QTRY_VERIFY_WITH_TIMEOUT(loadState().supervisorPid != firstPid && run.isLocked(), timeoutMs);
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Running", timeoutMs);
    }
};

const bool hasMonitorTest = registerTest<MonitorTest>();

} // namespace paceline

#include "monitor_test.moc"
