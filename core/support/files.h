#pragma once

#include <QJsonObject>
#include <QString>

#include <filesystem>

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

/// At most `limit` bytes from the start. Throws a Failure that names the file.
QByteArray readFile(const QString& path, qint64 limit = std::numeric_limits<qint64>::max());

/// Replaces the file, or what it links to, atomically. Throws a Failure that names the file.
void writeFile(const QString& path, const QByteArray& bytes);

/// Gives a file a second name, and makes its folder. It copies the file only where the file system has no hard links.
/// A file that has that name already stays as it is.
void linkOrCopy(const QString& from, const QString& to);

/// Where to write so that a link at `path` stays a link.
std::filesystem::path behindLinks(const QString& path);

/// In hexadecimal.
QString sha256Of(std::string_view bytes);

/// The value at a dotted path; undefined if a key is absent.
QJsonValue valueAt(const QJsonObject& object, const QString& path);
void setValueAt(QJsonObject& object, const QString& path, const QJsonValue& value);

} // namespace paceline
