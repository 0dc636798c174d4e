#include "core/runs/directory/run_notes.h"
#include "tests/support/generated_run.h"
#include "tests/ui/window_fixture.h"
#include "ui/plots/metric_plot.h"
#include "ui/runs/history_view.h"
#include "ui/widgets/file_export.h"

namespace paceline {

class ExportMenuTest : public WindowFixture {
    Q_OBJECT

    /// Every string of the user's has this in it.
    static constexpr auto markup = "<i>R&D</i>";

    /// Does `begin`, and has `fill` answer each dialog that opens meanwhile.
    static void answering(const std::function<void(QDialog&)>& fill, const std::function<void()>& begin) {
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

    /// Types `name` into a file dialog, takes steps 2 to 3, and agrees to the rest.
    static auto choosing(const QString& name) {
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

    void exportBy(const char* action, const QString& typed, const QString& said) {
        answering(choosing(typed), [&] { the<QAction>(action).trigger(); });
        QVERIFY(bannerText("actionOutcome").startsWith("Writing"));
        QVERIFY(!the<QAction>("exportCsv").isEnabled() && !the("exportReport").isEnabled());
        QTRY_VERIFY_WITH_TIMEOUT(the<QAction>("exportCsv").isEnabled(), patience);
        QVERIFY2(bannerText("actionOutcome").contains(said), qPrintable(bannerText("actionOutcome")));
    }

    static QByteArray written(const QString& name) { return readFile(QDir::home().filePath(name)); }

    /// What Qt draws of each text that the window holds, by the kind of its place.
    QMultiMap<QString, QString> drawnTexts() {
        QMultiMap<QString, QString> texts;
        const auto add = [&](const char* place, const QString& given, const QString& drawn) {
            if (given.contains("R&")) {
                texts.insert(place, drawn);
            }
        };
        const auto ofMarkup = [](const QString& text) {
            return Qt::mightBeRichText(text) ? QTextDocumentFragment::fromHtml(text).toPlainText() : text;
        };
        const auto addTip = [&](const QString& tip) { add("tip", tip, ofMarkup(tip)); };
        const auto addKeyed = [&](const char* place, const QString& text) {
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
                addKeyed("button", button->text());
            } else if (const auto* log = qobject_cast<QPlainTextEdit*>(widget)) {
                add("log", log->toPlainText(), log->toPlainText());
            } else if (const auto* tabs = qobject_cast<QTabBar*>(widget)) {
                for (int tab = 0; tab < tabs->count(); ++tab) {
                    addKeyed("tab", tabs->tabText(tab));
                    addTip(tabs->tabToolTip(tab));
                }
            } else if (auto* menu = qobject_cast<QMenu*>(widget)) {
                std::ranges::for_each(menu->actions(), [&](const QAction* one) { addKeyed("menu", one->text()); });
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
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Finished", patience);
        Q_EMIT the<MetricPlot>("chart1").zoomRequested(12'000, 13'000);
        QMenu& menu = *the<QPushButton>("chartOptions1").menu();
        for (const QString name : {"loss.svg", "loss.pdf", "loss"}) {
            Q_EMIT menu.aboutToShow();
            answering(choosing(name), [&] { menu.actions().last()->trigger(); });
            QTRY_VERIFY_WITH_TIMEOUT(bannerText("chartSaved").startsWith("Wrote"), patience);
        }
        QVERIFY(written("loss.svg").contains(">Loss<") && written("loss.svg").contains(">12.5k<"));
        QVERIFY(!written("loss.svg").contains(">20k<") && written("loss.pdf").startsWith("%PDF"));
        QCOMPARE(QImage::fromData(written("loss.png"), "PNG").width(), 1584);

        answering(choosing("timeline.svg"), [&] { click("saveTimeline"); });
        QTRY_VERIFY_WITH_TIMEOUT(bannerText("timelineSaved").startsWith("Wrote"), patience);
        QVERIFY(written("timeline.svg").contains(">1 generated · cpu<") && written("timeline.svg").contains(">200 s<"));
        QVERIFY(the("chartSaved").isHidden() && !the("timelineSaved").isHidden());
    }

    void aRunWithMarkupIsShownAsTextAndExported() {
        const RunDirectory run = trainWithMarkup();
        changeTags(run, {markup}, {});
        changeNote(run, markup);
        window_->open(run.path());
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Finished", patience);
        the<QTabBar>("chartGroups").setCurrentIndex(2);
        QTest::keyClick(window_.get(), Qt::Key_F, Qt::ControlModifier);
        QTRY_VERIFY_WITH_TIMEOUT(the<QPlainTextEdit>("log").toPlainText().contains("<i>R&D</i> =1+1"), patience);

        exportBy("exportCsv", "lr-0.1", "lr-0.1.csv");
        QVERIFY(written("lr-0.1.csv").contains("\"'=\t<i>R&D</i>\""));
        exportBy("exportTrace", "trace.json.gz", "Wrote");
        QVERIFY(written("trace.json.gz").startsWith("\x1f\x8b"));
        writeFile(QDir::home().filePath("some.json"), "old");
        exportBy("exportTraceSteps", "some", "some.json");
        QCOMPARE(written("some.json").count(R"("name":"step")"), 2);
        exportBy("exportTensorBoard", "marked", "-events");
        QCOMPARE(QDir(QDir::homePath() + "/marked/" + run.label() + "-events").entryList({"events.*"}).size(), 1);
        exportBy("exportModel", "weights.pt", "of step 5");
        QVERIFY(written("weights.pt").startsWith("PK"));
        exportBy("exportReportAs", "sent", "sent.html");
        QVERIFY(written("sent.html").contains("&lt;i&gt;R&amp;D"));
        exportBy("exportTrace", run.path() + "/run.json", "a run's own files");

        const QString report = run.path() + "/report.html";
        writeFile(report, "my notes");
        answer(QMessageBox::No);
        click("exportReport");
        QCOMPARE(readFile(report), "my notes");
        answer(QMessageBox::Yes);
        click("exportReport");
        QTRY_VERIFY(readFile(report).startsWith("<!DOCTYPE html>"));

        click("runs");
        Q_EMIT window_->findChild<HistoryView*>()->comparisonRequested({run, run});
        answering(choosing("both"), [&] { click("exportComparison"); });
        QTRY_VERIFY_WITH_TIMEOUT(bannerText("comparisonOutcome").startsWith("Wrote"), patience);
        QVERIFY(written("both.html").contains("&lt;i&gt;R&amp;D"));

        const QStringList places = {"button", "cell", "label", "log", "menu", "tip"};
        QTRY_COMPARE_WITH_TIMEOUT(drawnTexts().uniqueKeys(), places, 5000);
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
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Finished", patience);
        exportBy("exportBestModel", "best.pt", "of step 2");

        writeFile(folder + "/data/rows", "second");
        Q_EMIT the<QPushButton>("moreActions").menu()->aboutToShow();
        QVERIFY(!the<QAction>("fetchOutputs").isEnabled() && the<QAction>("resumeFromBest").isEnabled());
        the<QAction>("resumeFromBest").trigger();
        QTRY_VERIFY(bannerText("runNotice").contains("another hash"));
        the("runNotice").findChild<QPushButton*>("bannerAction")->click();
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Finished", patience);
        QCOMPARE(RunData::load(run).state().firstSteps.at(3), 2);
    }

    void anExportIsCancelledAndAFileKeptOnRequest() {
        Banner banner("outcome");
        FileExport exports(banner);
        const auto untilCancelled = [](const QString& path, const std::atomic<bool>& cancelled) -> FileExport::Result {
            for (const QDeadlineTimer deadline(patience); !cancelled && !deadline.hasExpired();) {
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
                choosing("kept")(dialog);
            }
        };
        answering(decline, [&] { exports.ask("Export", "any", {{"CSV", {".csv"}}}, {untilCancelled, true}); });
        QVERIFY(asked && exports.obstacle().isEmpty());

        exports.writeTo("file", {untilCancelled, true});
        QVERIFY(!exports.obstacle().isEmpty());
        banner.findChild<QPushButton*>("bannerAction")->click();
        QTRY_COMPARE_WITH_TIMEOUT(banner.text(), "Kept file", patience);
        QVERIFY(exports.obstacle().isEmpty());
    }
};

const bool hasExportMenuTest = registerTest<ExportMenuTest>();

} // namespace paceline

#include "export_menu_test.moc"
