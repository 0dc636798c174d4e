#include "core/journal/run_data.h"
#include "core/journal/run_index.h"
#include "core/support/files.h"
#include "tests/support/registry.h"
#include "ui/figures/charts.h"
#include "ui/plan/stage_map.h"
#include "ui/shell/main_window.h"
#include "ui/timeline/timeline_view.h"
#include "ui/widgets/banner.h"

#include <QtWidgets>

#include <csignal>

namespace paceline {

/// Drives the real window, with real ranks behind it.
class WindowTest : public QObject {
    Q_OBJECT

    static constexpr int patience = 120'000;

    Theme theme_{false};
    Launcher launcher_{QCoreApplication::applicationDirPath() + "/paceline", true};
    std::unique_ptr<MainWindow> window_;
    QString file_ = QDir::homePath() + "/trial.yaml";

    template <typename Widget = QWidget>
    Widget& the(const QString& name) {
        auto* widget = window_->findChild<Widget*>(name);
        if (widget == nullptr) {
            qFatal("No widget is named %s", qPrintable(name));
        }
        return *widget;
    }
    void click(const QString& name) {
        QVERIFY2(the(name).isVisible() && the(name).isEnabled(), qPrintable(name));
        QTest::mouseClick(&the(name), Qt::LeftButton);
    }
    void type(const QString& key, const QString& text) {
        for (int tab = 0; !the(key).isVisible() && tab < the<QTabBar>("formTabs").count(); ++tab) {
            the<QTabBar>("formTabs").setCurrentIndex(tab);
        }
        auto& input = the<QLineEdit>(key);
        input.setFocus();
        input.selectAll();
        QTest::keyClick(&input, Qt::Key_Delete);
        QTest::keyClicks(&input, text);
        QTest::keyClick(&input, Qt::Key_Return);
    }
    QString yaml() { return the<QPlainTextEdit>("yaml").toPlainText(); }
    QString state() { return the<QLabel>("runState").text(); }
    QString bannerText(const char* name) { return dynamic_cast<Banner&>(the(name)).text(); }
    int points(const QString& chart) { return the(chart + "Chart").property("pointCount").toInt(); }

