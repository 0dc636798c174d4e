#include "core/support/number_text.h"
#include "tests/ui/hosts_fixture.h"
#include "ui/hosts/device_table.h"
#include "ui/hosts/hosts_page.h"

namespace paceline {

class HostsTest : public HostsFixture {
    Q_OBJECT

private Q_SLOTS:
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
        // The run file's own configuration may run anything, so looking at the page must not use it.
        QTRY_COMPARE_WITH_TIMEOUT(says("here", "hostState"), "Online", patience);
        QCOMPARE(says("host2", "hostState"), "Not contacted");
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
        auto& page = *window_->findChild<HostsPage*>();
        const QSignalSpy checking(&page, &HostsPage::checking);
        const QSignalSpy checked(&page, &HostsPage::checked);
        page.check();
        page.check();
        QTRY_COMPARE_WITH_TIMEOUT(checked.size(), 1, patience);
        QCOMPARE(QList<QVariantList>(checking), (QList<QVariantList>{{true}, {false}}));
        click("hosts");
        QCOMPARE(bannerText("checkNotice"), "The check passed.");
        QCOMPARE(says("here", "verdict"), "Ready");
        QVERIFY(the("prediction").findChild<QProgressBar*>()->value() == 100);
    }

    void hostsAreAddedWatchedAndRememberedWithoutARunFile() {
        const LoopbackSshd sshd;
        reopen();
        click("hosts");
        QVERIFY(!the("check").isEnabled() && !on("local", "useHost").isEnabled());
        addFirstAliasOf(sshd.config());
        click("newHost");
        QCOMPARE(the<QListWidget>("sshAliases").count(), 1);
        for (const auto& [typed, problem] : {std::pair("two words", "not an SSH host"), {"attic", "saved already"}}) {
            fill("hostSsh", typed);
            click("saveHost");
            QVERIFY(the<QLabel>("hostProblem").text().contains(problem));
        }
        fill("hostSsh", "127.0.0.1");
        fill("hostName", "<b>shed");
        fill("hostPython", "/nowhere/python");
        QTest::keyClick(&the("hostName"), Qt::Key_Return);

        reopen();
        click("hosts");
        for (const char* host : {"local", "attic", "<b>shed"}) {
            QTRY_COMPARE_WITH_TIMEOUT(says(host, "hostState"), "Online", patience);
            QVERIFY(says(host, "cpu.load").endsWith('%') && says(host, "network.load").endsWith("/s"));
            QVERIFY(says(host, "memory.about").contains(" of "));
        }
        QVERIFY(says("attic", "environment").contains(QRegularExpression(R"(^Python 3\S+ · PyTorch 2\S+ · .*CUDA)")));
        QVERIFY(dynamic_cast<Banner&>(on("<b>shed", "hostNotice")).text().contains("no interpreter at /nowhere"));
        click("measureLinks");
        QTRY_COMPARE_WITH_TIMEOUT(the<QPushButton>("measureLinks").text(), "Measure", patience);
        for (int cell = 0; cell < 9; ++cell) {
            QCOMPARE(the<QTableWidget>("linkMatrix").item(cell / 3, cell % 3)->text().endsWith("bit/s"), cell % 4 != 0);
        }

        on<QAction>("<b>shed", "editHost").trigger();
        fill("hostName", "shed");
        fill("hostPython", "");
        click("saveHost");
        QTRY_VERIFY_WITH_TIMEOUT(says("shed", "environment").contains("PyTorch 2"), patience);
        on<QAction>("attic", "forgetHost").trigger();
        QVERIFY(card("attic") == nullptr);
        QCOMPARE(readSavedHosts(), (QList<SavedHost>{{"shed", "127.0.0.1", {}, {}, sshd.config()}}));
        the("hostsOutcome").findChild<QPushButton*>()->click();
        QCOMPARE(readSavedHosts().size(), 2);

        QTRY_COMPARE_WITH_TIMEOUT(says("attic", "hostState"), "Online", patience);
        QVERIFY(sshd.sessions() >= 2);
        click("runs");
        QTRY_COMPARE_WITH_TIMEOUT(sshd.sessions(), 0, patience);
    }

