#include "tests/ui/window_fixture.h"

namespace paceline {

class HostsTest : public WindowFixture {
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
};

const bool hasHostsTest = registerTest<HostsTest>();

} // namespace paceline

#include "hosts_test.moc"
