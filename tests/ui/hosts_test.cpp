// Tests the Hosts page against this machine and an SSH server on loopback: checks, logins, saved hosts and devices.

#include "core/support/number_text.h"
#include "tests/ui/hosts_fixture.h"
#include "ui/hosts/device_table.h"
#include "ui/hosts/hosts_page.h"

namespace paceline {

class HostsTest : public HostsFixture {
    Q_OBJECT

private Q_SLOTS:
    void hostsAreCheckedAndALoginAsksInADialog() {
        // This proxy asks a question as ssh would, and prints the answer that it got.
        const QString config = QDir::homePath() + "/ssh_config";
        writeFile(config, "ProxyCommand sh -c 'echo told $(\"$SSH_ASKPASS\" \"<b>Code</b>:\") >&2'\n");
        type("cluster.hosts[0].devices", "cpu");
        type("cluster.ssh_config", config);
        click("addHost");
        type("cluster.hosts[1].ssh", "box");
        const auto reply = [this](const QString& text) {
            QTRY_VERIFY_WITH_TIMEOUT(window_->findChild<QDialog*>("question") != nullptr, timeoutMs);
            QCOMPARE(child<QLabel>("prompt").text(), "<b>Code</b>:");
            QCOMPARE(child<QLineEdit>("secret").echoMode(), QLineEdit::Password);
            QTest::keyClicks(&child("secret"), text + "\r");
        };
        const auto verdicts = [this] {
            QStringList words;
            for (const QLabel* label : window_->findChildren<QLabel*>("verdict")) {
                words << label->text();
            }
            return words.join(", ");
        };
        click("hosts");
        QCOMPARE(verdicts(), "Not checked, Not checked");
        // The run file's own configuration may run anything, so looking at the page must not use it.
        QTRY_COMPARE_WITH_TIMEOUT(cardText("here", "hostState"), "Online", timeoutMs);
        QCOMPARE(cardText("host2", "hostState"), "Not contacted");
        click("check");
        reply("123");
        QTRY_COMPARE_WITH_TIMEOUT(verdicts(), "Ready, Failed", timeoutMs);
        QVERIFY(std::ranges::any_of(window_->findChildren<QLabel*>(),
                                    [](const QLabel* label) { return label->text().contains("told 123"); }));
        click("check");
        QTRY_VERIFY_WITH_TIMEOUT(window_->findChild<QDialog*>("question") != nullptr, timeoutMs);
        click("check"); // The button reads Cancel while a check runs.
        QTRY_COMPARE_WITH_TIMEOUT(child<QPushButton>("check").text(), "Check", timeoutMs);

        click("configure");
        click("launch");
        reply("456");
        QTRY_VERIFY_WITH_TIMEOUT(bannerText("runNotice").contains("told 456"), timeoutMs);

        click("configure");
        window_->findChildren<QPushButton*>("removeHost").last()->click();
        auto& page = *window_->findChild<HostsPage*>();
        const QSignalSpy checking(&page, &HostsPage::checking);
        const QSignalSpy checked(&page, &HostsPage::checked);
        page.check();
        page.check();
        QTRY_COMPARE_WITH_TIMEOUT(checked.size(), 1, timeoutMs);
        QCOMPARE(QList<QVariantList>(checking), (QList<QVariantList>{{true}, {false}}));
        click("hosts");
        QCOMPARE(bannerText("checkNotice"), "The check passed.");
        QCOMPARE(cardText("here", "verdict"), "Ready");
        QVERIFY(child("prediction").findChild<QProgressBar*>()->value() == 100);
    }

