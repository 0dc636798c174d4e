#include "core/support/files.h"

#include "core/base/file.h"
#include "core/base/message.h"

#include <QCryptographicHash>
#include <QDir>
#include <QStandardPaths>

namespace paceline {

QString dataFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/paceline";
}

QString resolvePath(const QString& path, const QString& base) {
    if (path == "~" || path.startsWith("~/")) {
        return QDir::cleanPath(QDir::homePath() + path.mid(1));
    }
    return QDir::cleanPath(QDir(base).absoluteFilePath(path));
}

QByteArray readFile(const QString& path, qint64 maxBytes) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        throw Failure(message("cannot_read", "Cannot read %1: %2. Check the path and its permissions.")
                          .arg(path)
                          .arg(file.errorString()));
    }
    return maxBytes == std::numeric_limits<qint64>::max() ? file.readAll() : file.read(maxBytes);
}

void linkOrCopy(const QString& from, const QString& to) {
    std::filesystem::create_directories(toPath(to).parent_path());
    std::error_code error;
    std::filesystem::create_hard_link(toPath(from), toPath(to), error);
    if (error && error != std::errc::file_exists) {
        writeAtomically(toPath(to), MappedFile(toPath(from)).bytes());
    }
}

std::filesystem::path resolveWriteTarget(const QString& path) {
    const QFileInfo file(path);
    if (file.exists() && !file.isFile()) {
        throw Failure(message("not_a_file", "%1 is not a regular file. Give the name of a file.").arg(path));
    }
    return toPath(file.exists() ? file.canonicalFilePath() : path);
}

void writeFile(const QString& path, const QByteArray& bytes) {
    writeAtomically(resolveWriteTarget(path), {bytes.constData(), static_cast<size_t>(bytes.size())});
}

QString sha256Of(std::string_view bytes) {
    return QCryptographicHash::hash(QByteArrayView(bytes), QCryptographicHash::Sha256).toHex();
}

QJsonValue valueAt(const QJsonObject& object, const QString& path) {
    QJsonValue value = object;
    for (const QString& key : path.split('.')) {
        value = value[key];
    }
    return value;
}

void setValueAt(QJsonObject& object, const QString& path, const QJsonValue& value) {
    const QString key = path.section('.', 0, 0);
    if (key == path) {
        object.insert(key, value);
        return;
    }
    QJsonObject inner = object.value(key).toObject();
    setValueAt(inner, path.section('.', 1), value);
    object.insert(key, inner);
}

} // namespace paceline
