#include "core/snapshot/project_walk.h"

#include "core/snapshot/git_index.h"
#include "core/snapshot/ignore_rules.h"
#include "core/support/files.h"
#include "core/support/number_text.h"

#include <QDir>
#include <QDirIterator>
#include <QJsonArray>

#include <map>
#include <ranges>

namespace paceline {
namespace {

/// In the file system's own order.
std::vector<std::string> namesIn(const QString& folder) {
    std::vector<std::string> names;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(toPath(folder), error), end; !error && entry != end;
         entry.increment(error)) {
        names.push_back(entry->path().filename().string());
    }
    return names;
}

bool holdsFiles(const QString& folder) {
    return QDirIterator(folder, QDir::Files | QDir::Hidden, QDirIterator::Subdirectories).hasNext();
}

/// setuptools-scm and its like write this file into a package, which then imports it, and git is told to ignore it.
bool isGeneratedVersion(const QFileInfo& file) {
    return QStringList{"_version.py", "version.py", "__version__.py"}.contains(file.fileName()) &&
           file.dir().exists("__init__.py");
}

class ProjectWalk {
    using Cause = LeftOut::Cause;
    using enum LeftOut::Reason;

    /// What holds for all that is in a folder.
    struct Within {
        IgnoreRules rules;
        QStringList realPaths = {}; ///< Of the folders that led to it, and last its own.
        std::optional<Cause> cause = {};
        bool isIncluded = false;
        bool isMachineMade = false;
    };

public:
    ProjectWalk(const QJsonObject& settings, const QList<SnapshotRoot>& roots) {
        snapshot.roots = roots;
        const auto real = [](const QJsonValue& path) { return QFileInfo(path.toString()).canonicalFilePath(); };
        data_ << real(valueAt(settings, "workload.dataset.root"));
        for (const QJsonValue host : valueAt(settings, "cluster.hosts").toArray()) {
            data_ << (host["ssh"].isString() ? QString() : real(host["data_root"]));
        }
        weights_ = real(valueAt(settings, "training.init_from"));
        runs_ = {real(valueAt(settings, "output.dir")), real(dataFolder())};
        for (const SnapshotRoot& root : roots) {
            excluded_.add(valueAt(settings, "workload.runtime.exclude").toVariant().toStringList(), root.path);
            included_.add(valueAt(settings, "workload.runtime.include").toVariant().toStringList(), root.path);
        }
        for (const SnapshotRoot& root : roots) {
            Within within{{}, {real(root.path)}};
            const QStringList above = foldersFromRepository(root.path);
            std::ranges::for_each(above.mid(0, above.size() - 1),
                                  [&](const QString& folder) { within.rules.addFileOf(folder); });
            readIndex(root.path);
            enter(root.path, within);
        }
        if (const QString script = valueAt(settings, "workload.script.path").toString();
            !snapshot.nameOf(script).isEmpty()) {
            add(QFileInfo(script));
        }
        if (bytes_ > largestSnapshotBytes) {
            refuse();
        }
        // One root may lie within another.
        QSet<QString> seen;
        snapshot.leftOut.removeIf([&](const LeftOut& one) {
            const qsizetype before = seen.size();
            seen.insert(one.path);
            return seen.size() == before || snapshot.files.contains(snapshot.nameOf(one.path)) ||
                   std::ranges::count(roots, one.path, &SnapshotRoot::path) > 0;
        });
    }

    Snapshot snapshot;

private:
    void readIndex(const QString& folder) {
        if (!index_.read(folder)) {
            snapshot.warnings.push_back(
                message("no_git", "git could not list the files of %1, so all that .gitignore matches is left out, "
                                  "even if git tracks it. Make 'git ls-files' work there, or name those files in "
                                  "workload.runtime.include.")
                    .arg(folder));
        }
    }

    void addFolder(const QString& folder, const std::vector<std::string>& entries) {
        const QString name = snapshot.nameOf(folder);
        QByteArrayList names;
        std::ranges::transform(entries, std::back_inserter(names), QByteArray::fromStdString);
        snapshot.folders << name;
        snapshot.order.folders[name == "." ? QByteArray() : name.toUtf8()] = names.join('/');
    }

