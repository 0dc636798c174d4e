#include "core/snapshot/project_walk.h"

#include "core/snapshot/copy_rules.h"
#include "core/support/files.h"
#include "core/support/number_text.h"

#include <QDir>
#include <QDirIterator>

#include <algorithm>
#include <map>
#include <ranges>

namespace paceline {
namespace {

/// Lists a folder in the file system's own order, as `os.listdir` does. An error ends the list.
std::vector<std::string> listInFileSystemOrder(const QString& folder) {
    std::vector<std::string> names;
    std::error_code error;
    std::filesystem::directory_iterator entry(toPath(folder), error);
    while (!error && entry != std::filesystem::directory_iterator()) {
        names.push_back(entry->path().filename().string());
        entry.increment(error);
    }
    return names;
}

bool hasAnyFileBelow(const QString& folder) {
    return QDirIterator(folder, QDir::Files | QDir::Hidden, QDirIterator::Subdirectories).hasNext();
}

void addIgnoreFilesOf(const QString& folder, FolderScope& scope) {
    if (QDir(folder).exists(".git")) {
        for (const QString& file : excludeFilesOf(folder)) {
            scope.gitignore.addFile(file, folder);
        }
    }
    scope.gitignore.addGitignoreOf(folder);
}

/// A depth-first walk that follows symbolic links, and collects its findings in a Snapshot.
class ProjectWalk {
public:
    ProjectWalk(const Settings& settings, const QList<SnapshotRoot>& roots)
        : rules_(settings, roots), script_(settings.workload.script.path) {
        snapshot_.roots = roots;
    }

    Snapshot run() {
        for (const SnapshotRoot& root : snapshot_.roots) {
            visitRoot(root.path);
        }
        // The script is copied whatever the rules say.
        if (!snapshot_.nameOf(script_).isEmpty()) {
            addFile(QFileInfo(script_));
        }
        if (totalBytes_ > maxSnapshotBytes) {
            throwTooLarge();
        }
        removeWrongLeftOutEntries();
        warnOfSecrets();
        return snapshot_;
    }

private:
    void visitRoot(const QString& root) {
        // The .gitignore files of the folders above the root, up to the top of its repository, apply to it too.
        FolderScope scope;
        const QStringList ancestors = foldersFromRepository(root);
        for (qsizetype index = 0; index + 1 < ancestors.size(); ++index) {
            addIgnoreFilesOf(ancestors[index], scope);
        }
        readGitIndex(root);
        visitEntries(root, QFileInfo(root).canonicalFilePath(), scope);
    }

    /// Adds the folder, and visits all that it holds. Returns whether any file in it is copied.
    bool visitEntries(const QString& folder, const QString& realFolder, FolderScope scope) {
        const qsizetype filesBefore = filesAccepted_;
        const std::vector<std::string> names = listInFileSystemOrder(folder);
        addFolder(folder, names);
        addIgnoreFilesOf(folder, scope);
        openFolders_.append(realFolder);
        for (const std::string& name : names) {
            const QFileInfo entry(folder + "/" + QString::fromStdString(name));
            const QString realPath =
                entry.isSymLink() ? entry.canonicalFilePath() : realFolder + "/" + entry.fileName();
            const bool isBrokenLinkOrCycle = realPath.isEmpty() || openFolders_.contains(realPath);
            const bool isGitFolder = name == ".git" && entry.isDir();
            if (isBrokenLinkOrCycle || name == "__pycache__" || isGitFolder) {
                continue;
            }
            if (rules_.isData(realPath)) {
                snapshot_.dataLinks << snapshot_.nameOf(entry.filePath());
            } else if (entry.isDir()) {
                visitFolder(entry, realPath, scope);
            } else {
                visitFile(entry, realPath, scope);
            }
        }
        openFolders_.removeLast();
        return filesAccepted_ > filesBefore;
    }

