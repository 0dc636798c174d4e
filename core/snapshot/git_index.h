#pragma once

#include <QSet>
#include <QStringList>

namespace paceline {

/// The files that git tracks, as `git ls-files` lists them. A snapshot takes a tracked file even if a .gitignore
/// matches it, just as git does. Paths are absolute, and a submodule counts as one tracked file.
class GitIndex {
public:
    /// Adds the tracked files below `folder`. A folder that is in no repository adds nothing. Returns false if the
    /// folder is in a repository but git can't list its files.
    bool read(const QString& folder);

    [[nodiscard]] bool tracks(const QString& path) const { return files_.contains(path); }
    [[nodiscard]] bool tracksAnythingIn(const QString& folder) const { return folders_.contains(folder); }

private:
    QSet<QString> files_;
    QSet<QString> folders_; ///< Each folder that has a tracked file somewhere below it.
};

/// Lists the folders from the top of the repository down to `folder` itself. The list is empty if `folder` is in no
/// repository.
QStringList foldersFromRepository(const QString& folder);

/// The ignore files that git obeys beside each .gitignore, the weakest first: the user's own, and info/exclude. They
/// need not exist. `repository` is the top of a working tree.
QStringList excludeFilesOf(const QString& repository);

} // namespace paceline
