#pragma once

#include "core/base/file.h"

#include <QDateTime>
#include <QString>

#include <optional>

namespace paceline {

/// The contents of `run.json`, the file that marks a directory as a run.
struct RunMetadata {
    int format = 0; ///< The version of the directory's format. It is 0 if the file is damaged.
    QString id = {};
    QString name = {};
    QString created = {}; ///< In ISO 8601.
    QString runFile = {};

    static void fields(auto& self, auto& field) {
        field("paceline_run", self.format);
        field("id", self.id);
        field("name", self.name);
        field("created", self.created);
        field("run_file", self.runFile);
    }
};

/// The directory that holds everything of one run. This class knows the paths of its files, and its locks.
/// docs/formats.md describes the files.
class RunDirectory {
public:
    /// Throws a Failure unless `path` is a run of a format that this release knows.
    static RunDirectory open(const QString& path);
    /// Throws a Failure if `path` exists and is not an empty folder.
    static RunDirectory create(const QString& path, const QString& name, const QString& runFile);
    static bool isRun(const QString& path);

    [[nodiscard]] const QString& path() const { return path_; }
    /// The last component of the path. Commands know the run by it.
    [[nodiscard]] QString folderName() const;
    /// The `name` of the run file. Several runs may share it.
    [[nodiscard]] QString name() const { return metadata_.name; }
    [[nodiscard]] QString id() const { return metadata_.id; }
    /// The path of the run file that the run was launched from.
    [[nodiscard]] QString runFile() const { return metadata_.runFile; }
    [[nodiscard]] QDateTime created() const { return QDateTime::fromString(metadata_.created, Qt::ISODateWithMs); }

    [[nodiscard]] QString journal() const { return path_ + "/supervisor.journal"; }
    [[nodiscard]] QString checkpoints() const { return path_ + "/checkpoints"; }
    [[nodiscard]] QString artifacts() const { return path_ + "/artifacts"; }
    /// The snapshot of the user's code.
    [[nodiscard]] QString code() const { return path_ + "/code"; }
    /// The working folder of this machine's ranks.
    [[nodiscard]] QString work() const { return path_ + "/work"; }
    /// The files that ranks wrote on SSH hosts, in a folder for each host.
    [[nodiscard]] QString outputs() const { return path_ + "/outputs"; }
    [[nodiscard]] QString patchLock() const { return path_ + "/patch.lock"; }

    /// The folder of an attempt. Each launch, resume or restart of the run is an attempt, and they count from 1.
    [[nodiscard]] QString attempt(int number) const { return path_ + "/attempts/" + QString::number(number); }
    /// The file of a hot patch. Hot patches count from 1 in each attempt.
    [[nodiscard]] QString patchFile(int attemptNumber, int patchNumber) const;
    /// The file of a request to add hosts. These requests count from 1 in each attempt.
    [[nodiscard]] QString addHostsFile(int attemptNumber, qsizetype requestNumber) const;
    /// `extension` is journal or log.
    [[nodiscard]] QString rankFile(int attemptNumber, int rank, const QString& extension) const;
    /// `extension` is journal, log or lock.
    [[nodiscard]] QString hostFile(int attemptNumber, int hostIndex, const QString& extension) const;

    /// Takes the supervisor's lock, which gives the right to drive the run. The lock is held for as long as the
    /// descriptor or a copy of it is open. The result is empty if someone else holds it.
    [[nodiscard]] std::optional<FileDescriptor> lock() const;
    [[nodiscard]] bool isLocked() const;
    /// While a patch is being applied, a run that has stopped may be about to start again.
    [[nodiscard]] bool isBeingPatched() const;
    /// Whether the process manager of a host is alive. It works only for a host on this machine.
    [[nodiscard]] bool hasProcessManager(int attemptNumber, int hostIndex) const;

private:
    RunDirectory(QString path, RunMetadata metadata) : path_(std::move(path)), metadata_(std::move(metadata)) {}

    QString path_;
    RunMetadata metadata_;
};

/// Reads at most `maxBytes` from the end of a log, beginning at the start of a line. The result is empty if there is no
/// such file.
QString logTail(const QString& path, qint64 maxBytes);

} // namespace paceline