    void visitFile(const QFileInfo& file, const QString& realPath, const FolderScope& parent) {
        if (const std::optional<LeftOut::Cause> cause = rules_.judgeFile(file, realPath, parent)) {
            snapshot_.leftOut.append({.path = file.filePath(), .cause = *cause, .bytes = file.size()});
        } else {
            addFile(file);
        }
    }

    void visitFolder(const QFileInfo& folder, const QString& realPath, const FolderScope& parent) {
        const QString path = folder.filePath();
        const CopyRules::FolderVerdict verdict = rules_.judgeFolder(folder, realPath, parent);
        if (!verdict.scope.leftOutBy) {
            // The listing of the outer repository reaches neither into a submodule nor through a symbolic link.
            if (folder.isSymLink() || QDir(path).exists(".git")) {
                readGitIndex(path);
            }
            visitEntries(path, realPath, verdict.scope);
            return;
        }

        const qsizetype leftOutBefore = snapshot_.leftOut.size();
        const qsizetype foldersBefore = snapshot_.folders.size();
        const bool hasCopiedFiles = verdict.mustSearch && visitEntries(path, realPath, verdict.scope);
        if (!hasCopiedFiles) {
            // The folder is recorded once as a whole, in place of all that the search has recorded inside it.
            snapshot_.leftOut.resize(leftOutBefore);
            snapshot_.folders.resize(foldersBefore);
            leaveFolderOut(path, *verdict.scope.leftOutBy);
        }
    }

    void readGitIndex(const QString& folder) {
        if (!rules_.readGitIndex(folder)) {
            snapshot_.warnings.push_back(
                message("no_git", "git could not list the files of %1, so all that .gitignore matches is left out, "
                                  "even if git tracks it. Make 'git ls-files' work there, or name those files in "
                                  "workload.runtime.include.")
                    .arg(folder));
        }
    }

    void addFile(const QFileInfo& file) {
        ++filesAccepted_;
        const QString name = snapshot_.nameOf(file.filePath());
        if (!snapshot_.files.contains(name)) {
            snapshot_.files[name] = file.filePath();
            filesBySize_.emplace(file.size(), file.filePath());
            totalBytes_ += file.size();
        }
        if (snapshot_.files.size() > maxSnapshotFiles) {
            throwTooLarge();
        }
    }

    /// Adds the folder itself, and records the order of its entries.
    void addFolder(const QString& folder, const std::vector<std::string>& entries) {
        QByteArrayList entryNames;
        for (const std::string& entry : entries) {
            entryNames << QByteArray::fromStdString(entry);
        }
        const QString name = snapshot_.nameOf(folder);
        snapshot_.folders << name;
        snapshot_.order.folders[name == "." ? QByteArray() : name.toUtf8()] = entryNames.join('/');
    }

    /// The user's code may write into a folder such as checkpoints/, so the snapshot gets it as an empty folder. That
    /// is not done for a Python package, because `import` would accept the empty folder.
    void leaveFolderOut(const QString& folder, const LeftOut::Cause& cause) {
        using enum LeftOut::Reason;
        const bool mayBeWrittenTo = cause.reason == Ignored || cause.reason == Excluded || cause.reason == Hidden ||
                                    rules_.isOutputDir(QFileInfo(folder).canonicalFilePath());
        if (mayBeWrittenTo && !QDir(folder).exists("__init__.py")) {
            addFolder(folder, listInFileSystemOrder(folder));
            addSubfoldersWithoutFiles(folder);
        }
        if (hasAnyFileBelow(folder)) {
            LeftOut entry{.path = folder, .cause = cause, .isFolder = true};
            if (cause.reason != Runs) {
                measureFolder(entry);
            }
            snapshot_.leftOut.append(entry);
        }
    }

    /// A subfolder that has files is not created, or the user's code would take it for a finished download or a
    /// checkpoint.
    void addSubfoldersWithoutFiles(const QString& folder) {
        QDirIterator subfolders(folder, QDir::Dirs | QDir::Hidden | QDir::NoDotAndDotDot | QDir::NoSymLinks);
        while (subfolders.hasNext() && snapshot_.folders.size() < maxSnapshotFiles) {
            const QFileInfo subfolder = subfolders.nextFileInfo();
            if (!rules_.isData(subfolder.canonicalFilePath()) && !hasAnyFileBelow(subfolder.filePath())) {
                addFolder(subfolder.filePath(), {});
                addSubfoldersWithoutFiles(subfolder.filePath());
            }
        }
    }

