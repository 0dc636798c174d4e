#include "core/runs/directory/run_directory.h"

#include "core/base/message.h"
#include "core/support/files.h"

#include <QDir>
#include <QJsonDocument>
#include <QLockFile>
#include <QUuid>

#include <fcntl.h>
#include <sys/file.h>

namespace paceline {
namespace {

/// A lock on the open file, not on the process: a child inherits it, and asking about it doesn't take it.
struct flock wholeFileLock() {
    struct flock request{};
    request.l_type = F_WRLCK;
    request.l_whence = SEEK_SET;
    return request;
}

Descriptor openIfPresent(const QString& path) {
    return Descriptor(::open(path.toUtf8().constData(), O_RDONLY | O_CLOEXEC));
}

} // namespace

bool RunDirectory::isRun(const QString& path) {
    return QFileInfo::exists(path + "/run.json");
}

RunDirectory RunDirectory::open(const QString& path) {
    const QJsonObject header =
        isRun(path) ? QJsonDocument::fromJson(readFile(path + "/run.json", 1 << 20)).object() : QJsonObject();
    const int format = header["paceline_run"].toInt();
    if (format < 1) {
        throw Failure(
            message("not_a_run", "%1 is not a run: it has no readable run.json. See 'paceline list'.").arg(path));
    }
    if (format > runDirectoryFormat) {
        throw Failure(message("newer_format", "%1 has format %2, from a newer Paceline. Upgrade to open it.")
                          .arg(path)
                          .arg(format));
    }
    return {QFileInfo(path).canonicalFilePath(), header};
}

RunDirectory RunDirectory::create(const QString& path, const QString& name, const QString& runFile) {
    std::filesystem::create_directories(toPath(path));
    // Making `attempts` is the atomic step that settles which of two launches gets the directory.
    if (!QDir(path).isEmpty(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot) ||
        !std::filesystem::create_directory(toPath(path + "/attempts"))) {
        throw Failure(
            message("run_exists", "%1 is not empty. Choose another directory, or resume the run in it.").arg(path));
    }
    const QJsonObject header{{"paceline_run", runDirectoryFormat},
                             {"id", QUuid::createUuid().toString(QUuid::Id128)},
                             {"name", name},
                             {"created", QDateTime::currentDateTimeUtc().toString(Qt::ISODateWithMs)},
                             {"run_file", runFile}};
    writeFile(path + "/run.json", QJsonDocument(header).toJson());
    return open(path);
}

QString RunDirectory::label() const {
    return QFileInfo(path_).fileName();
}

QString RunDirectory::rankFile(int number, int rank, const QString& kind) const {
    return attempt(number) + QString("/rank-%1.%2").arg(rank).arg(kind);
}

QString RunDirectory::hostFile(int number, int host, const QString& kind) const {
    return attempt(number) + QString("/host-%1.%2").arg(host).arg(kind);
}

std::optional<Descriptor> RunDirectory::lock() const {
    Descriptor file = Descriptor::open(toPath(path_ + "/supervisor.lock"), O_RDWR | O_CREAT);
    struct flock request = wholeFileLock();
    if (::fcntl(file.number(), F_OFD_SETLK, &request) != 0) {
        return std::nullopt;
    }
    return file;
}

bool RunDirectory::isLocked() const {
    const Descriptor file = openIfPresent(path_ + "/supervisor.lock");
    struct flock request = wholeFileLock();
    return file.number() >= 0 && ::fcntl(file.number(), F_OFD_GETLK, &request) == 0 && request.l_type != F_UNLCK;
}

bool RunDirectory::isBeingPatched() const {
    QLockFile file(patchLock());
    file.setStaleLockTime(0);
    return QFile::exists(patchLock()) && !file.tryLock() && file.error() == QLockFile::LockFailedError;
}

bool RunDirectory::hasProcessManager(int number, int host) const {
    const Descriptor file = openIfPresent(hostFile(number, host, "lock"));
    return file.number() >= 0 && ::flock(file.number(), LOCK_SH | LOCK_NB) != 0;
}

QString logTail(const QString& path, qint64 bytes) {
    QFile log(path);
    if (!log.open(QIODevice::ReadOnly)) {
        return {};
    }
    const bool cut = log.size() > bytes;
    log.seek(cut ? log.size() - bytes : 0);
    const QByteArray tail = log.read(bytes);
    return QString::fromUtf8(cut ? tail.mid(tail.indexOf('\n') + 1) : tail);
}

} // namespace paceline
