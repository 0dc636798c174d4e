#include "core/runfile/editing/examples.h"

#include "core/support/files.h"

#include <QDir>
#include <QRegularExpression>

#include <sched.h>

namespace paceline {
namespace {

QList<int> coresOfThisProcess() {
    cpu_set_t allowed;
    if (::sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
        return {};
    }
    QList<int> cores;
    for (int core = 0; core < CPU_SETSIZE; ++core) {
        if (CPU_ISSET(core, &allowed)) {
            cores << core;
        }
    }
    return cores;
}

/// Matches the demo's list of devices, in which one rank has a core to itself and two ranks share another.
const QRegularExpression& demoDevicesPattern() {
    static const QRegularExpression pattern(R"re(\["cpu:(\d+)", "cpu:(\d+)", "cpu:\2"\])re");
    return pattern;
}

/// Pins the demo's ranks to the first two of `cores`. The text of any other example stays as it is.
QString withDemoPinnedTo(QString text, const QList<int>& cores) {
    const int firstCore = cores.value(0);
    const int secondCore = cores.value(1, firstCore);
    const QString devices = QString(R"(["cpu:%1", "cpu:%2", "cpu:%2"])").arg(firstCore).arg(secondCore);
    return text.replace(demoDevicesPattern(), devices);
}

bool isDemoPinnedOutside(const QString& text, const QList<int>& cores) {
    const QRegularExpressionMatch match = demoDevicesPattern().match(text);
    return match.hasMatch() &&
           !(cores.contains(match.captured(1).toInt()) && cores.contains(match.captured(2).toInt()));
}

} // namespace

QString userCopyOfExample(const QString& fileName) {
    const QList<int> cores = coresOfThisProcess();
    const QString freshCopy = withDemoPinnedTo(QString::fromUtf8(readFile(":/examples/" + fileName)), cores);
    QString path = dataFolder() + "/examples/" + fileName;
    if (QFileInfo::exists(path)) {
        // A much longer file has certainly been edited, so there is no need to read all of it.
        const QString existingCopy = QString::fromUtf8(readFile(path, 2 * freshCopy.size()));
        const bool wasEdited = withDemoPinnedTo(existingCopy, cores) != freshCopy;
        if (wasEdited || !isDemoPinnedOutside(existingCopy, cores)) {
            return path;
        }
    }
    QDir().mkpath(QFileInfo(path).path());
    writeFile(path, freshCopy.toUtf8());
    return path;
}

} // namespace paceline