    void eachTickIsOneEditThatKeepsTheComments() {
        const LoopbackSshd sshd;
        saveHost({"attic", "attic", {}, "~/work", sshd.config()});
        QStringList texts{yaml()};
        const auto gives = [&](const char* line) {
            texts << yaml();
            return yaml().contains(line) && yaml().count('#') == texts.first().count('#');
        };
        click("hosts");
        press("here", "useHost");
        QVERIFY(bannerText("hostsOutcome").contains("at least one") && on<QCheckBox>("here", "useHost").isChecked());
        press("attic", "cpu");
        QVERIFY2(gives("- {name: attic, ssh: attic, workdir: ~/work, devices: [cpu]}"), qPrintable(yaml()));
        QVERIFY(yaml().contains("ssh_config: " + sshd.config()));
        QTest::keyClick(&on("here", "cpuRanks"), Qt::Key_Up);
        QVERIFY2(gives(R"(- {name: here, devices: ["cpu:0", "cpu:1"]})"), qPrintable(yaml()));
        press("here", "cpu");
        QVERIFY(gives("name: attic") && !yaml().contains("name: here"));
        press("here", "useHost");
        QVERIFY2(gives(R"(- {name: here, devices: ["cpu:0", "cpu:1"]})"), qPrintable(yaml()));
        for (texts.removeLast(); !texts.isEmpty(); texts.removeLast()) {
            QTest::keyClick(window_.get(), Qt::Key_Z, Qt::ControlModifier);
            QCOMPARE(yaml(), texts.last());
        }
        QVERIFY(!on<QCheckBox>("attic", "useHost").isChecked());
        // Its agent is done with its folder before that is removed.
        QTRY_COMPARE_WITH_TIMEOUT(says("attic", "hostState"), "Online", patience);
    }

    void theFormsTakeNoRunFilesWayForTheUsersOwn() {
        const LoopbackSshd sshd;
        const SavedHost own{"desk", {}, qEnvironmentVariable("PACELINE_PYTHON")};
        saveHost(own);
        type("cluster.hosts[0].python", "/nowhere/python");
        type("cluster.ssh_config", sshd.config());
        click("addHost");
        type("cluster.hosts[1].ssh", "attic");
        click("hosts");
        click("newHost");
        QCOMPARE(the<QLineEdit>("hostSshConfig").text(), "");
        for (const QString host : {"here", "host2"}) {
            on<QAction>(host, "editHost").trigger();
            fill("hostName", host + "-b");
            click("saveHost");
            QCOMPARE(says(host + "-b", "hostState"), "Not contacted");
        }
        QCOMPARE(readSavedHosts(), QList<SavedHost>{own});
        QTest::keyClick(window_.get(), Qt::Key_S, Qt::ControlModifier);
        QVERIFY(readFile(file_).contains("name: host2-b"));
    }

    void savedSettingsOfThisMachineAreOfferedToARun() {
        const auto tidy = qScopeGuard([] { QFile::remove(savedHostsFile()); });
        saveHost({"desk", {}, qEnvironmentVariable("PACELINE_PYTHON")});
        click("hosts");
        press("here", "bannerAction");
        QVERIFY(yaml().contains("python: " + qEnvironmentVariable("PACELINE_PYTHON")));
        QTRY_COMPARE_WITH_TIMEOUT(says("here", "hostState"), "Online", patience);
        QVERIFY(!on("here", "hostNotice").isVisible());
    }

