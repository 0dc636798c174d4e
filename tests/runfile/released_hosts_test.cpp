// Tests that the saved hosts of every release can still be read. Only the window reads them, so they aren't tested with
// the other stored formats in tests/e2e/test_released_formats.py.

#include "core/hosts/saved_hosts.h"
#include "core/support/files.h"
#include "tests/support/registry.h"

#include <QDir>
#include <QScopeGuard>

namespace paceline {

class ReleasedHostsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void eachReleasesHostsAreReadAndKept() {
        const QDir releases(QCoreApplication::applicationDirPath() + "/../../tests/fixtures/releases");
        const QStringList versions = releases.entryList(QDir::Dirs | QDir::NoDotAndDotDot);
        QVERIFY(!versions.isEmpty());
        QVERIFY(QDir().mkpath(dataFolder()));
        const auto removeFile = qScopeGuard([] { QFile::remove(savedHostsFile()); });
        const QList<SavedHost> stored = {
            {"here", "", "~/torch/bin/python"},
            {"attic", "attic"},
            {"büro", "me@office.example:2222", "", "/scratch/paceline", "~/work/ssh_config"}};
        const SavedHost added{"cellar", "cellar"};
        for (const QString& version : versions) {
            writeFile(savedHostsFile(), readFile(releases.filePath(version + "/paceline/hosts.json")));
            QCOMPARE(readSavedHosts(), stored);
            saveHost(added);
            QCOMPARE(readSavedHosts(), stored + QList{added});
        }
    }
};

const bool hasReleasedHostsTest = registerTest<ReleasedHostsTest>();

} // namespace paceline

#include "released_hosts_test.moc"
