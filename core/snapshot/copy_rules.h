#pragma once

#include "core/snapshot/git_index.h"
#include "core/snapshot/ignore_rules.h"
#include "core/snapshot/snapshot.h"

#include <QFileInfo>

namespace paceline {

/// What the entries of a folder inherit from it and from the folders above it.
struct FolderScope {
    IgnoreRules gitignore = {};
    /// Set if the folder is left out. Its entries then are too, unless git tracks them or `include` matches them.
    std::optional<LeftOut::Cause> leftOutBy = {};
    bool isIncluded = false;  ///< `workload.runtime.include` matches the folder or one above it.
    bool isGenerated = false; ///< The folder is, or lies in, one that programs have filled, such as a venv or a run.
};

/// Decides whether a file or folder of the user's project goes into the snapshot.
///
/// The rules follow git: tracked files are copied, and what git ignores is not. Credentials, hidden folders, Python
/// environments and the directories of runs are left out too. `workload.runtime.include` overrides all of that, and
/// `workload.runtime.exclude` overrides `include`. docs/project-files.md has the full table.
///
/// A `realPath` is an entry's path with all symbolic links resolved.
class CopyRules {
public:
    /// The decision about a folder.
    struct FolderVerdict {
        FolderScope scope = {}; ///< The folder is copied unless `scope.leftOutBy` is set.
        /// Whether its entries must be looked at. A folder that is left out may still hold files that are copied.
        bool mustSearch = false;
    };

    CopyRules(const Settings& settings, const QList<SnapshotRoot>& roots);

    /// Asks git which files it tracks below `folder`. Returns false if git fails there.
    bool readGitIndex(const QString& folder) { return gitIndex_.read(folder); }

    /// Returns why a file is left out. The result has no value if the file is copied.
    [[nodiscard]] std::optional<LeftOut::Cause> judgeFile(const QFileInfo& file, const QString& realPath,
                                                          const FolderScope& parent) const;
    [[nodiscard]] FolderVerdict judgeFolder(const QFileInfo& folder, const QString& realPath,
                                            const FolderScope& parent) const;

    /// Whether the path is the run's data set. That is sent to the hosts separately, and linked into the snapshot.
    [[nodiscard]] bool isData(const QString& realPath) const { return dataRoots_.contains(realPath); }
    [[nodiscard]] bool isOutputDir(const QString& realPath) const { return realPath == outputDir_; }

private:
    /// The causes that `include` can't override.
    [[nodiscard]] std::optional<LeftOut::Cause> excludedOrUnreadable(const QFileInfo& entry) const;
    [[nodiscard]] bool isIncluded(const QFileInfo& entry, const FolderScope& parent) const;
    [[nodiscard]] std::optional<LeftOut::Cause> judgeByPath(const QFileInfo& file, const QString& realPath,
                                                            const FolderScope& parent) const;
    /// Recognises a folder that programs have filled.
    [[nodiscard]] std::optional<LeftOut::Cause> generatedFolderCause(const QString& folder,
                                                                     const QString& realPath) const;
    [[nodiscard]] FolderVerdict judgeGeneratedFolder(const QFileInfo& folder, const QString& realPath,
                                                     const LeftOut::Cause& cause, const FolderScope& parent) const;

    IgnoreRules exclude_;
    IgnoreRules include_;
    GitIndex gitIndex_;

    // These are real paths. Each is empty if its setting isn't given, or names nothing on this machine.
    QStringList dataRoots_;
    QString initialWeights_;
    QString outputDir_;
    QString pacelineFolder_;
};

} // namespace paceline