    /// Returns whether a file in it is copied.
    bool enter(const QString& folder, Within within) {
        const qsizetype filesBefore = taken_;
        const std::vector<std::string> names = namesIn(folder);
        addFolder(folder, names);
        within.rules.addFileOf(folder);
        for (const std::string& name : names) {
            const QFileInfo entry(folder + "/" + QString::fromStdString(name));
            const QString real =
                entry.isSymLink() ? entry.canonicalFilePath() : within.realPaths.last() + "/" + entry.fileName();
            if (real.isEmpty() || within.realPaths.contains(real) || name == "__pycache__" ||
                (name == ".git" && entry.isDir())) {
                continue;
            }
            if (data_.contains(real)) {
                snapshot.dataLinks << snapshot.nameOf(entry.filePath());
            } else if (entry.isDir()) {
                visitFolder(entry, real, within);
            } else {
                visitFile(entry, real, within);
            }
        }
        return taken_ > filesBefore;
    }

    [[nodiscard]] bool isIncluded(const QFileInfo& entry, const Within& within) const {
        const IgnoreRules::Rule* rule = included_.ruleFor(entry.filePath(), entry.isDir());
        return rule == nullptr || (rule->anyDepth && within.isMachineMade) ? within.isIncluded : !rule->negated;
    }

    /// What `include` can't undo.
    [[nodiscard]] std::optional<Cause> barOf(const QFileInfo& entry) const {
        if (const IgnoreRules::Rule* rule = excluded_.ruleFor(entry.filePath(), entry.isDir());
            rule != nullptr && !rule->negated) {
            return Cause{Excluded, rule->pattern};
        }
        const bool canRead = entry.isReadable() && (entry.isFile() || entry.isDir());
        return canRead ? std::nullopt : std::optional(Cause{Unreadable});
    }

    static std::optional<Cause> ignoring(const QFileInfo& entry, const Within& within) {
        const IgnoreRules::Rule* rule = within.rules.ruleFor(entry.filePath(), entry.isDir());
        if (within.cause || rule == nullptr || rule->negated) {
            return within.cause;
        }
        return Cause{Ignored, rule->pattern, rule->folder + "/.gitignore"};
    }

    void visitFile(const QFileInfo& file, const QString& real, const Within& within) {
        std::optional<Cause> cause = barOf(file);
        if (!cause && !isIncluded(file, within)) {
            const bool isCode = index_.tracks(file.filePath()) || (!within.cause && isGeneratedVersion(file));
            cause = real == weights_ ? Cause{Weights} : isCode ? std::nullopt : ignoring(file, within);
        }
        if (cause) {
            snapshot.leftOut.append({file.filePath(), *cause, false, file.size()});
        } else {
            add(file);
        }
    }

    /// For a folder that programs have filled, and from which only a pattern that spells it out takes anything.
    [[nodiscard]] std::optional<Cause> machineMade(const QString& folder, const QString& real) const {
        const QDir inside(folder);
        if (inside.exists("pyvenv.cfg") || inside.exists("conda-meta")) {
            return Cause{Environment, {}, folder};
        }
        const bool isRun = RunDirectory::isRun(folder) && inside.exists("attempts");
        const bool isWorkdir = inside.exists("packages") && inside.exists("locks") && inside.exists("names");
        if (isRun || isWorkdir || real == weights_ || runs_.contains(real)) {
            return Cause{real == weights_ ? Weights : Runs, {}, folder};
        }
        return std::nullopt;
    }

    void visitFolder(const QFileInfo& folder, const QString& real, const Within& within) {
        const QString path = folder.filePath();
        if (const std::optional<Cause> bar = barOf(folder)) {
            leaveFolderOut(path, *bar);
            return;
        }
        const std::optional<Cause> made = machineMade(path, real);
        Within inside{within.rules, within.realPaths + QStringList{real}};
        inside.isMachineMade = made || within.isMachineMade;
        inside.isIncluded = made ? included_.names(path) && isIncluded(folder, {}) : isIncluded(folder, within);
        if (!inside.isIncluded && (made || !index_.tracks(path))) {
            inside.cause = made ? made : ignoring(folder, within);
            inside.cause = !inside.cause && folder.isHidden() ? Cause{Hidden, {}, path} : inside.cause;
        }
        if (!inside.cause) {
            if (folder.isSymLink() || QDir(path).exists(".git")) {
                readIndex(path);
            }
            enter(path, inside);
            return;
        }
        const bool hasTracked = index_.tracksIn(path) && (!made || real == runs_.first());
        const qsizetype leftOutBefore = snapshot.leftOut.size();
        const qsizetype foldersBefore = snapshot.folders.size();
        if (!(hasTracked || (made ? included_.names(path) : included_.mayMatchIn(path))) || !enter(path, inside)) {
            snapshot.leftOut.resize(leftOutBefore);
            snapshot.folders.resize(foldersBefore);
            leaveFolderOut(path, *inside.cause);
        }
    }

