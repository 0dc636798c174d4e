#pragma once

#include "core/base/file.h"

#include <QDateTime>
#include <QJsonObject>
#include <QString>

#include <optional>

namespace paceline {

constexpr int runDirectoryFormat = 1;

/// Where everything of one run is. docs/formats.md describes the files.
class RunDirectory {
public:
    /// Throws a Failure unless `path` is a run of a format that this release knows.
    static RunDirectory open(const QString& path);
    /// `path` must not exist, or be an empty folder.
    static RunDirectory create(const QString& path, const QString& name, const QString& runFile);
    static bool isRun(const QString& path);

    [[nodiscard]] const QString& path() const { return path_; }
    /// The directory's own name, by which commands know the run.
    [[nodiscard]] QString label() const;
    [[nodiscard]] QString name() const { return header_["name"].toString(); }
    [[nodiscard]] QString id() const { return header_["id"].toString(); }
    [[nodiscard]] QString runFile() const { return header_["run_file"].toString(); }
    [[nodiscard]] QDateTime created() const {
        return QDateTime::fromString(header_["created"].toString(), Qt::ISODateWithMs);
    }

    [[nodiscard]] QString journal() const { return path_ + "/supervisor.journal"; }
    [[nodiscard]] QString checkpoints() const { return path_ + "/checkpoints"; }
    [[nodiscard]] QString artifacts() const { return path_ + "/artifacts"; }
    [[nodiscard]] QString code() const { return path_ + "/code"; }
    /// Where this machine's ranks work.
    [[nodiscard]] QString work() const { return path_ + "/work"; }
    /// What ranks wrote on SSH hosts, in a folder for each host.
    [[nodiscard]] QString outputs() const { return path_ + "/outputs"; }
    [[nodiscard]] QString patchLock() const { return path_ + "/patch.lock"; }
    /// Hot patches count from 1 in each attempt.
    [[nodiscard]] QString patchFile(int ofAttempt, int number) const {
        return attempt(ofAttempt) + QString("/patches/%1.json").arg(number);
    }
    /// So do requests to add hosts.
    [[nodiscard]] QString joinFile(int ofAttempt, qsizetype number) const {
        return attempt(ofAttempt) + QString("/patches/hosts-%1.json").arg(number);
    }
    [[nodiscard]] QString attempt(int number) const { return path_ + "/attempts/" + QString::number(number); }
    /// `kind` is journal or log.
    [[nodiscard]] QString rankFile(int number, int rank, const QString& kind) const;
    /// `kind` is journal, log or lock.
    [[nodiscard]] QString hostFile(int number, int host, const QString& kind) const;

    /// The right to drive the run, held for as long as the descriptor or a copy of it is open. Empty if it is taken.
    [[nodiscard]] std::optional<Descriptor> lock() const;
    [[nodiscard]] bool isLocked() const;
    /// If so, a run that has stopped may be about to start again.
    [[nodiscard]] bool isBeingPatched() const;
    /// Whether the keeper of a host on this machine is alive.
    [[nodiscard]] bool hasProcessManager(int number, int host) const;

private:
    RunDirectory(QString path, QJsonObject header) : path_(std::move(path)), header_(std::move(header)) {}

    QString path_;
    QJsonObject header_;
};

/// The end of a log, at most `bytes` long and from the start of a line. Empty if there is no such file.
QString logTail(const QString& path, qint64 bytes);

} // namespace paceline
