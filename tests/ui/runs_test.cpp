// Tests the Runs page: the list of runs, tags and notes, cloning and deleting, sweeps and comparisons.

#include "core/control/run_management.h"
#include "tests/ui/window_fixture.h"
#include "ui/runs/runs_page.h"

namespace paceline {

class RunsTest : public WindowFixture {
    Q_OBJECT

    enum Column : uint8_t { Tick, Name, State, Tags = 8 };

    QTableView& table() { return child<QTableView>("runTable"); }

    QStringList column(Column which) {
        QStringList cells;
        for (int row = 0; row < table().model()->rowCount(); ++row) {
            cells << table().model()->index(row, which).data().toString();
        }
        return cells;
    }

    void clickRun(const QString& name, Column where = Name) {
        const QModelIndex cell = table().model()->index(static_cast<int>(column(Name).indexOf(name)), where);
        QVERIFY2(cell.isValid(), qPrintable(name));
        QTest::mouseClick(table().viewport(), Qt::LeftButton, {}, table().visualRect(cell).center());
    }

    /// Returns the cells of the comparison table's row with that label, one for each run.
    QStringList compared(const QString& label) {
        const auto& cells = child<QTableWidget>("comparisonTable");
        QStringList texts;
        for (int row = 0; row < cells.rowCount(); ++row) {
            for (int run = 0; run < cells.columnCount(); ++run) {
                if (cells.verticalHeaderItem(row)->text() == label) {
                    texts << cells.item(row, run)->text();
                }
            }
        }
        return texts;
    }

    void retype(const QString& name, const QString& text) {
        auto& input = child<QLineEdit>(name);
        input.setFocus();
        input.selectAll();
        QTest::keyClick(&input, Qt::Key_Delete);
        QTest::keyClicks(&input, text);
    }

    RunConfig demo(const QStringList& overrides) { return readRunConfig(readRunFile(file_).text, file_, overrides); }

    /// Launches a run that fails at once.
    RunDirectory failedRun(const QString& name) {
        return launcher_.start(demo({"name=" + name, "cluster.hosts[0].python=/nowhere/python"}));
    }

    /// Searches the list, and waits until the runs found have these states. The search hides the runs of other tests.
    void showRuns(const QString& search, const QStringList& states) {
        click("runs");
        retype("runSearch", search);
        QTRY_COMPARE_WITH_TIMEOUT(column(State), states, timeoutMs);
    }

private Q_SLOTS:
    void aFailedRunSaysWhyAndIsListed() {
        type("cluster.hosts[0].python", "/nowhere/python");
        click("launch");
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Failed", timeoutMs);
        QVERIFY(bannerText("runNotice").startsWith("Host here: There is no interpreter at /nowhere/python"));
        click("runs");
        QTRY_COMPARE_WITH_TIMEOUT(column(State).value(0), "Failed", timeoutMs);
        clickRun(column(Name).first());
        QVERIFY(child<QLabel>("runRemark").text().startsWith("Host here: There is no interpreter"));
        click("openRun");
        QTRY_VERIFY(child("runNotice").isVisible());
    }

