#pragma once

// Paths, whole files and hashes in Qt's types, and JSON values that are addressed by a dotted path.

#include <QJsonObject>
#include <QString>

#include <filesystem>
#include <limits>

namespace paceline {

inline std::filesystem::path toPath(const QString& path) {
    return path.toStdString();
}

inline QString toText(const std::filesystem::path& path) {
    return QString::fromStdString(path.string());
}

/// Paceline's folder for this user: $XDG_DATA_HOME/paceline, by default ~/.local/share/paceline.
QString dataFolder();

/// Makes `path` absolute: `~` is the home folder, and a relative path starts at `base`.
QString resolvePath(const QString& path, const QString& base);

/// Reads at most `maxBytes` from the start of a file. Throws a Failure that names the file.
QByteArray readFile(const QString& path, qint64 maxBytes = std::numeric_limits<qint64>::max());

/// Replaces the file, or what it links to, atomically. Throws a Failure that names the file.
void writeFile(const QString& path, const QByteArray& bytes);

/// Makes `to` a hard link to `from`, and creates its folder. The file is copied only where the file system has no hard
/// links. If `to` exists already, it stays as it is.
void linkOrCopy(const QString& from, const QString& to);

/// Follows symbolic links to the file that a write to `path` should replace, so that a link stays a link. Throws a
/// Failure if something other than a regular file is there.
std::filesystem::path resolveWriteTarget(const QString& path);

/// The SHA-256 hash in hexadecimal.
QString sha256Of(std::string_view bytes);

/// The value at a dotted path, such as training.lr. It is undefined if a key is absent.
QJsonValue valueAt(const QJsonObject& object, const QString& path);
/// Sets the value at a dotted path, and creates the objects on the way. An undefined value removes the last key.
void setValueAt(QJsonObject& object, const QString& path, const QJsonValue& value);

} // namespace paceline
