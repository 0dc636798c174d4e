// Tests the quoting of the commands that are sent to SSH hosts.

#include "core/hosts/host.h"
#include "tests/support/registry.h"

#include <QProcess>

namespace paceline {

/// Random words full of special characters go through shellLine() and a real shell, and must come out unchanged.
class ShellLineTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aShellGetsEveryArgumentAsItIs() {
        Chance chance;
        const QString characters = "'\"\\$`!*?;&|<>(){}[]~# \t\naé";
        QStringList arguments;
        while (arguments.size() < 300) {
            QString word;
            const int64_t length = chance.from(0, 6);
            while (word.size() < length) {
                word += chance.oneOf(characters);
            }
            arguments << word;
        }
        for (const QString shell : {"sh", "bash"}) {
            QProcess process;
            process.start(shell, {"-c", shellLine(QStringList{"printf", "%s/"} + arguments)});
            QVERIFY(process.waitForFinished());
            QCOMPARE(QString::fromUtf8(process.readAllStandardOutput()), arguments.join('/') + "/");
        }
    }
};

const bool hasShellLineTest = registerTest<ShellLineTest>();

} // namespace paceline

#include "shell_line_test.moc"
