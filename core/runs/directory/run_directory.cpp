#include "core/runs/directory/run_directory.h"

#include "core/base/message.h"
#include "core/support/files.h"
#include "core/support/json_codec.h"

#include <QDir>
#include <QJsonDocument>
#include <QLockFile>
#include <QUuid>

#include <fcntl.h>
#include <sys/file.h>

namespace paceline {
namespace {

constexpr int runDirectoryFormat = 1;

/// A request for an open file description (OFD) lock. Such a lock belongs to the open file and not to the process, so a
/// child inherits it. It can also be queried without being taken.
struct flock wholeFileLock() {
    struct flock request{};
    request.l_type = F_WRLCK;
    request.l_whence = SEEK_SET;
    return request;
}

/// The descriptor's number is negative if the file can't be opened.
FileDescriptor openIfPresent(const QString& path) {
    return FileDescriptor(::open(path.toUtf8().constData(), O_RDONLY | O_CLOEXEC));
}

} // namespace

bool RunDirectory::isRun(const QString& path) {
    return QFileInfo::exists(path + "/run.json");
}

RunDirectory RunDirectory::open(const QString& path) {
    constexpr qint64 maxMetadataBytes = 1 << 20;
    RunMetadata metadata;
    if (isRun(path)) {
        metadata = parseJson<RunMetadata>(readFile(path + "/run.json", maxMetadataBytes));
    }
    if (metadata.format < 1) {
        throw Failure(
            message("not_a_run", "%1 is not a run: it has no readable run.json. See 'paceline list'.").arg(path));
    }
    if (metadata.format > runDirectoryFormat) {
        throw Failure(message("newer_format", "%1 has format %2, from a newer Paceline. Upgrade to open it.")
                          .arg(path)
                          .arg(metadata.format));
    }
    return {QFileInfo(path).canonicalFilePath(), std::move(metadata)};
}

RunDirectory RunDirectory::create(const QString& path, const QString& name, const QString& runFile) {
    std::filesystem::create_directories(toPath(path));
    const bool isEmpty = QDir(path).isEmpty(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
    // Creating `attempts` is atomic, so only one of two simultaneous launches gets the directory.
    if (!isEmpty || !std::filesystem::create_directory(toPath(path + "/attempts"))) {
        throw Failure(
            message("run_exists", "%1 is not empty. Choose another directory, or resume the run in it.").arg(path));
    }
    // The settings have the values of `env`. A file system without permissions refuses this, and nothing can be done.
    QFile::setPermissions(path, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    const RunMetadata metadata{.format = runDirectoryFormat,
                               .id = QUuid::createUuid().toString(QUuid::Id128),
                               .name = name,
                               .created = QDateTime::currentDateTimeUtc().toString(Qt::ISODateWithMs),
                               .runFile = runFile};
    writeFile(path + "/run.json", QJsonDocument(toJson(metadata)).toJson());
    return open(path);
}

QString RunDirectory::folderName() const {
    return QFileInfo(path_).fileName();
}

QString RunDirectory::patchFile(int attemptNumber, int patchNumber) const {
    return attempt(attemptNumber) + QString("/patches/%1.json").arg(patchNumber);
}

QString RunDirectory::addHostsFile(int attemptNumber, qsizetype requestNumber) const {
    return attempt(attemptNumber) + QString("/patches/hosts-%1.json").arg(requestNumber);
}

QString RunDirectory::rankFile(int attemptNumber, int rank, const QString& extension) const {
    return attempt(attemptNumber) + QString("/rank-%1.%2").arg(rank).arg(extension);
}

QString RunDirectory::hostFile(int attemptNumber, int hostIndex, const QString& extension) const {
    return attempt(attemptNumber) + QString("/host-%1.%2").arg(hostIndex).arg(extension);
}

std::optional<FileDescriptor> RunDirectory::lock() const {
    FileDescriptor file = FileDescriptor::open(toPath(path_ + "/supervisor.lock"), O_RDWR | O_CREAT);
    struct flock request = wholeFileLock();
    if (::fcntl(file.number(), F_OFD_SETLK, &request) != 0) {
        return std::nullopt;
    }
    return file;
}

bool RunDirectory::isLocked() const {
    const FileDescriptor file = openIfPresent(path_ + "/supervisor.lock");
    struct flock request = wholeFileLock();
    return file.number() >= 0 && ::fcntl(file.number(), F_OFD_GETLK, &request) == 0 && request.l_type != F_UNLCK;
}

bool RunDirectory::isBeingPatched() const {
    QLockFile file(patchLock());
    file.setStaleLockTime(0);
    return QFile::exists(patchLock()) && !file.tryLock() && file.error() == QLockFile::LockFailedError;
}

bool RunDirectory::hasProcessManager(int attemptNumber, int hostIndex) const {
    const FileDescriptor file = openIfPresent(hostFile(attemptNumber, hostIndex, "lock"));
    return file.number() >= 0 && ::flock(file.number(), LOCK_SH | LOCK_NB) != 0;
}

QString logTail(const QString& path, qint64 maxBytes) {
    QFile log(path);
    if (!log.open(QIODevice::ReadOnly)) {
        return {};
    }
    if (log.size() <= maxBytes) {
        return QString::fromUtf8(log.read(maxBytes));
    }
    log.seek(log.size() - maxBytes);
    const QByteArray tail = log.read(maxBytes);
    return QString::fromUtf8(tail.mid(tail.indexOf('\n') + 1));
}

} // namespace paceline