    void hostsAreAddedWatchedAndRememberedWithoutARunFile() {
        const LoopbackSshd sshd;
        reopen();
        click("hosts");
        QVERIFY(!child("check").isEnabled() && !cardChild("local", "useHost").isEnabled());
        addFirstAliasOf(sshd.config());
        click("newHost");
        QCOMPARE(child<QListWidget>("sshAliases").count(), 1);
        for (const auto& [typed, problem] : {std::pair("two words", "not an SSH host"), {"attic", "saved already"}}) {
            fill("hostSsh", typed);
            click("saveHost");
            QVERIFY(child<QLabel>("hostProblem").text().contains(problem));
        }
        fill("hostSsh", "127.0.0.1");
        fill("hostName", "<b>shed");
        fill("hostPython", "/nowhere/python");
        QTest::keyClick(&child("hostName"), Qt::Key_Return);

        reopen();
        click("hosts");
        for (const char* host : {"local", "attic", "<b>shed"}) {
            QTRY_COMPARE_WITH_TIMEOUT(cardText(host, "hostState"), "Online", timeoutMs);
            QVERIFY(cardText(host, "cpu.load").endsWith('%') && cardText(host, "network.load").endsWith("/s"));
            QVERIFY(cardText(host, "memory.about").contains(" of "));
        }
        QVERIFY(
            cardText("attic", "environment").contains(QRegularExpression(R"(^Python 3\S+ · PyTorch 2\S+ · .*CUDA)")));
        QVERIFY(
            dynamic_cast<Banner&>(cardChild("<b>shed", "hostNotice")).text().contains("no interpreter at /nowhere"));
        click("measureLinks");
        QTRY_COMPARE_WITH_TIMEOUT(child<QPushButton>("measureLinks").text(), "Measure", timeoutMs);
        for (int cell = 0; cell < 9; ++cell) {
            QCOMPARE(child<QTableWidget>("linkMatrix").item(cell / 3, cell % 3)->text().endsWith("bit/s\ndirect"),
                     cell % 4 != 0);
        }

        cardChild<QAction>("<b>shed", "editHost").trigger();
        fill("hostName", "shed");
        fill("hostPython", "");
        click("saveHost");
        QTRY_VERIFY_WITH_TIMEOUT(cardText("shed", "environment").contains("PyTorch 2"), timeoutMs);
        cardChild<QAction>("attic", "forgetHost").trigger();
        QVERIFY(card("attic") == nullptr);
        QCOMPARE(readSavedHosts(), (QList<SavedHost>{{"shed", "127.0.0.1", {}, {}, sshd.config()}}));
        child("hostsOutcome").findChild<QPushButton*>()->click();
        QCOMPARE(readSavedHosts().size(), 2);

        QTRY_COMPARE_WITH_TIMEOUT(cardText("attic", "hostState"), "Online", timeoutMs);
        QVERIFY(sshd.openSessions() >= 2);
        click("runs");
        QTRY_COMPARE_WITH_TIMEOUT(sshd.openSessions(), 0, timeoutMs);
    }

    void eachTickIsOneEditThatKeepsTheComments() {
        const LoopbackSshd sshd;
        saveHost({"attic", "attic", {}, "~/work", sshd.config()});
        QStringList texts{yaml()};
        const auto recordEditAndFind = [&](const char* line) {
            texts << yaml();
            return yaml().contains(line) && yaml().count('#') == texts.first().count('#');
        };
        click("hosts");
        press("here", "useHost");
        QVERIFY(bannerText("hostsOutcome").contains("at least one") &&
                cardChild<QCheckBox>("here", "useHost").isChecked());
        press("attic", "cpu");
        QVERIFY2(recordEditAndFind("- {name: attic, ssh: attic, workdir: ~/work, devices: [cpu]}"), qPrintable(yaml()));
        QVERIFY(yaml().contains("ssh_config: " + sshd.config()));
        QTest::keyClick(&cardChild("here", "cpuRanks"), Qt::Key_Up);
        QVERIFY2(recordEditAndFind(R"(- {name: here, devices: ["cpu:0", "cpu:1"]})"), qPrintable(yaml()));
        press("here", "cpu");
        QVERIFY(recordEditAndFind("name: attic") && !yaml().contains("name: here"));
        press("here", "useHost");
        QVERIFY2(recordEditAndFind(R"(- {name: here, devices: ["cpu:0", "cpu:1"]})"), qPrintable(yaml()));
        texts.removeLast();
        while (!texts.isEmpty()) {
            QTest::keyClick(window_.get(), Qt::Key_Z, Qt::ControlModifier);
            QCOMPARE(yaml(), texts.last());
            texts.removeLast();
        }
        QVERIFY(!cardChild<QCheckBox>("attic", "useHost").isChecked());
        // The host's agent must be done with the server's folder before that is removed.
        QTRY_COMPARE_WITH_TIMEOUT(cardText("attic", "hostState"), "Online", timeoutMs);
    }

