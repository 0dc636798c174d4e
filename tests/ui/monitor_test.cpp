#include "core/runs/series/run_data.h"
#include "tests/ui/window_fixture.h"
#include "ui/figures/charts.h"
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
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Running", patience);
        QTRY_VERIFY_WITH_TIMEOUT(points(0) > 6 && points(1) > 20 && points(2) > 4, patience);
        const int seen = points(0);
        QTRY_VERIFY_WITH_TIMEOUT(points(0) > seen, patience);
        auto& timeline = the<TimelineView>("timeline");
        QTRY_VERIFY(timeline.blockCount() > 20);
        QTRY_COMPARE(the<QTableWidget>("rankTable").rowCount(), 3);
        const auto showsGroup = [this](int group, const QStringList& titles) {
            the<QTabBar>("chartGroups").setCurrentIndex(group);
            for (int chart = 0; chart < titles.size(); ++chart) {
                QTRY_COMPARE_WITH_TIMEOUT(the(QString("chart%1").arg(chart)).accessibleName(), titles[chart], patience);
                QTRY_VERIFY_WITH_TIMEOUT(points(chart) > 1, patience);
            }
        };
        showsGroup(1, {"Shares", "Anchor", "Overhead", "Waiting"});
        showsGroup(3, {"CPU", "Memory", "Network"});
        showsGroup(0, {"Throughput", "Loss", "Divergence", "Shares"});
        QTRY_VERIFY(window_->findChild<QWidget*>("activeRun") != nullptr);

        const double seconds = timeline.scale().seconds();
        QTest::keyClick(&timeline, Qt::Key_Plus);
        QVERIFY(!timeline.isFollowing() && timeline.scale().seconds() < 0.6 * seconds);
        click("backToLive");
        QVERIFY(timeline.isFollowing());

        click("change");
        for (const auto& [key, value, said] : {std::tuple("training.seed", "1", "cold change"),
                                               {"training.batch_size", "8", "warm change"},
                                               {"training.lr", "fast", "Must be a number"},
                                               {"training.lr", "0.01", "hot change"}}) {
            the<QComboBox>("changeKey").setCurrentText(key);
            the<QLineEdit>("changeValue").setText(value);
            QVERIFY(!the("applyChange").isEnabled());
            QTRY_VERIFY_WITH_TIMEOUT(the<QLabel>("changeVerdict").text().contains(said), patience);
        }
        click("applyChange");
        QTRY_VERIFY_WITH_TIMEOUT(bannerText("actionOutcome").startsWith("All ranks took the change"), patience);

        click("stopOrResume");
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Stopped", patience);
        const int all = points(1);
        QTest::keyClick(&the("chart0"), Qt::Key_Plus);
        QVERIFY(points(1) < all);
        const RunDirectory run = knownRuns().front();
        const RunData stopped = RunData::load(run);
        QCOMPARE(stopped.settings().value("training")["epochs"], 50);
        QCOMPARE(stopped.settings().value("training")["lr"], 0.01);
        const Chart loss = Charts({&stopped}).chart({ChartKind::Loss}, {Axis::Step, 0, 1e6, 100});
        QCOMPARE(std::ranges::count(loss.marks, ChartMark::Kind::Patch, &ChartMark::kind), 1);
        QCOMPARE(stopped.course().end(Axis::Samples), static_cast<double>(stopped.state().samples));
        QCOMPARE(stopped.state().checkpoints.back().step, stopped.state().step);

        click("exportReport");
        QTRY_VERIFY(bannerText("actionOutcome").startsWith("Wrote"));
        QVERIFY(readFile(run.path() + "/report.html").contains("<h1>&lt;b&gt;trial&lt;/b&gt;</h1>"));

        click("change");
        QTest::keyClicks(&the("changeValue"), "0.002\r");
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Running", patience);
        QVERIFY(!the("changeValue").isVisible());
        QCOMPARE(RunData::load(run).settings().value("training")["lr"], 0.002);
        click("stopOrResume");
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Stopped", patience);
        click("stopOrResume");
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Running", patience);
        answer(QMessageBox::Discard);
        QVERIFY(window_->close());
        QTRY_VERIFY_WITH_TIMEOUT(RunData::load(run).state().step > stopped.state().step + 20, patience);
    }

    void openingARunWithoutASupervisorTakesItOver() {
        const RunDirectory run =
            launcher_.start(readRunConfig(yaml(), file_, {"training.epochs=50", "cluster.hosts[0].devices=[cpu]"}));
        const auto now = [&] { return RunData::load(run).state(); };
        QTRY_VERIFY_WITH_TIMEOUT(now().step > 0, patience);
        const qint64 first = now().supervisorPid;
        QCOMPARE(::kill(static_cast<pid_t>(first), SIGKILL), 0);
        QTRY_VERIFY(!run.isLocked());
        window_->open(run.path());
        QTRY_VERIFY_WITH_TIMEOUT(now().supervisorPid != first && run.isLocked(), patience);
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Running", patience);
    }
};

const bool hasMonitorTest = registerTest<MonitorTest>();

} // namespace paceline

#include "monitor_test.moc"
