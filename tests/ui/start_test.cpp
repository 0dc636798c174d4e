#include "core/runs/series/run_data.h"
#include "tests/ui/hosts_fixture.h"
#include "ui/editor/configure_page.h"

namespace paceline {

class StartTest : public HostsFixture {
    Q_OBJECT

    const RunConfig& config() { return window_->findChild<ConfigurePage*>()->config(); }
    bool isOn(const char* page) { return the<QPushButton>(page).isChecked(); }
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
        QVERIFY(isOn("start"));
        click("pythonTemplate");
        fill("projectName", "first-try");
        click("createProject");
        QVERIFY(isOn("hosts") && config().problems.isEmpty());
        QVERIFY(QFileInfo::exists(QDir::homePath() + "/paceline-projects/first-try/first_try_workload.py"));
        for (const char* host : {"attic", "rack"}) {
            addFirstAliasOf(sshd.config());
            press(host, "cpu");
        }
        press("local", "useHost");
        // So that no machine is done before the lists have shown it.
        window_->findChild<ConfigurePage*>()->document().setTyped({"training", "epochs"}, "2000");
        click("launchOnHosts");
        QVERIFY(!the("launchOnHosts").isEnabled());
        QTRY_VERIFY_WITH_TIMEOUT(isOn("monitor"), patience);
        const RunDirectory run = knownRuns().front();
        QTRY_VERIFY(window_->findChild<QWidget*>("activeRun") != nullptr);
        auto& entry = the<QPushButton>("activeRun");
        QTRY_VERIFY_WITH_TIMEOUT(entry.isVisible() && entry.isChecked(), patience);
        QVERIFY(entry.accessibleName().startsWith(run.label()));
        click("start");
        QTRY_VERIFY(window_->findChild<QWidget*>("startActiveRun") != nullptr);
        QTRY_VERIFY_WITH_TIMEOUT(the("startActiveRun").accessibleName().contains("step"), patience);
        click("startActiveRun");
        QVERIFY(isOn("monitor"));

        // It learns: guessing among the three arms is right a third of the time.
        RunData data(run);
        RunReader reader(run);
        double accuracy = 0;
        QSet<QString> hosts;
        const auto follow = [&] {
            data.catchUp(reader);
            std::ranges::for_each(data.state().ranks, [&](const RankState& rank) { hosts << rank.host; });
            accuracy = data.latest(data.series("val_accuracy")).value_or(0);
            return accuracy > 0.9 || isOver(data.state().stage());
        };
        QTRY_VERIFY_WITH_TIMEOUT(follow(), patience);
        QVERIFY2(accuracy > 0.9, qPrintable(bannerText("runNotice")));
        QCOMPARE(hosts, (QSet<QString>{"attic", "rack"}));
        launcher_.command(run, Command::Kill);
        QTRY_VERIFY_WITH_TIMEOUT(!run.isLocked() && !entry.isVisible(), patience);
    }

    void aTemplateReplacesNoFile() {
        const QTemporaryDir folder;
        writeFile(folder.filePath("torch_workload.py"), "mine");
        click("start");
        click("pythonTemplate");
        fill("projectFolder", folder.path());
        for (const auto& [name, problem] : {std::pair("torch", "exists"), {"a/b", "Use up to 64"}}) {
            fill("projectName", name);
            QVERIFY(!the("createProject").isEnabled() && the<QLabel>("projectVerdict").text().contains(problem));
        }
        fill("projectName", "late");
        writeFile(folder.filePath("late_workload.py"), "mine");
        click("createProject");
        QVERIFY(isOn("start") && the<QLabel>("projectVerdict").text().contains("exists"));
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files), (QStringList{"late_workload.py", "torch_workload.py"}));
        QCOMPARE(readFile(folder.filePath("late_workload.py")), "mine");
        fill("projectFolder", folder.filePath("late_workload.py/below"));
        click("createProject");
        QVERIFY(the<QLabel>("projectVerdict").text().startsWith("Cannot write"));
    }

    void theUsersOwnWorkloadOrScriptGetsARunFile() {
        const QTemporaryDir folder;
        QDir().mkpath(folder.filePath("lab"));
        writeFile(folder.filePath("lab/__init__.py"), {});
        writeFile(folder.filePath("lab/net.py"), "class Net:\n  pass\nclass Job:\n  def dataset(self, split): ...\n");
        drop(folder.filePath("lab/net.py"), window_.get());
        QTRY_VERIFY(the("workloadFile").isVisible());
        click("createProject");
        QVERIFY(isOn("hosts") && config().problems.isEmpty());
        QCOMPARE(config().path, folder.filePath("net.yaml"));
        QCOMPARE(valueAt(config().settings, "workload.runtime.workload_factory"), "lab.net:Job");

        writeFile(folder.filePath("my train.py"), "print()");
        click("start");
        click("scriptTemplate");
        QVERIFY(the<QLabel>("projectAbout").text().contains("keeps its own averaging"));
        QVERIFY(!the("createProject").isEnabled());
        fill("scriptFile", folder.filePath("my train.py"));
        fill("scriptArguments", "--note='a");
        QVERIFY(!the("createProject").isEnabled());
        fill("scriptArguments", R"(--lr 1e-3  --note='a: #b' "" null)");
        QTest::keyClick(&the("scriptArguments"), Qt::Key_Return);
        QVERIFY2(isOn("hosts") && config().problems.isEmpty(), qPrintable(yaml()));
        QCOMPARE(config().path, folder.filePath("my-train.yaml"));
        QCOMPARE(valueAt(config().settings, "workload.script.args").toVariant().toStringList(),
                 (QStringList{"--lr", "1e-3", "--note=a: #b", "", "null"}));
    }

    void examplesRecentFilesDropsAndKeysLeadToTheirPages() {
        for (const char* name : {"demoTemplate", "pipelineTemplate"}) {
            click("start");
            click(name);
            QVERIFY(isOn("configure") && config().isValid());
            QCOMPARE(yaml().contains("pipeline_config"), name[0] == 'p');
        }
        drop(file_, the<QPlainTextEdit>("yaml").viewport());
        QTRY_COMPARE(config().path, file_);

        reopen();
        const QList<QPushButton*> recent = window_->findChildren<QPushButton*>("recentFile");
        QCOMPARE(recent[0]->accessibleName() + recent[1]->accessibleName(), "trial.yamlfashion-pipeline.yaml");
        QTest::keyClick(recent[2], Qt::Key_Return);
        QVERIFY(isOn("configure") && config().path.endsWith("/fashion-cnn.yaml"));
        char key = '1';
        for (const char* page : {"start", "configure", "hosts", "monitor", "runs"}) {
            QTest::keyClick(window_.get(), key++, Qt::ControlModifier);
            QTRY_VERIFY(isOn(page));
        }
    }
};

const bool hasStartTest = registerTest<StartTest>();

} // namespace paceline

#include "start_test.moc"
