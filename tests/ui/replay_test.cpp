// Tests the Monitor page's charts, timeline and logs on generated runs, whose every value is known.

#include "core/runs/directory/log_search.h"
#include "tests/support/generated_run.h"
#include "tests/ui/spike_check.h"
#include "tests/ui/window_fixture.h"
#include "ui/timeline/timeline_view.h"

namespace paceline {

class ReplayTest : public WindowFixture {
    Q_OBJECT

    static constexpr GeneratedRun threeRanks{
        .ranks = 3, .steps = 20'000, .rounds = 400, .timedRounds = 200, .hasIncidents = true};

    /// Writes a generated run, opens it, and waits until the page has read it.
    RunDirectory openGenerated(const GeneratedRun& generated, const QString& name) {
        RunDirectory run = generated.write(QDir::homePath() + "/" + name);
        window_->open(run.path());
        static_cast<void>(QTest::qWaitFor([this] { return state() == "Finished"; }, timeoutMs));
        return run;
    }
    MetricPlot& plot(int number) { return child<MetricPlot>(QString("chart%1").arg(number)); }
    void pick(const QString& button, const QString& entry) {
        QMenu& menu = *child<QPushButton>(button).menu();
        menu.popup({});
        const QList<QAction*> actions = menu.actions();
        const auto found = std::ranges::find(actions, entry, &QAction::text);
        QVERIFY2(found != actions.end(), qPrintable(entry));
        QTest::mouseClick(&menu, Qt::LeftButton, {}, menu.actionGeometry(*found).center());
    }
    /// Moves the pointer to `x` in a chart, and returns the tool tip.
    QString tipAt(int number, double x) {
        const QPointF place(plot(number).xAxis->coordToPixel(x), 40);
        QMouseEvent move(QEvent::MouseMove, place, plot(number).mapToGlobal(place), {}, {}, {});
        QApplication::sendEvent(&plot(number), &move);
        return QToolTip::text();
    }

private Q_SLOTS:
    void aSpikeIsSeenAtEveryZoomAmongManyRanks() {
        const GeneratedRun many{.ranks = 24, .steps = 200'000, .rounds = 4'000, .timedRounds = 100};
        openGenerated(many, "many");
        QCOMPARE(plot(0).chart().bands.size(), 1U);
        QCOMPARE(plot(0).chart().lines.size(), 1U);
        const auto step = static_cast<double>(many.spikeStep());
        QVERIFY(!showsSpike(plot(1), step / 2, GeneratedRun::lossSpike));
        for (int zoom = 0; zoom < 16; ++zoom) {
            const double length = std::ldexp(200'000, -zoom);
            Q_EMIT plot(2).zoomRequested(step - 0.6 * length, step + 0.4 * length);
            QCOMPARE(plot(0).xAxis->range(), plot(2).xAxis->range());
            QVERIFY2(showsSpike(plot(0), step, GeneratedRun::speedSpike), qPrintable(QString::number(zoom)));
            QVERIFY2(showsSpike(plot(1), step, GeneratedRun::lossSpike), qPrintable(QString::number(zoom)));
            QVERIFY(plot(1).pointCount() <= 2 * (4 * plot(1).width() * plot(1).devicePixelRatio() + 2));
        }
        child<QTableWidget>("rankTable").selectRow(1);
        QCOMPARE(plot(0).chart().lines.back().label, "rank 1");
    }

    void axesScalesAndMarks() {
        openGenerated(threeRanks, "axes");
        QCOMPARE(child("chartLegend").accessibleName(), "checkpoint, settings changed, rank lost, not finite");
        QVERIFY(tipAt(1, 16'000).contains("Changed after step 16,000: training.lr=0.01"));
        QVERIFY(tipAt(1, 10'000).contains("not finite") && tipAt(0, 4'000).contains("Rank 2 was lost"));
        const auto isBreak = [](const ChartPoint& point) { return std::isnan(point.y); };
        QCOMPARE(std::ranges::count_if(plot(0).chart().lines.back().points, isBreak), 1);

        Q_EMIT plot(0).zoomRequested(10'000, 15'000);
        child<QComboBox>("chartAxis").setCurrentText("By time");
        QCOMPARE(plot(1).xAxis->range(), QCPRange(102, 152));
        QVERIFY(showsSpike(plot(1), GeneratedRun::secondsAt(threeRanks.spikeStep()), GeneratedRun::lossSpike));
        child<QComboBox>("chartAxis").setCurrentText("By samples");
        QVERIFY(showsSpike(plot(1), static_cast<double>(threeRanks.spikeStep() * 96), GeneratedRun::lossSpike));
        click("wholeRun");
        QVERIFY(plot(1).xAxis->range().contains(20'000 * 96));

        pick("chartOptions1", "Log scale");
        pick("chartOptions1", "Smoothing 0.99");
        QCOMPARE(plot(1).yAxis->scaleType(), QCPAxis::stLogarithmic);
        QCOMPARE(plot(1).chart().note, "log scale, smoothing 0.99");
        pick("chartChoice1", "Learning rate");
        QCOMPARE(plot(1).chart().lines.at(0).points.back().y, 0.0);
        pick("chartChoice1", "own");
        QCOMPARE(plot(1).chart().lines.at(0).label, "rank 2");
    }

    void gpuFiguresAreShownOrSaidToBeAbsent() {
        openGenerated(threeRanks, "cpus");
        child<QTabBar>("chartGroups").setCurrentIndex(4);
        QCOMPARE(plot(0).chart().emptyText, "No rank of this run is on a GPU.");
        GeneratedRun gpus = threeRanks;
        gpus.gpus = true;
        openGenerated(gpus, "gpus");
        QVERIFY(tipAt(0, 5'000).contains("rank 1: 75.0%") && plot(0).chart().lines.size() == 1);
        QVERIFY(plot(2).chart().isEmpty() && plot(2).chart().emptyText.startsWith("NVML"));
        const auto& ranks = child<QTableWidget>("rankTable");
        QCOMPARE(ranks.item(1, 8)->text(), "2.0 GB of 8.0 GB");
        QCOMPARE(ranks.item(0, 8)->text(), "–");
    }

    void anIntervalOfTheTimelineIsBrokenDownByRank() {
        openGenerated(threeRanks, "interval");
        auto& timeline = child<TimelineView>("timeline");
        QTest::mouseClick(&plot(1), Qt::LeftButton, {}, {qRound(plot(1).xAxis->coordToPixel(5'000)), 40});
        QVERIFY(timeline.scale().from < 52 && timeline.scale().to > 52 && !timeline.isFollowing());
        timeline.reveal({50, 54}, {});
        const auto& table = child<QTableWidget>("timeTable");
        QVERIFY(table.isVisible());
        QCOMPARE(table.item(2, 3)->text(), "45.0%");
        QCOMPARE(table.item(2, 6)->text(), "5.0%");

        QWidget* rows = timeline.viewport();
        const auto placeOf = [&](double time) { return QPointF(qRound(timeline.scale().pixelOf(time)), 40); };
        QTest::mousePress(rows, Qt::LeftButton, Qt::ShiftModifier, placeOf(51.42).toPoint());
        QMouseEvent move(QEvent::MouseMove, placeOf(51.75), rows->mapToGlobal(placeOf(51.75)), {}, Qt::LeftButton, {});
        QApplication::sendEvent(rows, &move);
        QTest::mouseRelease(rows, Qt::LeftButton);
        QCOMPARE(table.item(0, 3)->text(), "100.0%");
        QTest::keyClick(&timeline, Qt::Key_Escape);
        QCOMPARE(child<QLabel>("detailCaption").text(), "The whole run");
    }

    void logsAreSearchedWhole() {
        const RunDirectory run = openGenerated(threeRanks, "logs");
        writeFile(run.rankFile(1, 0, "log"), "an early <b>Needle</b>\n" + QByteArray("hay\n").repeated(100'000));
        writeFile(run.rankFile(1, 2, "log"), "10%\rneedle 20%\r30%\n\xff last\n");
        QTest::keyClick(window_.get(), Qt::Key_F, Qt::ControlModifier);
        const auto& log = child<QPlainTextEdit>("log");
        QTRY_VERIFY(log.toPlainText().endsWith("[rank 0] hay\n[rank 2] 30%\n[rank 2] \uFFFD last"));
        QTest::keyClicks(QApplication::focusWidget(), "NEEDLE");
        QTRY_COMPARE(log.toPlainText(), "[rank 0] an early <b>Needle</b>\n[rank 2] needle 20%");
        QCOMPARE(child<QLabel>("logMatches").text(), "Lines found: 2");
        child<QLineEdit>("logSearch").setText("hay");
        QTRY_COMPARE(child<QLabel>("logMatches").text(), "Shown: 1,000 of 100,000 lines");
        writeFile(run.rankFile(1, 1, "log"), QByteArray("hay\n").repeated(2'000));
        const LogMatches both = searchLogs(run, 1, {0, 1, 2}, "hay", 1'000);
        QCOMPARE(std::ranges::count(both.lines, 0, &LogLine::rank), 500);
    }

    void severalRunsAreOpenAtOnce() {
        openGenerated(threeRanks, "first");
        openGenerated({.ranks = 2, .steps = 40'000, .rounds = 100, .timedRounds = 10}, "second & last");
        auto& tabs = child<QTabBar>("runTabs");
        QVERIFY(tabs.isVisible() && tabs.count() == 2);
        QTRY_VERIFY(tabs.width() >= tabs.sizeHint().width() && tabs.height() >= tabs.sizeHint().height());
        child<QCheckBox>("overlayOpenRuns").click();
        QVERIFY(child("chartLegend").accessibleName().startsWith("first, second & last"));
        QVERIFY(tipAt(0, 10'000).contains("first: ") && QToolTip::text().contains("second &amp; last: "));
        QTest::keyClick(window_.get(), Qt::Key_W, Qt::ControlModifier);
        QCOMPARE(child<QTableWidget>("rankTable").rowCount(), 3);
        QVERIFY(!tabs.isVisible() && !plot(0).xAxis->range().contains(30'000));
        QTest::keyClick(window_.get(), Qt::Key_W, Qt::ControlModifier);
        QVERIFY(!child("timeline").isVisible());
    }
};

const bool hasReplayTest = registerTest<ReplayTest>();

} // namespace paceline

#include "replay_test.moc"
