// Tests, without a window, where the Hosts page gets its hosts from, and how its ticks edit a run file.

#include "core/hosts/ssh_aliases.h"
#include "core/support/files.h"
#include "tests/support/registry.h"
#include "ui/hosts/host_catalog.h"

#include <QtTest>

namespace paceline {

class HostCatalogTest : public QObject {
    Q_OBJECT

    /// Returns the code of the Failure that `action` throws, or an empty text if it throws none.
    static QString failureCode(const std::function<void()>& action) {
        try {
            action();
        } catch (const Failure& failure) {
            return QString::fromStdString(failure.reason().code);
        }
        return {};
    }

private Q_SLOTS:
    void cleanup() {
        QFile::remove(savedHostsFile());
        QDir(QDir::homePath() + "/.ssh").removeRecursively();
    }
    void initTestCase() { QVERIFY(QDir::homePath().startsWith(QDir::tempPath())); }

    void aliasesAreReadThroughIncludesAndWithoutPatterns() {
        const QString folder = QDir::homePath() + "/.ssh";
        QVERIFY(sshAliases({}).isEmpty() && QDir().mkpath(folder + "/more d"));
        writeFile(folder + "/config",
                  "# Host no\nHost a b* !c \"d\" # e\r\n  HostName %h.test\r\n"
                  "include \"more d/*.conf\" absent config\nHOST=f ?\nMatch all\nHostName x\nHost a\n");
        writeFile(folder + "/more d/2.conf", "Host two\nInclude ~/.ssh/config");
        writeFile(folder + "/more d/1.conf", "\tHost = one -bad\n");
        QStringList found;
        for (const SshAlias& entry : sshAliases({})) {
            found << entry.alias + ":" + entry.hostName;
        }
        QCOMPARE(found.join(' '), "a:a.test d:d.test one: two: f:");
        QCOMPARE(sshAliases(folder + "/more d/1.conf").size(), 1);
    }

    void savedHostsThatCannotBeReadAreLeftAsTheyAre() {
        const SavedHost host{"größe", "me@box:22", "~/p", "/w", "/c"};
        saveHost({"first", "first"});
        QCOMPARE(saveHost(host).last(), host);
        QCOMPARE(saveHost({"renamed", "moved"}, SavedHost{"", "first"}.login()).first().name, "renamed");
        QCOMPARE(failureCode([] { saveHost({"renamed", "third"}); }), "host_name_saved");
        QCOMPARE(readSavedHosts(), (QList<SavedHost>{{"renamed", "moved"}, host}));
        for (const auto& [text, code] : {std::pair(R"({"version": 2, "hosts": {}})", "hosts_newer"),
                                         {R"({"version": 1, "hosts": [{"name": "a", "ssh": 1}]})", "hosts_damaged"},
                                         {"[1, 2", "hosts_damaged"}}) {
            writeFile(savedHostsFile(), text);
            QCOMPARE(failureCode([&] { saveHost(host); }), code);
            QCOMPARE(failureCode([&] { forgetHost(host.login()); }), code);
            QCOMPARE(readFile(savedHostsFile()), text);
        }
    }

    void aRunHasOneSshConfiguration() {
        const QString text = "cluster: {hosts: [{ssh: a}]}";
        HostCatalog catalog;
        catalog.update(readRunConfig(text, "/run.yaml"), {{"b", "b", {}, {}, "/other"}});
        QCOMPARE(failureCode([&] { std::ignore = catalog.withHost(text, catalog.hosts()[1]); }), "two_ssh_configs");
    }

    void anyTicksLeaveTheRunAsTheCardsShowIt_data() {
        QTest::addColumn<QString>("text");
        const QString lead = "workload: {runtime: {workload_factory: 'a:b'}}  # kept\n";
        QTest::newRow("no cluster") << lead;
        QTest::newRow("no hosts") << lead + "cluster:\n  hosts:\n  max_restarts: 1  # kept\n";
        QTest::newRow("blocks") << lead +
                                       "cluster:\n  hosts:\n    # kept\n    - name: a\n      devices:\n        - CPU\n"
                                       "    - name: twin\n    - {ssh: own, devices: cuda, env: {A: b}}\n";
        QTest::newRow("json") << R"({"workload": {"runtime": {"workload_factory": "a:b"}}})";
    }
    void anyTicksLeaveTheRunAsTheCardsShowIt() {
        QFETCH(QString, text);
        const qsizetype comments = text.count("# kept");
        QRandomGenerator random(7);
        HostCatalog catalog;
        const auto update = [&] {
            const RunConfig config = readRunConfig(text, "/run.yaml");
            catalog.update(config, {{"a", "a"}, {"b", "me@b:22", "~/python"}});
            return config.isValid() && catalog.isEditable() && text.count("# kept") == comments;
        };
        const auto shown = [&] {
            QList<std::pair<QString, QStringList>> cards;
            for (const ListedHost& host : catalog.hosts()) {
                QStringList devices = host.isInRun() ? host.devices : QStringList{"unused"};
                devices.sort();
                cards.append({host.key, devices});
            }
            return cards;
        };
        QVERIFY(update());
        for (int trial = 0; trial < 100; ++trial) {
            auto wanted = shown();
            const qsizetype place = random.bounded(wanted.size());
            const ListedHost host = catalog.hosts()[place];
            QStringList devices{"cpu", "cpu", "cuda:0", "cuda:1"};
            devices.removeIf([&](const QString&) { return random.bounded(3) > 0; });
            if (!devices.isEmpty()) {
                text = catalog.withHost(text, host, devices);
                wanted[place].second = devices;
            } else if (host.isInRun() && std::ranges::count_if(catalog.hosts(), &ListedHost::isInRun) > 1) {
                text = catalog.withoutHost(text, host);
                wanted[place].second = QStringList{"unused"};
            }
            QVERIFY2(update() && shown() == wanted, qPrintable(QString("%1\n%2").arg(trial).arg(text)));
        }
    }
};

const bool hasHostCatalogTest = registerTest<HostCatalogTest>();

} // namespace paceline

#include "host_catalog_test.moc"