    void runsAreTaggedSortedClonedAndDeleted() {
        const RunDirectory ten = failedRun("kept-10");
        const RunDirectory two = failedRun("kept-2");
        const RunDirectory three = failedRun("kept-3");
        showRuns("KEPT", {"Failed", "Failed", "Failed"});
        QCOMPARE(column(Name), QStringList({"kept-3", "kept-2", "kept-10"}));
        clickRun("kept-2");
        QHeaderView& header = *table().horizontalHeader();
        QTest::mouseClick(header.viewport(), Qt::LeftButton, {}, {header.sectionViewportPosition(Name) + 20, 8});
        QCOMPARE(column(Name), QStringList({"kept-2", "kept-3", "kept-10"}));

        retype("runTags", "best, <b>");
        child("runNote").setFocus();
        QTest::keyClicks(&child("runNote"), "Try again");
        clickRun("kept-10");
        QTRY_COMPARE_WITH_TIMEOUT(column(Tags), QStringList({"best, <b> · Try again", "", ""}), timeoutMs);
        QCOMPARE(readNotes(two), RunNotes({"best", "<b>"}, "Try again"));
        // A note that can't be saved is still in the editor when its run is selected again.
        const QString tooLong(maxNoteLength + 1, 'x');
        child<QPlainTextEdit>("runNote").setPlainText(tooLong);
        clickRun("kept-3");
        QTRY_VERIFY_WITH_TIMEOUT(bannerText("runsOutcome").contains("Shorten it"), timeoutMs);
        clickRun("kept-10");
        QCOMPARE(child<QPlainTextEdit>("runNote").toPlainText(), tooLong);
        child<QPlainTextEdit>("runNote").clear();

        clickRun("kept-3", Tick);
        answerNextMessageBox(QMessageBox::Cancel);
        click("deleteRun");
        QVERIFY(child("deleteRun").isEnabled() && RunDirectory::isRun(ten.path()));
        answerNextMessageBox(QMessageBox::Yes);
        click("deleteRun");
        QTRY_COMPARE_WITH_TIMEOUT(column(Name), QStringList{"kept-2"}, timeoutMs);
        QVERIFY(!QFileInfo::exists(ten.path()) && !QFileInfo::exists(three.path()));

        retype("runSearch", "tag:bes");
        click("clearSearch");
        retype("runSearch", "tag:best again");
        clickRun("kept-2");
        QTRY_VERIFY_WITH_TIMEOUT(child("cloneRun").isEnabled(), timeoutMs);
        click("cloneRun");
        QTRY_VERIFY_WITH_TIMEOUT(yaml().contains("name: kept-2"), timeoutMs);
        QVERIFY(QFileInfo::exists(QDir::homePath() + "/trial-copy.yaml"));
    }

    void aNoteIsSavedWhenTheWindowCloses() {
        const RunDirectory run = failedRun("noted");
        showRuns("noted", {"Failed"});
        clickRun("noted");
        QTest::keyClicks(&child("runNote"), "Last words");
        window_.reset();
        QCOMPARE(readNotes(run).note, "Last words");
    }

    void aSweepIsCheckedQueuedAndCancelled() {
        const RunDirectory ahead =
            launcher_.start(demo({"name=held", "training.epochs=1000", "cluster.hosts[0].devices=[cpu]"}));
        type("name", "held");
        click("runs");
        click("newSweep");
        retype("sweepValues", "0.1, -1");
        QTRY_VERIFY_WITH_TIMEOUT(child<QLabel>("sweepHelp").text().startsWith("Must be"), timeoutMs);
        QVERIFY(!child("queueSweep").isEnabled());
        retype("sweepValues", "0.1, 0.2");
        QTRY_VERIFY_WITH_TIMEOUT(child("queueSweep").isEnabled(), timeoutMs);
        click("queueSweep");
        QTRY_COMPARE_WITH_TIMEOUT(compared("training.lr"), QStringList({"0.1", "0.2"}), timeoutMs);
        QCOMPARE(compared("State"), QStringList({"queued", "queued"}));

        const auto inSidebar = [this] {
            QStringList entries;
            for (const QWidget* entry : window_->findChildren<QWidget*>("activeRun")) {
                if (entry->isVisible()) {
                    entries << entry->findChildren<QLabel*>().first()->text();
                }
            }
            return entries;
        };
        QTRY_COMPARE_WITH_TIMEOUT(inSidebar().size(), 3, timeoutMs);
        QCOMPARE(inSidebar().first(), "held");
        QCOMPARE(inSidebar().filter("held lr=").size(), 2);

        click("leaveComparison");
        showRuns("held lr=", {"Queued", "Queued"});
        clickRun("held lr=0.1");
        QTRY_VERIFY_WITH_TIMEOUT(child<QLabel>("runRemark").text().contains(ahead.folderName()), timeoutMs);
        QVERIFY(!child("deleteRun").isEnabled());
        QCOMPARE(child<QPushButton>("stopRun").text(), "Cancel");
        click("stopRun");
        QTRY_COMPARE_WITH_TIMEOUT(column(State), QStringList({"Queued", "Stopped"}), timeoutMs);
        QTRY_VERIFY_WITH_TIMEOUT(child("queueRun").isEnabled(), timeoutMs);
        click("queueRun");
        QTRY_COMPARE_WITH_TIMEOUT(column(State), QStringList({"Queued", "Queued"}), timeoutMs);
        QTRY_VERIFY_WITH_TIMEOUT(child("stopRun").isEnabled(), timeoutMs);
        clickRun("held lr=0.2", Tick);
        click("compareRuns");
        click("stopCompared");
        QTRY_COMPARE_WITH_TIMEOUT(compared("State"), QStringList({"stopped", "stopped"}), timeoutMs);
        QTRY_COMPARE_WITH_TIMEOUT(inSidebar(), QStringList{"held"}, timeoutMs);
    }