    void aRunFilesLoginSettingsAreNeverSavedAsTheUsersOwn() {
        const LoopbackSshd sshd;
        const SavedHost saved{"desk", {}, qEnvironmentVariable("PACELINE_PYTHON")};
        saveHost(saved);
        type("cluster.hosts[0].python", "/nowhere/python");
        type("cluster.ssh_config", sshd.config());
        click("addHost");
        type("cluster.hosts[1].ssh", "attic");
        click("hosts");
        click("newHost");
        QCOMPARE(child<QLineEdit>("hostSshConfig").text(), "");
        for (const QString host : {"here", "host2"}) {
            cardChild<QAction>(host, "editHost").trigger();
            fill("hostName", host + "-b");
            click("saveHost");
            QCOMPARE(cardText(host + "-b", "hostState"), "Not contacted");
        }
        QCOMPARE(readSavedHosts(), QList<SavedHost>{saved});
        QTest::keyClick(window_.get(), Qt::Key_S, Qt::ControlModifier);
        QVERIFY(readFile(file_).contains("name: host2-b"));
    }

    void savedSettingsOfThisMachineAreOfferedToARun() {
        const auto tidy = qScopeGuard([] { QFile::remove(savedHostsFile()); });
        saveHost({"desk", {}, qEnvironmentVariable("PACELINE_PYTHON")});
        click("hosts");
        press("here", "bannerAction");
        QVERIFY(yaml().contains("python: " + qEnvironmentVariable("PACELINE_PYTHON")));
        QTRY_COMPARE_WITH_TIMEOUT(cardText("here", "hostState"), "Online", timeoutMs);
        QVERIFY(!cardChild("here", "hostNotice").isVisible());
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
        QTRY_COMPARE_WITH_TIMEOUT(cardText("attic", "hostState"), "Needs a login", timeoutMs);
        QVERIFY(window_->findChild<QDialog*>("question") == nullptr);
        press("attic", "bannerAction");
        QTRY_VERIFY_WITH_TIMEOUT(asks("SHA256:"), timeoutMs);
        click("confirm");
        QTRY_VERIFY_WITH_TIMEOUT(asks("passphrase"), timeoutMs);
        QTest::keyClicks(&child("secret"), "sesame\r");
        QTRY_COMPARE_WITH_TIMEOUT(cardText("attic", "hostState"), "Online", timeoutMs);
        click("runs");
        click("hosts");
        QCOMPARE(cardText("attic", "hostState"), "Connecting…");
        QTRY_COMPARE_WITH_TIMEOUT(cardText("attic", "hostState"), "Online", timeoutMs);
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
        QTRY_COMPARE_WITH_TIMEOUT(QFileInfo(flag).size(), 2, timeoutMs); // Card and check have both begun.
        QTRY_COMPARE_WITH_TIMEOUT(cardText("here", "hostState"), "Online", timeoutMs);
        QCOMPARE(cardText("attic", "hostState"), "Connecting…");
        window_.reset();
        QVERIFY(!DetachedTask::waitForAll(std::chrono::milliseconds(100)));
        QFile::remove(flag);
        QVERIFY(DetachedTask::waitForAll(std::chrono::milliseconds(timeoutMs)));
    }

