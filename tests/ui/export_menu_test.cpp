// Tests the exports and the resume entries of a run's menu, and that markup in a user's texts is shown as plain text.

#include "core/runs/directory/run_notes.h"
#include "tests/support/generated_run.h"
#include "tests/ui/window_fixture.h"
#include "ui/plots/metric_plot.h"
#include "ui/runs/history_view.h"
#include "ui/widgets/file_export.h"

namespace paceline {

class ExportMenuTest : public WindowFixture {
    Q_OBJECT

    /// Each name, tag, note, metric and log line of the test's run contains this text.
    static constexpr auto markup = "<i>R&D</i>";

    /// Calls `begin`, and has `fill` answer each dialog that opens meanwhile.
    static void answerDialogsDuring(const std::function<void(QDialog&)>& fill, const std::function<void()>& begin) {
        QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        QTimer watch;
        connect(&watch, &QTimer::timeout, [&] {
            if (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget())) {
                fill(*dialog);
            }
        });
        watch.start(20);
        begin();
    }

    /// Returns a function that answers dialogs. It enters `name` as the file and 2 to 3 as the steps, and confirms all.
    static auto chooseFile(const QString& name) {
        return [name](QDialog& dialog) {
            if (auto* input = dialog.findChild<QLineEdit*>("fileNameEdit")) {
                input->setText(QDir::home().filePath(name));
            } else if (auto* first = dialog.findChild<QLineEdit*>("firstStep")) {
                first->setText("2");
                dialog.findChild<QLineEdit*>("lastStep")->setText("3");
            } else if (auto* box = qobject_cast<QMessageBox*>(&dialog)) {
                box->button(QMessageBox::Yes)->click();
                return;
            }
            dialog.accept();
        };
    }

    /// Exports to the file name `typed`, and checks that the outcome contains `expected`.
    void exportWith(const char* action, const QString& typed, const QString& expected) {
        answerDialogsDuring(chooseFile(typed), [&] { child<QAction>(action).trigger(); });
        QVERIFY(bannerText("actionOutcome").startsWith("Writing"));
        QVERIFY(!child<QAction>("exportCsv").isEnabled() && !child("exportReport").isEnabled());
        QTRY_VERIFY_WITH_TIMEOUT(child<QAction>("exportCsv").isEnabled(), timeoutMs);
        QVERIFY2(bannerText("actionOutcome").contains(expected), qPrintable(bannerText("actionOutcome")));
    }

    static QByteArray written(const QString& name) { return readFile(QDir::home().filePath(name)); }

    /// Collects the window's texts that contain the markup, as Qt draws them, by the kind of place they are in.
    QMultiMap<QString, QString> drawnTexts() {
        QMultiMap<QString, QString> texts;
        const auto add = [&](const char* place, const QString& source, const QString& drawn) {
            if (source.contains("R&")) {
                texts.insert(place, drawn);
            }
        };
        const auto rendered = [](const QString& text) {
            return Qt::mightBeRichText(text) ? QTextDocumentFragment::fromHtml(text).toPlainText() : text;
        };
        const auto addTip = [&](const QString& tip) { add("tip", tip, rendered(tip)); };
        const auto addWithMnemonic = [&](const char* place, const QString& text) {
            add(place, text, text.section('\t', 0, 0).replace(QRegularExpression("&(.)"), "\\1"));
        };
        // A menu that fills itself as it opens deletes its old submenus.
        const QList<QMenu*> menus = window_->findChildren<QMenu*>();
        for (const QPointer<QMenu>& menu : QList<QPointer<QMenu>>(menus.begin(), menus.end())) {
            if (menu) {
                Q_EMIT menu->aboutToShow();
            }
        }
        for (QWidget* widget : window_->findChildren<QWidget*>()) {
            addTip(widget->toolTip());
            if (const auto* label = qobject_cast<QLabel*>(widget)) {
                add("label", label->text(), label->textFormat() == Qt::PlainText ? label->text() : "markup allowed");
            } else if (const auto* button = qobject_cast<QAbstractButton*>(widget)) {
                addWithMnemonic("button", button->text());
            } else if (const auto* log = qobject_cast<QPlainTextEdit*>(widget)) {
                add("log", log->toPlainText(), log->toPlainText());
            } else if (const auto* tabs = qobject_cast<QTabBar*>(widget)) {
                for (int tab = 0; tab < tabs->count(); ++tab) {
                    addWithMnemonic("tab", tabs->tabText(tab));
                    addTip(tabs->tabToolTip(tab));
                }
            } else if (auto* menu = qobject_cast<QMenu*>(widget)) {
                for (const QAction* action : menu->actions()) {
                    addWithMnemonic("menu", action->text());
                }
            } else if (const auto* table = qobject_cast<QTableView*>(widget)) {
                const QAbstractItemModel& cells = *table->model();
                for (int cell = 0; cell < cells.rowCount() * cells.columnCount(); ++cell) {
                    const QModelIndex index = cells.index(cell / cells.columnCount(), cell % cells.columnCount());
                    add("cell", index.data().toString(), index.data().toString());
                    addTip(index.data(Qt::ToolTipRole).toString());
                }
            }
        }
        return texts;
    }

