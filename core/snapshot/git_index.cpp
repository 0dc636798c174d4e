#include "core/snapshot/git_index.h"

#include <QDir>
#include <QProcess>

#include <optional>

namespace paceline {
namespace {

/// Returns what a git command prints in `folder`. The result has no value if git fails.
std::optional<QString> askGit(const QString& folder, const QStringList& command) {
    constexpr int timeoutMilliseconds = 60'000;
    // If Paceline is started from a git hook, these variables would point git at the hook's repository.
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const QString name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}) {
        environment.remove(name);
    }
    QProcess git;
    git.setProcessEnvironment(environment);
    // With fsmonitor off, `ls-files` runs no program that the repository names. It is then safe to list a repository
    // that belongs to another user, as is usual in a container.
    git.start("git", QStringList{"-C", folder, "-c", "core.fsmonitor=", "-c", "safe.directory=*"} + command);
    if (!git.waitForFinished(timeoutMilliseconds) || git.exitStatus() != QProcess::NormalExit || git.exitCode() != 0) {
        return std::nullopt;
    }
    return QString::fromUtf8(git.readAllStandardOutput());
}

} // namespace

QStringList foldersFromRepository(const QString& folder) {
    QStringList folders{folder};
    QDir ancestor(folder);
    while (!ancestor.exists(".git")) {
        if (!ancestor.cdUp()) {
            return {};
        }
        folders.prepend(ancestor.path());
    }
    return folders;
}

QStringList excludeFilesOf(const QString& repository) {
    const QString configFolder = qEnvironmentVariable("XDG_CONFIG_HOME");
    const QString usersDefault =
        (configFolder.isEmpty() ? QDir::homePath() + "/.config" : configFolder) + "/git/ignore";
    const QString users = askGit(repository, {"config", "--path", "core.excludesFile"}).value_or(usersDefault);
    // In a worktree or a submodule, .git is a file that points elsewhere.
    const QString own = askGit(repository, {"rev-parse", "--git-path", "info/exclude"}).value_or(".git/info/exclude");
    return {QDir(repository).absoluteFilePath(users.trimmed()), QDir(repository).absoluteFilePath(own.trimmed())};
}

bool GitIndex::read(const QString& folder) {
    if (foldersFromRepository(QFileInfo(folder).canonicalFilePath()).isEmpty()) {
        return true;
    }
    const std::optional<QString> names = askGit(folder, {"ls-files", "-z"});
    if (!names) {
        return false;
    }
    for (const QString& name : names->split(QChar(0), Qt::SkipEmptyParts)) {
        files_.insert(folder + "/" + name);
        for (qsizetype slash = name.indexOf('/'); slash >= 0; slash = name.indexOf('/', slash + 1)) {
            folders_.insert(folder + "/" + name.first(slash));
        }
    }
    return true;
}

} // namespace paceline