    void gpusShowWhatIsReportedAndNothingElse() {
        const HostStatus status{
            .state = HostStatus::State::Online,
            .machine = MachineFacts{.gpus = {{.index = 0, .name = "A"},
                                             {.index = 1, .name = "B", .busy = true, .users = {"x"}}}},
            .load = MachineLoad{.gpus = {{.index = 0, .use = 0.5, .memoryBytes = 0, .celsius = 61}}}};
        DeviceTable table;
        const QSignalSpy chosen(&table, &DeviceTable::chosen);
        const auto text = [&](const char* name) { return table.findChild<QLabel*>(name)->text(); };
        ListedHost host{.key = "k", .connection = {"box"}, .index = 0};
        table.display(host, status, {});
        QCOMPARE(text("cuda:0.load"), "50%");
        QCOMPARE(text("cuda:0.detail"), QString("%1 of %2 · %2 W · 61 °C").arg(bytesText(0), countText({})));
        QCOMPARE(text("cuda:1.load"), countText({}));
        QCOMPARE(text("cuda:1.detail"), "load not reported · in use by x");
        table.findChild<QCheckBox*>("cuda:1")->click(); // Under auto, the free GPU was ticked already.
        QCOMPARE(chosen.last().first().toStringList(), (QStringList{"cuda:0", "cuda:1"}));
        host.devices = {"cuda:7"};
        table.display(host, status, {});
        QCOMPARE(text("cuda:7.about"), "The host has no such GPU.");
        table.findChild<QCheckBox*>("cuda:7")->click();
        QCOMPARE(chosen.last().first().toStringList(), QStringList());
    }

    void gpusAreNumberedAsTheRunWouldNumberThem() {
        const QTemporaryDir folder;
        const QString nvidiaSmi = folder.filePath("nvidia-smi");
        writeFile(nvidiaSmi,
                  "#!/bin/sh\ncase $1 in *=index,uuid,name) printf '0, GPU-a, Old\\n1, GPU-b, New\\n';; esac\n");
        QFile::setPermissions(nvidiaSmi, QFile::ReadOwner | QFile::ExeOwner);
        const QByteArray path = qgetenv("PATH");
        const auto restorePath = qScopeGuard([&] { qputenv("PATH", path); });
        qputenv("PATH", folder.path().toUtf8() + ":" + path);
        const auto gpuNames = [this] {
            QStringList names;
            for (const QLabel* label : card("here")->findChildren<QLabel*>(QRegularExpression("^cuda:.*about$"))) {
                names << label->text();
            }
            return names.join(", ");
        };
        const QString original = yaml();
        const auto setEnv = [&](const QString& ofRun, const QString& ofHost) {
            QString text = original;
            text.replace("\nworkload:\n", "\nworkload:\n  runtime: {env: {" + ofRun + "}}\n");
            text.replace("{name: here,", "{name: here, env: {" + ofHost + "},");
            child<QPlainTextEdit>("yaml").setPlainText(text);
        };
        click("hosts");
        QTRY_COMPARE_WITH_TIMEOUT(gpuNames(), "Old, New", timeoutMs);
        setEnv("CUDA_VISIBLE_DEVICES: 'GPU-b,GPU-a'", "");
        QTRY_COMPARE_WITH_TIMEOUT(gpuNames(), "New, Old", timeoutMs);
        setEnv("CUDA_VISIBLE_DEVICES: 'GPU-b,GPU-a'", "CUDA_VISIBLE_DEVICES: GPU-b");
        QTRY_COMPARE_WITH_TIMEOUT(gpuNames(), "New", timeoutMs);
        setEnv("", "");
        QTRY_COMPARE_WITH_TIMEOUT(gpuNames(), "Old, New", timeoutMs);
    }

    void aFailingDriverIsQuotedAndAutoDoesNotMeanTheCpu() {
        HostStatus status{.state = HostStatus::State::Online, .machine = MachineFacts{.gpuFailure = "<b>mismatch"}};
        DeviceTable table;
        const QLabel* note = table.findChild<QLabel*>("gpuFailure");
        const ListedHost host{.key = "k", .connection = {"box"}, .index = 0};
        table.display(host, status, {});
        QVERIFY(note->isVisibleTo(&table));
        QVERIFY(note->text().startsWith("nvidia-smi failed: <b>mismatch."));
        QCOMPARE(note->textFormat(), Qt::PlainText);
        QVERIFY(!table.findChild<QCheckBox*>("cpu")->isChecked());
        status.machine->gpuFailure.clear();
        table.display(host, status, {});
        QVERIFY(!note->isVisibleTo(&table));
        QVERIFY(table.findChild<QCheckBox*>("cpu")->isChecked());
    }
};

const bool hasHostsTest = registerTest<HostsTest>();

} // namespace paceline

#include "hosts_test.moc"