    void aSweepRefusesAnAmbiguousNumberAndForgetsAnotherFilesTick() {
        type("training.lr", "1,500");
        click("runs");
        click("newSweep");
        QVERIFY(bannerText("sweepNotice").contains("'1,500' could be") && !child("sweepPolicies").isEnabled());
        child<QCheckBox>("sweepInstall").setChecked(true);
        window_->findChild<RunsPage*>()->setSweepSource(readRunConfig(yaml(), QDir::homePath() + "/other.yaml"));
        QVERIFY(!child<QCheckBox>("sweepInstall").isChecked() && child("sweepPolicies").isEnabled());
    }

    void figuresAreNotWrittenThroughALink() {
        const RunDirectory run = RunDirectory::create(QDir::homePath() + "/received", "received", {});
        const QByteArray before = readFile(file_);
        QVERIFY(QFile::link(file_, run.path() + "/figures.json"));
        RunFigures figures;
        figures.stage = RunStage::Finished;
        storeFigures(run, 7, figures);
        QVERIFY(readFile(file_) == before && storedFigures(run, 7).has_value());
    }

    void theThreePoliciesAreComparedInOneAction() {
        const QStringList brief = {"training.steps=12", "training.eval_every=0", "training.scheduler=constant",
                                   "cluster.hosts[0].devices=[cpu, cpu]"};
        writeFile(file_, demo(brief).text.toUtf8());
        window_->open(file_);
        window_->findChild<ConfigurePage*>()->reveal("ddp.policy");
        click("comparePolicies");
        QTRY_COMPARE_WITH_TIMEOUT(compared("State"), QStringList(3, "finished"), 2 * timeoutMs);
        QVERIFY(child("comparisonTable").isVisible());
        QTRY_COMPARE(child("overlay").findChild<QWidget*>("chart1")->property("pointCount").toInt(), 3 * 2 * 12);
        QCOMPARE(compared("ddp.policy"), QStringList({"sync", "cadence", "async"}));
        QCOMPARE(compared("Steps"), QStringList(3, "12/12"));
        QCOMPARE(compared("Loss").filter(QRegularExpression(R"(\d\.\d+$)")).size(), 3);
    }

    void theCatalogIsQuietUntilSomethingChanges() {
        const RunDirectory run = failedRun("quiet");
        QTRY_VERIFY_WITH_TIMEOUT(!run.isLocked(), timeoutMs);
        RunLister lister;
        const size_t count = lister.list().size();
        const qint64 revision = lister.revision();
        QCOMPARE(lister.list().size(), count);
        QCOMPARE(lister.revision(), revision);
        changeNote(run, "a");
        QCOMPARE(lister.list().front().notes.note, "a");
        QVERIFY(lister.revision() > revision);
        deleteRun(run);
        QCOMPARE(lister.list().size(), count - 1);
    }
};

const bool hasRunsTest = registerTest<RunsTest>();

} // namespace paceline

#include "runs_test.moc"