    RunDirectory trainWithMarkup() {
        const QString folder = QDir::homePath() + "/marked";
        QDir().mkpath(folder);
        writeFile(folder + "/marked.py", R"(import torch
class Marked:
    def __init__(self, config):
        print("<i>R&D</i> =1+1", flush=True)
    def model(self):
        return torch.nn.Linear(2, 1)
    def dataset(self, split):
        return torch.rand(64, 2) if split == "train" else None
    def loss(self, model, batch):
        return model(batch).square().mean(), {"=\t<i>R&D</i>": 1}
)");
        const QString text = R"({name: "<i>R&D</i>", training: {steps: 5}, cluster: {hosts: [{devices: [cpu]}]},
                                 workload: {runtime: {workload_factory: "marked:Marked"}}})";
        return launcher_.start(readRunConfig(text, folder + "/run.yaml", {}));
    }

private Q_SLOTS:
    void aChartAndTheTimelineAreSavedAsTheyAreShown() {
        const GeneratedRun generated{.ranks = 2, .steps = 20'000, .rounds = 400, .timedRounds = 200};
        window_->open(generated.write(QDir::home().filePath("pictured")).path());
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Finished", timeoutMs);
        Q_EMIT child<MetricPlot>("chart1").zoomRequested(12'000, 13'000);
        QMenu& menu = *child<QPushButton>("chartOptions1").menu();
        for (const QString name : {"loss.svg", "loss.pdf", "loss"}) {
            Q_EMIT menu.aboutToShow();
            answerDialogsDuring(chooseFile(name), [&] { menu.actions().last()->trigger(); });
            QTRY_VERIFY_WITH_TIMEOUT(bannerText("chartSaved").startsWith("Wrote"), timeoutMs);
        }
        QVERIFY(written("loss.svg").contains(">Loss<") && written("loss.svg").contains(">12.5k<"));
        QVERIFY(!written("loss.svg").contains(">20k<") && written("loss.pdf").startsWith("%PDF"));
        QCOMPARE(QImage::fromData(written("loss.png"), "PNG").width(), 1584);

        answerDialogsDuring(chooseFile("timeline.svg"), [&] { click("saveTimeline"); });
        QTRY_VERIFY_WITH_TIMEOUT(bannerText("timelineSaved").startsWith("Wrote"), timeoutMs);
        QVERIFY(written("timeline.svg").contains(">1 generated · cpu<") && written("timeline.svg").contains(">200 s<"));
        QVERIFY(child("chartSaved").isHidden() && !child("timelineSaved").isHidden());
    }

    void aRunWithMarkupIsShownAsTextAndExported() {
        const RunDirectory run = trainWithMarkup();
        changeTags(run, {markup}, {});
        changeNote(run, markup);
        // The metric's name contains a tab. In this width it fits above its chart only if the tab counts as a space.
        window_->resize(850, 800);
        window_->open(run.path());
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Finished", timeoutMs);
        // The supervisor's journal may be read before the rank's, which has the metric.
        auto& chartTabs = child<QTabBar>("chartGroups");
        QTRY_VERIFY_WITH_TIMEOUT(chartTabs.isTabVisible(2), timeoutMs);
        chartTabs.setCurrentIndex(2);
        QTest::keyClick(window_.get(), Qt::Key_F, Qt::ControlModifier);
        QTRY_VERIFY_WITH_TIMEOUT(child<QPlainTextEdit>("log").toPlainText().contains("<i>R&D</i> =1+1"), timeoutMs);

        exportWith("exportCsv", "lr-0.1", "lr-0.1.csv");
        QVERIFY(written("lr-0.1.csv").contains("\"'=\t<i>R&D</i>\""));
        exportWith("exportTrace", "trace.json.gz", "Wrote");
        QVERIFY(written("trace.json.gz").startsWith("\x1f\x8b"));
        writeFile(QDir::home().filePath("some.json"), "old");
        exportWith("exportTraceSteps", "some", "some.json");
        QCOMPARE(written("some.json").count(R"("name":"step")"), 2);
        exportWith("exportTensorBoard", "marked", "-events");
        QCOMPARE(QDir(QDir::homePath() + "/marked/" + run.folderName() + "-events").entryList({"events.*"}).size(), 1);
        exportWith("exportModel", "weights.pt", "of step 5");
        QVERIFY(written("weights.pt").startsWith("PK"));
        exportWith("exportReportAs", "sent", "sent.html");
        QVERIFY(written("sent.html").contains("&lt;i&gt;R&amp;D"));
        exportWith("exportTrace", run.path() + "/run.json", "a run's own files");

        const QString report = run.path() + "/report.html";
        writeFile(report, "my notes");
        answerNextMessageBox(QMessageBox::No);
        click("exportReport");
        QCOMPARE(readFile(report), "my notes");
        answerNextMessageBox(QMessageBox::Yes);
        click("exportReport");
        QTRY_VERIFY(readFile(report).startsWith("<!DOCTYPE html>"));

        click("runs");
        Q_EMIT window_->findChild<HistoryView*>()->comparisonRequested({run, run});
        answerDialogsDuring(chooseFile("both"), [&] { click("exportComparison"); });
        QTRY_VERIFY_WITH_TIMEOUT(bannerText("comparisonOutcome").startsWith("Wrote"), timeoutMs);
        QVERIFY(written("both.html").contains("&lt;i&gt;R&amp;D"));

        const QString places = "button, cell, label, log, menu, tip";
        QTRY_COMPARE_WITH_TIMEOUT(drawnTexts().uniqueKeys().join(", "), places, 5000);
        for (const QString& text : drawnTexts()) {
            QVERIFY2(text.contains(markup), qPrintable(text));
        }
    }

    void theBestWeightsAreExportedAndResumedAndChangedDataIsAskedAbout() {
        const QString folder = QDir::homePath() + "/overfit";
        QDir().mkpath(folder + "/data");
        writeFile(folder + "/data/rows", "first");
        writeFile(folder + "/overfit.py", R"(import torch
class Overfit:
    def __init__(self, config):
        self.steps = 0
    def model(self):
        return torch.nn.Linear(2, 1)
    def dataset(self, split):
        return torch.rand(32, 2)
    def loss(self, model, batch):
        self.steps += 1
        return model(batch).square().mean()
    def evaluate(self, model, batch):
        return {"loss": abs(self.steps - 2)}
)");
        const QString text = R"({training: {epochs: 6}, cluster: {hosts: [{devices: [cpu]}]},
                                 workload: {runtime: {workload_factory: "overfit:Overfit"}, dataset: {root: data}}})";
        const RunDirectory run = launcher_.start(readRunConfig(text, folder + "/run.yaml", {}));
        window_->open(run.path());
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Finished", timeoutMs);
        exportWith("exportBestModel", "best.pt", "of step 2");

        writeFile(folder + "/data/rows", "second");
        Q_EMIT child<QPushButton>("moreActions").menu()->aboutToShow();
        QVERIFY(!child<QAction>("fetchOutputs").isEnabled() && child<QAction>("resumeFromBest").isEnabled());
        child<QAction>("resumeFromBest").trigger();
        QTRY_VERIFY(bannerText("runNotice").contains("another hash"));
        child("runNotice").findChild<QPushButton*>("bannerAction")->click();
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Finished", timeoutMs);
        QCOMPARE(RunData::load(run).state().firstSteps.at(3), 2);
    }

    void anExportIsCancelledAndAFileKeptOnRequest() {
        Banner banner("outcome");
        FileExport exports(banner);
        const auto untilCancelled = [](const QString& path, const std::atomic<bool>& cancelled) -> FileExport::Result {
            const QDeadlineTimer deadline(timeoutMs);
            while (!cancelled && !deadline.hasExpired()) {
                QThread::msleep(5);
            }
            throw Failure({"export_cancelled", "Kept " + path.toStdString(), {}});
        };
        writeFile(QDir::home().filePath("kept.csv"), "old");
        bool asked = false;
        const auto decline = [&](QDialog& dialog) {
            if (auto* box = qobject_cast<QMessageBox*>(&dialog)) {
                asked = box->textFormat() == Qt::PlainText;
                box->button(QMessageBox::No)->click();
            } else if (asked) {
                dialog.reject();
            } else {
                chooseFile("kept")(dialog);
            }
        };
        answerDialogsDuring(decline,
                            [&] { exports.askAndWrite("Export", "any", {{"CSV", {".csv"}}}, {untilCancelled, true}); });
        QVERIFY(asked && exports.busyReason().isEmpty());

        exports.writeTo("file", {untilCancelled, true});
        QVERIFY(!exports.busyReason().isEmpty());
        banner.findChild<QPushButton*>("bannerAction")->click();
        QTRY_COMPARE_WITH_TIMEOUT(banner.text(), "Kept file", timeoutMs);
        QVERIFY(exports.busyReason().isEmpty());
    }
};

const bool hasExportMenuTest = registerTest<ExportMenuTest>();

} // namespace paceline

#include "export_menu_test.moc"
