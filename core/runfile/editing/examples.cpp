#include "core/runfile/editing/examples.h"

#include "core/support/files.h"

#include <QDir>
#include <QRegularExpression>

#include <sched.h>

namespace paceline {
namespace {

QList<int> coresOfThisProcess() {
    cpu_set_t allowed;
    QList<int> cores;
    const bool known = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    for (int core = 0; known && core < CPU_SETSIZE; ++core) {
        if (CPU_ISSET(core, &allowed)) {
            cores << core;
        }
    }
    return cores;
}

} // namespace

QString ownExample(const QString& fileName) {
    static const QRegularExpression pinning(R"re(\["cpu:(\d+)", "cpu:(\d+)", "cpu:\2"\])re");
    const QList<int> cores = coresOfThisProcess();
    const QString devices =
        QString(R"(["cpu:%1", "cpu:%2", "cpu:%2"])").arg(cores.value(0)).arg(cores.value(1, cores.value(0)));
    const QString fresh = QString::fromUtf8(readFile(":/examples/" + fileName)).replace(pinning, devices);
    QString path = dataFolder() + "/examples/" + fileName;
    if (QFileInfo::exists(path)) {
        const QString own = QString::fromUtf8(readFile(path, 2 * fresh.size()));
        const QRegularExpressionMatch pinned = pinning.match(own);
        const bool inReach = cores.contains(pinned.captured(1).toInt()) && cores.contains(pinned.captured(2).toInt());
        if (!pinned.hasMatch() || inReach || QString(own).replace(pinning, devices) != fresh) {
            return path;
        }
    }
    QDir().mkpath(QFileInfo(path).path());
    writeFile(path, fresh.toUtf8());
    return path;
}

} // namespace paceline