    /// Adds up the sizes of a folder's files. It stops early, so that a launch doesn't wait for a data set of a
    /// million files. Once the whole walk's budget is spent, each folder gets only a glance.
    void measureFolder(LeftOut& folder) {
        constexpr int filesPerWalk = 100'000;
        constexpr int filesPerFolder = 20'000;
        constexpr int filesPerFolderOverBudget = 100;
        QDirIterator files(folder.path, QDir::Files | QDir::Hidden | QDir::NoSymLinks, QDirIterator::Subdirectories);
        for (int count = 0; files.hasNext(); ++count) {
            const int limit = filesMeasured_ < filesPerWalk ? filesPerFolder : filesPerFolderOverBudget;
            if (count >= limit) {
                break;
            }
            folder.bytes += files.nextFileInfo().size();
            ++filesMeasured_;
        }
        folder.isPartlyMeasured = files.hasNext();
    }

    /// Drops the left-out entries that are wrong or repeated.
    /// If one root lies within another, its entries are visited twice, and perhaps with different results.
    void removeWrongLeftOutEntries() {
        QSet<QString> seen;
        snapshot_.leftOut.removeIf([&](const LeftOut& entry) {
            const bool isRepeated = seen.contains(entry.path);
            seen.insert(entry.path);
            const bool isCopied = snapshot_.files.contains(snapshot_.nameOf(entry.path));
            const bool isRoot = std::ranges::count(snapshot_.roots, entry.path, &SnapshotRoot::path) > 0;
            return isRepeated || isCopied || isRoot;
        });
    }

    /// Code that reads a missing .env seldom fails on the spot, so the launch names these files.
    void warnOfSecrets() {
        constexpr qsizetype maxNamedFiles = 8;
        QStringList names;
        for (const LeftOut& entry : std::as_const(snapshot_.leftOut)) {
            if (entry.cause.reason == LeftOut::Reason::Secret) {
                names << snapshot_.nameOf(entry.path);
            }
        }
        if (!names.isEmpty()) {
            names.sort();
            snapshot_.warnings.push_back(
                message("secrets_left_out",
                        "These files may hold credentials, and are not copied: %1. If the code needs "
                        "one, name it in workload.runtime.include.")
                    .arg(names.mid(0, maxNamedFiles).join(", ")));
        }
    }

    [[noreturn]] void throwTooLarge() const {
        constexpr int maxNamedFiles = 5;
        QStringList largest;
        for (const auto& [bytes, path] : filesBySize_ | std::views::reverse | std::views::take(maxNamedFiles)) {
            largest << QString("%1 (%2)").arg(path, bytesText(static_cast<double>(bytes)));
        }
        throw Failure(message("snapshot_too_large",
                              "The code to copy is past the limit of 256 MiB or 20,000 files. The largest: %1. "
                              "List what isn't code in workload.runtime.exclude, or name it as workload.dataset.root. "
                              "To copy a smaller folder, name it in workload.runtime.module_search_roots.")
                          .arg(largest.join(", ")));
    }

    CopyRules rules_;
    QString script_;
    Snapshot snapshot_;
    /// The real paths of the folders from the root down to the one that is being visited. A link to one is a cycle.
    QStringList openFolders_;
    std::multimap<qint64, QString> filesBySize_;
    qint64 totalBytes_ = 0;
    qsizetype filesAccepted_ = 0; ///< Unlike `snapshot_.files`, it counts a file again if it is visited again.
    qint64 filesMeasured_ = 0;
};

} // namespace

Snapshot walkProject(const Settings& settings, const QList<SnapshotRoot>& roots) {
    return ProjectWalk(settings, roots).run();
}

} // namespace paceline
