#pragma once

#include "core/hosts/saved_hosts.h"
#include "tests/ui/window_fixture.h"

#include <QTcpServer>

#include <csignal>
#include <sys/prctl.h>
#include <unistd.h>

namespace paceline {

/// A real OpenSSH server on loopback, with its own keys and home folder. Its `config` has the aliases attic and rack.
class LoopbackSshd {
public:
    LoopbackSshd() {
        for (const char* key : {"host", "client"}) {
            QProcess::execute("ssh-keygen", {"-q", "-t", "ed25519", "-N", "", "-f", path(key)});
        }
        QTcpServer probe;
        probe.listen(QHostAddress::LocalHost);
        const QString port = QString::number(probe.serverPort());
        probe.close();
        QDir().mkpath(path("home/.local/share/paceline"));
        QFile::link(qEnvironmentVariable("PACELINE_TEST_ENGINES"), path("home/.local/share/paceline/engines"));
        writeFile(path("known_hosts"), "[127.0.0.1]:" + port.toUtf8() + " " + readFile(path("host.pub")));
        writeFile(
            path("sshd_config"),
            QString("ListenAddress 127.0.0.1:%1\nHostKey %2/host\nAuthorizedKeysFile %2/client.pub\nPidFile none\n"
                    "StrictModes no\nUsePAM no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\n"
                    "PermitUserRC no\nLogLevel VERBOSE\nSetEnv HOME=%2/home PACELINE_PYTHON=%3\n")
                .arg(port, folder_.path(), qEnvironmentVariable("PACELINE_PYTHON"))
                .toUtf8());
        writeFile(config(), QString("Host attic rack\nHost *\n HostName 127.0.0.1\n Port %1\n IdentityFile %2/client\n"
                                    " IdentityAgent none\n UserKnownHostsFile %2/known_hosts\n"
                                    " GlobalKnownHostsFile /dev/null\n")
                                .arg(port, folder_.path())
                                .toUtf8());
        if (::geteuid() == 0) {
            QDir().mkpath("/run/sshd");
        }
        writeFile(path("log"), {});
        server_.setChildProcessModifier([] { ::prctl(PR_SET_PDEATHSIG, SIGKILL); });
        server_.start(QStandardPaths::findExecutable("sshd", {"/usr/sbin", "/usr/bin", "/usr/local/sbin"}),
                      {"-D", "-f", path("sshd_config"), "-E", path("log")});
        if (!QTest::qWaitFor([this] { return logged("Server listening") > 0; }, 60'000)) {
            qFatal("sshd doesn't start: %s", readFile(path("log")).constData());
        }
    }
    LoopbackSshd(const LoopbackSshd&) = delete;
    LoopbackSshd& operator=(const LoopbackSshd&) = delete;
    ~LoopbackSshd() {
        QFile::remove(savedHostsFile());
        server_.kill();
        server_.waitForFinished();
    }

    [[nodiscard]] QString path(const QString& name) const { return folder_.filePath(name); }
    [[nodiscard]] QString config() const { return path("ssh_config"); }
    /// How often the server has logged `words`.
    [[nodiscard]] qsizetype logged(const char* words) const { return QString(readFile(path("log"))).count(words); }
    [[nodiscard]] qsizetype openSessions() const { return logged("Starting session") - logged("Close session"); }

private:
    QTemporaryDir folder_;
    QProcess server_;
};

/// Adds the steps of a user on the Start and Hosts pages.
class HostsFixture : public WindowFixture {
protected:
    /// Replaces the window by a new one, in which no file is open.
    void reopen() {
        window_.reset();
        window_ = std::make_unique<MainWindow>(theme_, launcher_);
        window_->show();
        window_->activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(window_.get()));
    }
    void fill(const QString& name, const QString& text) {
        QVERIFY2(child(name).isVisible(), qPrintable(name));
        child<QLineEdit>(name).clear();
        QTest::keyClicks(&child(name), text);
    }
    /// Returns null if the Hosts page has no card for that host.
    QWidget* card(const QString& host) {
        for (QWidget* candidate : window_->findChildren<QWidget*>("hostCard")) {
            if (candidate->accessibleName() == host && !candidate->isHidden()) {
                return candidate;
            }
        }
        return nullptr;
    }
    /// Finds a widget or an action on a host's card. If there is none, the tests abort.
    template <typename Widget = QWidget>
    Widget& cardChild(const QString& host, const QString& name) {
        Widget* widget = card(host) != nullptr ? card(host)->findChild<Widget*>(name) : nullptr;
        if (widget == nullptr) {
            qFatal("Host %s has no %s", qPrintable(host), qPrintable(name));
        }
        return *widget;
    }
    QString cardText(const QString& host, const QString& name) { return cardChild<QLabel>(host, name).text(); }
    void press(const QString& host, const QString& name) {
        QVERIFY2(cardChild(host, name).isVisible() && cardChild(host, name).isEnabled(), qPrintable(name));
        QTest::keyClick(&cardChild(host, name), Qt::Key_Space);
    }
    void addFirstAliasOf(const QString& config) {
        click("newHost");
        fill("hostSshConfig", config);
        child<QListWidget>("sshAliases").setCurrentRow(0);
        click("saveHost");
    }
};

} // namespace paceline