    void aLoginAsksOnlyWhenTheUserDoes() {
        const LoopbackSshd sshd;
        writeFile(sshd.path("known_hosts"), {});
        QProcess::execute("ssh-keygen", {"-q", "-p", "-N", "sesame", "-f", sshd.path("client")});
        saveHost({"attic", "attic", {}, {}, sshd.config()});
        const auto asks = [this](const char* words) {
            const auto prompts = window_->findChildren<QLabel*>("prompt");
            return prompts.size() == 1 && prompts.first()->text().contains(words);
        };
        click("hosts");
        QTRY_COMPARE_WITH_TIMEOUT(says("attic", "hostState"), "Needs a login", patience);
        QVERIFY(window_->findChild<QDialog*>("question") == nullptr);
        press("attic", "bannerAction");
        QTRY_VERIFY_WITH_TIMEOUT(asks("SHA256:"), patience);
        click("confirm");
        QTRY_VERIFY_WITH_TIMEOUT(asks("passphrase"), patience);
        QTest::keyClicks(&the("secret"), "sesame\r");
        QTRY_COMPARE_WITH_TIMEOUT(says("attic", "hostState"), "Online", patience);
        click("runs");
        click("hosts");
        QCOMPARE(says("attic", "hostState"), "Connecting…");
        QTRY_COMPARE_WITH_TIMEOUT(says("attic", "hostState"), "Online", patience);
    }

    void aHostThatHangsHoldsUpNeitherThePageNorClosing() {
        // Reading this configuration is a wait that can't be cancelled. It lasts until the flag is removed.
        const LoopbackSshd sshd;
        const QString flag = sshd.path("hanging");
        writeFile(flag, {});
        writeFile(sshd.config(),
                  QString("Match exec \"echo >> %1; while test -e %1; do sleep 0.05; done\"\n").arg(flag).toUtf8() +
                      readFile(sshd.config()));
        saveHost({"attic", "attic", {}, {}, sshd.config()});
        click("hosts");
        press("attic", "useHost");
        click("check");
        QTRY_COMPARE_WITH_TIMEOUT(QFileInfo(flag).size(), 2, patience); // The card's login, and the check's.
        QTRY_COMPARE_WITH_TIMEOUT(says("here", "hostState"), "Online", patience);
        QCOMPARE(says("attic", "hostState"), "Connecting…");
        window_.reset();
        QVERIFY(!DetachedTask::awaitAll(std::chrono::milliseconds(100)));
        QFile::remove(flag);
        QVERIFY(DetachedTask::awaitAll(std::chrono::milliseconds(patience)));
    }

    void gpusShowWhatIsReportedAndNothingElse() {
        const auto json = [](const char* text) { return QJsonDocument::fromJson(text).object(); };
        const HostStatus status{
            HostStatus::State::Online,
            json(R"({"gpus": [{"index": 0, "name": "A"}, {"index": 1, "name": "B", "busy": true, "users": ["x"]}]})"),
            {},
            json(R"({"cpu": 0, "gpus": [{"index": 0, "use": 0.5, "memory": 0, "temperature": 61}]})")};
        DeviceTable table;
        const QSignalSpy chosen(&table, &DeviceTable::chosen);
        const auto text = [&](const char* name) { return table.findChild<QLabel*>(name)->text(); };
        RosterHost host{.key = "k", .reach = {"box"}, .index = 0};
        table.display(host, status, {});
        QCOMPARE(text("cuda:0.load"), "50%");
        QCOMPARE(text("cuda:0.detail"), QString("%1 of %2 · %2 W · 61 °C").arg(bytesText(0), countText({})));
        QCOMPARE(text("cuda:1.load"), countText({}));
        QCOMPARE(text("cuda:1.detail"), "load not reported · in use by x");
        table.findChild<QCheckBox*>("cuda:1")->click(); // Under auto, the free one was ticked.
        QCOMPARE(chosen.last().first().toStringList(), (QStringList{"cuda:0", "cuda:1"}));
        host.devices = {"cuda:7"};
        table.display(host, status, {});
        QCOMPARE(text("cuda:7.about"), "The host has no such GPU.");
        table.findChild<QCheckBox*>("cuda:7")->click();
        QCOMPARE(chosen.last().first().toStringList(), QStringList());
    }
};

const bool hasHostsTest = registerTest<HostsTest>();

} // namespace paceline

#include "hosts_test.moc"
