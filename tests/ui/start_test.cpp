// Tests the Start page: templates, run files for the user's own code, recent files and dropped files.

#include "core/runs/series/run_data.h"
#include "tests/ui/hosts_fixture.h"
#include "ui/editor/configure_page.h"

namespace paceline {

class StartTest : public HostsFixture {
    Q_OBJECT

    const RunConfig& config() { return window_->findChild<ConfigurePage*>()->config(); }
    bool isOnPage(const char* page) { return child<QPushButton>(page).isChecked(); }
    void drop(const QString& path, QWidget* target) {
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(path)});
        QDragEnterEvent enter({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent release({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(target, &enter);
        QApplication::sendEvent(target, &release);
    }

private Q_SLOTS:
    void aNewUserTrainsTheirModelOnTwoHostsWithoutTypingYaml() {
        const LoopbackSshd sshd;
        reopen();
        QVERIFY(isOnPage("start"));
        click("pythonTemplate");
        fill("projectName", "first-try");
        click("createProject");
        QVERIFY(isOnPage("hosts") && config().problems.isEmpty());
        QVERIFY(QFileInfo::exists(QDir::homePath() + "/paceline-projects/first-try/first_try_workload.py"));
        for (const char* host : {"attic", "rack"}) {
            addFirstAliasOf(sshd.config());
            press(host, "cpu");
        }
        press("local", "useHost");
        // The run must last until the lists of active runs have shown it, even on a fast machine.
        window_->findChild<ConfigurePage*>()->document().setUserValue({"training", "epochs"}, "2000");
        click("launchOnHosts");
        QVERIFY(!child("launchOnHosts").isEnabled());
        QTRY_VERIFY_WITH_TIMEOUT(isOnPage("monitor"), timeoutMs);
        const RunDirectory run = knownRuns().front();
        QTRY_VERIFY(window_->findChild<QWidget*>("activeRun") != nullptr);
        auto& entry = child<QPushButton>("activeRun");
        QTRY_VERIFY_WITH_TIMEOUT(entry.isVisible() && entry.isChecked(), timeoutMs);
        QVERIFY(entry.accessibleName().startsWith(run.folderName()));
        click("start");
        QTRY_VERIFY(window_->findChild<QWidget*>("startActiveRun") != nullptr);
        QTRY_VERIFY_WITH_TIMEOUT(child("startActiveRun").accessibleName().contains("step"), timeoutMs);
        click("startActiveRun");
        QVERIFY(isOnPage("monitor"));

        // The model must learn. The template's data has three classes, so guessing gives an accuracy of a third.
        RunData data(run);
        RunReader reader(run);
        double accuracy = 0;
        QSet<QString> hosts;
        const auto hasLearntOrEnded = [&] {
            data.catchUp(reader);
            for (const RankState& rank : data.state().ranks) {
                hosts << rank.host;
            }
            accuracy = data.latest(data.series("val_accuracy")).value_or(0);
            return accuracy > 0.9 || isOver(data.state().stage());
        };
        QTRY_VERIFY_WITH_TIMEOUT(hasLearntOrEnded(), timeoutMs);
        QVERIFY2(accuracy > 0.9, qPrintable(bannerText("runNotice")));
        QCOMPARE(hosts, (QSet<QString>{"attic", "rack"}));
        launcher_.command(run, Command::Kill);
        QTRY_VERIFY_WITH_TIMEOUT(!run.isLocked() && !entry.isVisible(), timeoutMs);
    }

    void aTemplateReplacesNoFile() {
        const QTemporaryDir folder;
        writeFile(folder.filePath("torch_workload.py"), "mine");
        click("start");
        click("pythonTemplate");
        fill("projectFolder", folder.path());
        for (const auto& [name, problem] : {std::pair("torch", "exists"), {"a/b", "Use up to 64"}}) {
            fill("projectName", name);
            QVERIFY(!child("createProject").isEnabled() && child<QLabel>("projectVerdict").text().contains(problem));
        }
        fill("projectName", "late");
        writeFile(folder.filePath("late_workload.py"), "mine");
        click("createProject");
        QVERIFY(isOnPage("start") && child<QLabel>("projectVerdict").text().contains("exists"));
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files), (QStringList{"late_workload.py", "torch_workload.py"}));
        QCOMPARE(readFile(folder.filePath("late_workload.py")), "mine");
        fill("projectFolder", folder.filePath("late_workload.py/below"));
        click("createProject");
        QVERIFY(child<QLabel>("projectVerdict").text().startsWith("Cannot write"));
    }

    void theUsersOwnWorkloadOrScriptGetsARunFile() {
        const QTemporaryDir folder;
        QDir().mkpath(folder.filePath("lab"));
        writeFile(folder.filePath("lab/__init__.py"), {});
        writeFile(folder.filePath("lab/net.py"), "class Net:\n  pass\nclass Job:\n  def dataset(self, split): ...\n");
        drop(folder.filePath("lab/net.py"), window_.get());
        QTRY_VERIFY(child("workloadFile").isVisible());
        click("createProject");
        QVERIFY(isOnPage("hosts") && config().problems.isEmpty());
        QCOMPARE(config().path, folder.filePath("net.yaml"));
        QCOMPARE(config().settings.workload.runtime.workloadFactory, "lab.net:Job");

        writeFile(folder.filePath("my train.py"), "print()");
        click("start");
        click("scriptTemplate");
        QVERIFY(child<QLabel>("projectAbout").text().contains("keeps its own averaging"));
        QVERIFY(!child("createProject").isEnabled());
        fill("scriptFile", folder.filePath("my train.py"));
        fill("scriptArguments", "--note='a");
        QVERIFY(!child("createProject").isEnabled());
        fill("scriptArguments", R"(--lr 1e-3  --note='a: #b' "" null)");
        QTest::keyClick(&child("scriptArguments"), Qt::Key_Return);
        QVERIFY2(isOnPage("hosts") && config().problems.isEmpty(), qPrintable(yaml()));
        QCOMPARE(config().path, folder.filePath("my-train.yaml"));
        QCOMPARE(config().settings.workload.script.args, (QStringList{"--lr", "1e-3", "--note=a: #b", "", "null"}));
    }

    void examplesRecentFilesDropsAndKeysLeadToTheirPages() {
        for (const char* name : {"demoTemplate", "pipelineTemplate"}) {
            click("start");
            click(name);
            QVERIFY(isOnPage("configure") && config().isValid());
            QCOMPARE(yaml().contains("pipeline_config"), name[0] == 'p');
        }
        drop(file_, child<QPlainTextEdit>("yaml").viewport());
        QTRY_COMPARE(config().path, file_);

        reopen();
        const QList<QPushButton*> recent = window_->findChildren<QPushButton*>("recentFile");
        QCOMPARE(recent[0]->accessibleName() + recent[1]->accessibleName(), "trial.yamlfashion-pipeline.yaml");
        QTest::keyClick(recent[2], Qt::Key_Return);
        QVERIFY(isOnPage("configure") && config().path.endsWith("/fashion-cnn.yaml"));
        char key = '1';
        for (const char* page : {"start", "configure", "hosts", "monitor", "runs"}) {
            QTest::keyClick(window_.get(), key, Qt::ControlModifier);
            ++key;
            QTRY_VERIFY(isOnPage(page));
        }
    }
};

const bool hasStartTest = registerTest<StartTest>();

} // namespace paceline

#include "start_test.moc"