    /// The code may write into it, so the copy has it, empty. Not so a package, which could then still be imported.
    void leaveFolderOut(const QString& folder, const Cause& cause) {
        const bool isOutputDir = QFileInfo(folder).canonicalFilePath() == runs_.first();
        if ((cause.reason == Ignored || cause.reason == Excluded || cause.reason == Hidden || isOutputDir) &&
            !QDir(folder).exists("__init__.py")) {
            addFolder(folder, namesIn(folder));
            addFoldersWithoutFiles(folder);
        }
        if (holdsFiles(folder)) {
            snapshot.leftOut.append(measured({folder, cause, true}));
        }
    }

    /// One that had files stays away, or code would take it for a finished download or a checkpoint.
    void addFoldersWithoutFiles(const QString& folder) {
        const QDir::Filters folders = QDir::Dirs | QDir::Hidden | QDir::NoDotAndDotDot | QDir::NoSymLinks;
        for (QDirIterator below(folder, folders); below.hasNext() && snapshot.folders.size() < mostSnapshotFiles;) {
            const QFileInfo next = below.nextFileInfo();
            if (!data_.contains(next.canonicalFilePath()) && !holdsFiles(next.filePath())) {
                addFolder(next.filePath(), {});
                addFoldersWithoutFiles(next.filePath());
            }
        }
    }

    /// A launch is not to wait for the size of a data set with a million files.
    LeftOut measured(LeftOut folder) {
        if (folder.cause.reason == Runs) {
            return folder;
        }
        QDirIterator file(folder.path, QDir::Files | QDir::Hidden | QDir::NoSymLinks, QDirIterator::Subdirectories);
        for (int count = 0; file.hasNext() && count < (measuredFiles_ < 100'000 ? 20'000 : 100); ++count) {
            folder.bytes += file.nextFileInfo().size();
            ++measuredFiles_;
        }
        folder.isLarger = file.hasNext();
        return folder;
    }

    void add(const QFileInfo& file) {
        ++taken_;
        if (const QString name = snapshot.nameOf(file.filePath()); !snapshot.files.contains(name)) {
            snapshot.files[name] = file.filePath();
            sizes_.emplace(file.size(), file.filePath());
            bytes_ += file.size();
        }
        if (snapshot.files.size() > mostSnapshotFiles) {
            refuse();
        }
    }

    [[noreturn]] void refuse() const {
        QStringList largest;
        for (const auto& [size, path] : sizes_ | std::views::reverse | std::views::take(5)) {
            largest << QString("%1 (%2)").arg(path, bytesText(static_cast<double>(size)));
        }
        throw Failure(message("snapshot_too_large",
                              "The code to copy is past the limit of 256 MiB or 20,000 files. The largest: %1. "
                              "List what isn't code in workload.runtime.exclude, or name it as workload.dataset.root. "
                              "To copy a smaller folder, name it in workload.runtime.module_search_roots.")
                          .arg(largest.join(", ")));
    }

    QStringList data_;
    QString weights_;
    QStringList runs_; ///< output.dir, and Paceline's own folder.
    IgnoreRules excluded_;
    IgnoreRules included_;
    GitIndex index_;
    std::multimap<qint64, QString> sizes_;
    qint64 bytes_ = 0;
    qsizetype taken_ = 0;
    qint64 measuredFiles_ = 0;
};

} // namespace

Snapshot walkProject(const QJsonObject& settings, const QList<SnapshotRoot>& roots) {
    return ProjectWalk(settings, roots).snapshot;
}

} // namespace paceline
