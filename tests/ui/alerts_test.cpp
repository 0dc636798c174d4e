// Tests the desktop notifications about runs that fail, have a problem or end, on a private D-Bus connection.

#include "tests/ui/window_fixture.h"

#include <QDBusMessage>
#include <QDBusServer>

#include <csignal>

namespace paceline {

/// Stands in for the desktop's notification service, and records what it is asked to show.
class NotificationService : public QObject {
    Q_OBJECT
    Q_CLASSINFO("D-Bus Interface", "org.freedesktop.Notifications")

public:
    QList<QStringList> shown; ///< Each entry has the title, the body, the icon and the desktop entry.

public Q_SLOTS:
    // NOLINTNEXTLINE(readability-identifier-naming): the name is the interface's
    uint Notify(const QString& /*program*/, uint /*replaces*/, const QString& icon, const QString& title,
                const QString& body, const QStringList& /*actions*/, const QVariantMap& hints, int /*time*/) {
        shown.append({title, body, icon, hints["desktop-entry"].toString()});
        return static_cast<uint>(shown.size());
    }

Q_SIGNALS:
    void ActionInvoked(uint, const QString&); // NOLINT(readability-identifier-naming)
};

class AlertsTest : public WindowFixture {
    Q_OBJECT

private Q_SLOTS:
    void theDesktopIsNotifiedOfProblemsAndOfEnds() {
        const QString text = yaml();
        const auto start = [&](const QStringList& overrides) {
            return launcher_.start(readRunConfig(text, file_, overrides));
        };
        const RunDirectory earlier = start({"name=earlier", "cluster.hosts[0].python=/nowhere"});
        QTRY_VERIFY_WITH_TIMEOUT(!earlier.isLocked(), timeoutMs);

        QGuiApplication::setDesktopFileName("some.app.Id");
        NotificationService service;
        QDBusServer server("unix:path=" + QDir::homePath() + "/bus");
        std::optional<QDBusConnection> desktop;
        connect(&server, &QDBusServer::newConnection, this, [&](const QDBusConnection& connection) {
            desktop.emplace(connection)
                .registerObject("/org/freedesktop/Notifications", &service, QDBusConnection::ExportAllContents);
        });
        const RunCatalog catalog;
        const RunAlerts alerts(catalog, QDBusConnection::connectToPeer(server.address(), "alerts"));
        const QSignalSpy chosen(&alerts, &RunAlerts::chosen);
        QTRY_VERIFY(desktop && catalog.isLoaded());

        const RunDirectory failing = start({"name=short", "cluster.hosts[0].python=/no<b>where"});
        QTRY_COMPARE_WITH_TIMEOUT(service.shown.size(), 1, timeoutMs);
        QCOMPARE(service.shown[0][0], "short has failed");
        QVERIFY(service.shown[0][1].contains("no interpreter at /no&lt;b&gt;where"));
        QCOMPARE(service.shown[0].mid(2), QStringList(2, "some.app.Id"));

        const RunDirectory run = start({"name=long", "training.epochs=50", "cluster.hosts[0].devices=[cpu, cpu]"});
        QTRY_VERIFY_WITH_TIMEOUT(RunData::load(run).state().step > 0, timeoutMs);
        const qint64 pid = RunData::load(run).state().ranks.at(1).pid.value_or(0);
        QVERIFY(pid > 0 && ::kill(static_cast<pid_t>(pid), SIGKILL) == 0);
        QTRY_VERIFY_WITH_TIMEOUT(service.shown.size() > 1, timeoutMs);
        QCOMPARE(service.shown[1][0], "long has a problem");
        QVERIFY2(service.shown[1][1].startsWith("Rank 1 on here"), qPrintable(service.shown[1][1]));
        launcher_.command(run, Command::Stop);
        QTRY_COMPARE_WITH_TIMEOUT(service.shown.last()[0], "long has stopped", timeoutMs);

        Q_EMIT service.ActionInvoked(1, "default");
        QTRY_COMPARE(chosen.value(0).value(0).toString(), failing.path());
        QDBusConnection::disconnectFromPeer("alerts");
    }
};

const bool hasAlertsTest = registerTest<AlertsTest>();

} // namespace paceline

#include "alerts_test.moc"
