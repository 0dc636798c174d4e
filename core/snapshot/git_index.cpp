#include "core/snapshot/git_index.h"

#include <QDir>
#include <QProcess>

namespace paceline {

QStringList foldersFromRepository(const QString& folder) {
    QStringList folders{folder};
    for (QDir above(folder); !above.exists(".git"); folders.prepend(above.path())) {
        if (!above.cdUp()) {
            return {};
        }
    }
    return folders;
}

bool GitIndex::read(const QString& folder) {
    if (foldersFromRepository(QFileInfo(folder).canonicalFilePath()).isEmpty()) {
        return true;
    }
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const QString name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}) { // A git hook has these.
        environment.remove(name);
    }
    QProcess git;
    git.setProcessEnvironment(environment);
    // Without its monitor, listing runs no program that the repository names. So it may be another user's, as is usual
    // in a container.
    git.start("git", {"-C", folder, "-c", "core.fsmonitor=", "-c", "safe.directory=*", "ls-files", "-z"});
    if (!git.waitForFinished(60'000) || git.exitStatus() != QProcess::NormalExit || git.exitCode() != 0) {
        return false;
    }
    for (const QString& name : QString::fromUtf8(git.readAllStandardOutput()).split(QChar(0), Qt::SkipEmptyParts)) {
        files_.insert(folder + "/" + name);
        for (qsizetype slash = name.indexOf('/'); slash >= 0; slash = name.indexOf('/', slash + 1)) {
            folders_.insert(folder + "/" + name.first(slash));
        }
    }
    return true;
}

} // namespace paceline
