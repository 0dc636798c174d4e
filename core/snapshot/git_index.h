#pragma once

#include <QSet>
#include <QStringList>

namespace paceline {

/// The files that git tracks, by their absolute paths. A submodule counts as one of them.
class GitIndex {
public:
    /// Adds those below `folder`, if it lies in a repository. Returns false if it does, and git can't list them.
    bool read(const QString& folder);

    [[nodiscard]] bool tracks(const QString& path) const { return files_.contains(path); }
    [[nodiscard]] bool tracksIn(const QString& folder) const { return folders_.contains(folder); }

private:
    QSet<QString> files_;
    QSet<QString> folders_;
};

/// The folders from the top of its repository down to `folder` itself. Empty if it lies in none.
QStringList foldersFromRepository(const QString& folder);

} // namespace paceline