    /// Presses a button of the next message box.
    static void answer(QMessageBox::StandardButton button) {
        QTimer::singleShot(50, [button] {
            if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
                box->button(button)->click();
            } else {
                answer(button);
            }
        });
    }

private Q_SLOTS:
    void initTestCase() {
        QVERIFY2(qEnvironmentVariableIsSet("PACELINE_TEST_ENGINES"), "Run this through packaging/test.sh");
        QVERIFY(QDir().mkpath(dataFolder()));
        QVERIFY(QFile::link(qEnvironmentVariable("PACELINE_TEST_ENGINES"), dataFolder() + "/engines"));
    }
    void init() {
        writeFile(file_, readFile(":/examples/fashion-cnn.yaml").replace("\n", "\r\n"));
        window_ = std::make_unique<MainWindow>(theme_, launcher_);
        window_->show();
        window_->activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(window_.get()));
        window_->open(file_);
    }
    void cleanup() {
        window_.reset();
        for (const RunDirectory& run : knownRuns()) {
            launcher_.command(run, Command::Kill);
            QTRY_VERIFY_WITH_TIMEOUT(!run.isLocked(), patience);
        }
    }

    void openEditLaunchWatchStopResumeExport() {
        type("name", "<b>trial</b>");
        type("training.epochs", "50");
        type("cluster.hosts[0].devices", "cpu, cpu, cpu");
        click("launch");
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Running", patience);
        QTRY_VERIFY_WITH_TIMEOUT(points("throughput") > 6 && points("loss") > 20 && points("divergence") > 4, patience);
        const int seen = points("throughput");
        QTRY_VERIFY_WITH_TIMEOUT(points("throughput") > seen, patience);
        auto& timeline = the<TimelineView>("timeline");
        QTRY_VERIFY(timeline.blockCount() > 20);
        QCOMPARE(the<QTableWidget>("rankTable").rowCount(), 3);
        for (int tab = 2; tab >= 0; --tab) {
            the<QTabBar>("tuningTabs").setCurrentIndex(tab);
            QCOMPARE(the("tuningChart").accessibleName(), the<QTabBar>("tuningTabs").tabText(tab));
            QVERIFY(the("tuningChart").isVisible() && points("tuning") > 1);
        }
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
        the<QComboBox>("metricChoice").setCurrentText("lr");
        QCOMPARE(the("lossChart").accessibleName(), "lr");
        the<QComboBox>("metricChoice").setCurrentIndex(0);

        click("stopOrResume");
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Stopped", patience);
        const int all = points("loss");
        QTest::keyClick(&the("throughputChart"), Qt::Key_Plus);
        QVERIFY(points("loss") < all);
        const RunDirectory run = knownRuns().front();
        const RunData stopped = RunData::load(run);
        QCOMPARE(stopped.settings().value("training")["epochs"], 50);
        QCOMPARE(stopped.settings().value("training")["lr"], 0.01);
        QCOMPARE(chartOf({ChartKind::Loss}, stopped, 0, 1e6, 100).patchSteps.size(), 1);
        QCOMPARE(stopped.state().checkpoints.back().step, stopped.state().step);

        click("exportReport");
        QTRY_VERIFY(bannerText("actionOutcome").startsWith("Wrote"));
        QVERIFY(readFile(run.path() + "/report.html").contains("<h1>&lt;b&gt;trial&lt;/b&gt;</h1>"));

        click("stopOrResume");
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Running", patience);
        answer(QMessageBox::Discard);
        QVERIFY(window_->close());
        QTRY_VERIFY_WITH_TIMEOUT(RunData::load(run).state().step > stopped.state().step + 20, patience);
    }

    void aFailedRunSaysWhyAndIsListed() {
        type("cluster.hosts[0].python", "/nowhere/python");
        click("launch");
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Failed", patience);
        QVERIFY(bannerText("runNotice").startsWith("Host here: There is no interpreter at /nowhere/python"));
        click("runs");
        QTRY_VERIFY(the<QTableWidget>("runTable").rowCount() > 0 &&
                    the<QTableWidget>("runTable").item(0, 1)->text() == "Failed");
        click("openRun");
        QTRY_VERIFY(the("runNotice").isVisible());
    }

    void hostsAreCheckedAndALoginAsksInADialog() {
        // A proxy that asks as ssh would, and tells what it was answered.
        const QString config = QDir::homePath() + "/ssh_config";
        writeFile(config, "ProxyCommand sh -c 'echo told $(\"$SSH_ASKPASS\" \"<b>Code</b>:\") >&2'\n");
        type("cluster.hosts[0].devices", "cpu");
        type("cluster.ssh_config", config);
        click("addHost");
        type("cluster.hosts[1].ssh", "box");
        const auto reply = [this](const QString& text) {
            QTRY_VERIFY_WITH_TIMEOUT(window_->findChild<QDialog*>("question") != nullptr, patience);
            QCOMPARE(the<QLabel>("prompt").text(), "<b>Code</b>:");
            QCOMPARE(the<QLineEdit>("secret").echoMode(), QLineEdit::Password);
            QTest::keyClicks(&the("secret"), text + "\r");
        };
        const auto verdicts = [this] {
            QStringList words;
            std::ranges::for_each(window_->findChildren<QLabel*>("verdict"),
                                  [&](const QLabel* one) { words << one->text(); });
            return words.join(", ");
        };
        click("hosts");
        QCOMPARE(verdicts(), "Not checked, Not checked");
        click("check");
        reply("123");
        QTRY_COMPARE_WITH_TIMEOUT(verdicts(), "Ready, Failed", patience);
        QVERIFY(std::ranges::any_of(window_->findChildren<QLabel*>(),
                                    [](const QLabel* label) { return label->text().contains("told 123"); }));
        click("check");
        QTRY_VERIFY_WITH_TIMEOUT(window_->findChild<QDialog*>("question") != nullptr, patience);
        click("check"); // Now Cancel.
        QTRY_COMPARE_WITH_TIMEOUT(the<QPushButton>("check").text(), "Check", patience);

        click("configure");
        click("launch");
        reply("456");
        QTRY_VERIFY_WITH_TIMEOUT(bannerText("runNotice").contains("told 456"), patience);

        click("configure");
        window_->findChildren<QPushButton*>("removeHost").last()->click();
        click("hosts");
        click("check");
        QTRY_COMPARE_WITH_TIMEOUT(bannerText("checkNotice"), "The check passed.", patience);
        QVERIFY(the("prediction").findChild<QProgressBar*>()->value() == 100);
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

    void formsAndTextStayInStepAndSaveAsTheyWereSaved() {
        const QString original = yaml();
        type("training.batch_size", "0,5");
        QVERIFY(the<QLabel>("training.batch_size.help").text().contains("has a comma"));
        QVERIFY(!the("launch").isEnabled() && the("launch").toolTip().contains("training.batch_size"));
        type("training.batch_size", "128");
        QVERIFY(the("launch").isEnabled());
        QCOMPARE(yaml(), QString(original).replace("64  # per rank", "128  # per rank"));

        auto& pane = the<QPlainTextEdit>("yaml");
        QVERIFY(pane.find("epochs: "));
        pane.moveCursor(QTextCursor::EndOfLine, QTextCursor::KeepAnchor);
        pane.setFocus();
        QTest::keyClicks(&pane, "epochs: 77");
        QTRY_COMPARE(the<QLineEdit>("training.epochs").text(), "77");
        click("save");
        QCOMPARE(readFile(file_), yaml().toUtf8().replace("\n", "\r\n"));
        while (pane.document()->isUndoAvailable()) {
            pane.undo();
        }
        QCOMPARE(yaml(), original);
        answer(QMessageBox::Cancel);
        QVERIFY(!window_->close());
    }

    void layersAndHostsAreEditedInForms() {
        const QString original = yaml();
        type("workload.model.layers[7]", "out_features: 64, bias: no");
        QVERIFY(yaml().contains("- {type: linear, out_features: 64, bias: no}"));
        type("workload.model.layers[7]", "out_features: [");
        QVERIFY(!the("launch").isEnabled());
        type("workload.model.layers[7]", "out_features: 128");
        click("addLayer");
        QVERIFY(yaml().contains("out_features: 10}\n      - {type: relu}\n"));
        window_->findChildren<QPushButton*>("removeLayer").last()->click();

        type("cluster.hosts[0].max_batch_size", "8");
        type("cluster.hosts[0].max_batch_size", "");
        click("addHost");
        type("cluster.hosts[1].ssh", "me@box:2222");
        type("cluster.hosts[1].devices", "cpu:0, cpu:1");
        QVERIFY2(yaml().contains("- {name: host2, ssh: me@box:2222, devices: [cpu:0, cpu:1]}"), qPrintable(yaml()));
        window_->findChildren<QPushButton*>("removeHost").last()->click();
        QCOMPARE(yaml(), original);
    }

    void aFileThatCannotBeOpenedChangesNothing() {
        const QString original = yaml();
        window_->open("absent.yaml");
        QVERIFY(bannerText("windowError").contains("absent.yaml"));
        click("toggleTheme");
        QVERIFY(theme_.isDark());
        QCOMPARE(yaml(), original);
        QVERIFY(window_->close());
    }

    void aPlanIsDraggedMeasuredAndWatched() {
        type("cluster.hosts[0].devices", "cpu, cpu");
        type("model_parallel.pipeline_config.num_stages", "2");
        auto& map = the<StageMap>("stageMap");
        QTRY_VERIFY(map.isVisible() && the("planTimeline").isVisible());
        const auto prediction = [this] { return the<QLabel>("planPrediction").text(); };
        const auto drag = [&](QPointF from, QPointF to, const std::function<void()>& meanwhile) {
            QTest::mousePress(&map, Qt::LeftButton, {}, from.toPoint());
            QMouseEvent move(QEvent::MouseMove, to, map.mapToGlobal(to), Qt::NoButton, Qt::LeftButton, {});
            QApplication::sendEvent(&map, &move);
            meanwhile();
            QTest::mouseRelease(&map, Qt::LeftButton, {}, to.toPoint());
        };
        const QString automatic = prediction();
        const QImage before = the("planTimeline").grab().toImage();
        drag(map.chipOf(8, 1).center(), map.chipOf(8, 0).center(), [&] {
            QVERIFY(prediction() != automatic && the("planTimeline").grab().toImage() != before);
            QVERIFY(!yaml().contains("layer_placement"));
        });
        QVERIFY2(yaml().contains("8: {stage: 0}") && yaml().contains("9: {stage: 1}"), qPrintable(yaml()));
        drag({map.edgeOf(9), 8}, {map.edgeOf(3), 8}, [] {});
        QVERIFY(yaml().contains("2: {stage: 0}") && yaml().contains("3: {stage: 1}") && !yaml().contains("9: {stage"));
        QTest::keyClick(&map, Qt::Key_Up);
        QVERIFY(yaml().contains("9: {stage: 1}"));
        click("placeAutomatically");
        QCOMPARE(prediction(), automatic);

        click("measurePlan");
        QTRY_VERIFY2_WITH_TIMEOUT(prediction().contains("samples/s"), qPrintable(bannerText("planNotice")), patience);
        click("launch");
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Running", patience);
        QTRY_VERIFY_WITH_TIMEOUT(the<TimelineView>("timeline").blockCount() > 40, patience);
        const RunData data = RunData::load(knownRuns().front());
        QVERIFY(data.lanes().at(0).compute.total()[static_cast<size_t>(SpanKind::Bubble)] > 0);
        QCOMPARE(data.lanes().at(0).transfer.spans().front().tag, (SpanTag{1, 1, 1}));
    }
};

const bool hasWindowTest = registerTest<WindowTest>();

} // namespace paceline

#include "window_test.moc"
