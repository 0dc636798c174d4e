#include "core/snapshot/copy_rules.h"

#include "core/snapshot/secret_files.h"
#include "core/support/files.h"

#include <QDir>

namespace paceline {
namespace {

QString realPathOf(const QString& path) {
    return QFileInfo(path).canonicalFilePath();
}

/// Tools such as setuptools-scm write this file into a package. git is told to ignore it, but the package imports it.
bool isGeneratedVersionFile(const QFileInfo& file) {
    return QStringList{"_version.py", "version.py", "__version__.py"}.contains(file.fileName()) &&
           file.dir().exists("__init__.py");
}

/// The cause that an entry inherits from its folder, or else the .gitignore rule that matches it.
std::optional<LeftOut::Cause> inheritedOrIgnored(const QFileInfo& entry, const FolderScope& parent) {
    if (parent.leftOutBy) {
        return parent.leftOutBy;
    }
    const IgnoreRules::Rule* rule = parent.gitignore.ruleFor(entry.filePath(), entry.isDir());
    if (rule == nullptr || rule->negated) {
        return std::nullopt;
    }
    return LeftOut::Cause{.reason = LeftOut::Reason::Ignored, .pattern = rule->pattern, .place = rule->file};
}

} // namespace

CopyRules::CopyRules(const Settings& settings, const QList<SnapshotRoot>& roots)
    : dataRoots_{realPathOf(settings.workload.dataset.root)}, initialWeights_(realPathOf(settings.training.initFrom)),
      outputDir_(realPathOf(settings.output.dir)), pacelineFolder_(realPathOf(dataFolder())) {
    for (const HostSpec& host : settings.cluster.hosts) {
        if (!host.isRemote()) {
            dataRoots_ << realPathOf(host.dataRoot);
        }
    }
    for (const SnapshotRoot& root : roots) {
        exclude_.add(settings.workload.runtime.exclude, root.path);
        include_.add(settings.workload.runtime.include, root.path);
    }
}

std::optional<LeftOut::Cause> CopyRules::judgeFile(const QFileInfo& file, const QString& realPath,
                                                   const FolderScope& parent) const {
    if (std::optional<LeftOut::Cause> cause = excludedOrUnreadable(file)) {
        return cause;
    }
    std::optional<LeftOut::Cause> cause = judgeByPath(file, realPath, parent);
    if (!cause && isSecretFile(file, include_)) {
        return LeftOut::Cause{.reason = LeftOut::Reason::Secret};
    }
    return cause;
}

std::optional<LeftOut::Cause> CopyRules::judgeByPath(const QFileInfo& file, const QString& realPath,
                                                     const FolderScope& parent) const {
    if (isIncluded(file, parent)) {
        return std::nullopt;
    }
    if (realPath == initialWeights_) {
        return LeftOut::Cause{.reason = LeftOut::Reason::InitialWeights};
    }
    if (gitIndex_.tracks(file.filePath())) {
        return std::nullopt;
    }
    if (!parent.leftOutBy && isGeneratedVersionFile(file)) {
        return std::nullopt;
    }
    return inheritedOrIgnored(file, parent);
}

CopyRules::FolderVerdict CopyRules::judgeFolder(const QFileInfo& folder, const QString& realPath,
                                                const FolderScope& parent) const {
    const QString path = folder.filePath();
    if (const std::optional<LeftOut::Cause> cause = excludedOrUnreadable(folder)) {
        return {.scope = {.leftOutBy = cause}, .mustSearch = false};
    }
    if (const std::optional<LeftOut::Cause> cause = generatedFolderCause(path, realPath)) {
        return judgeGeneratedFolder(folder, realPath, *cause, parent);
    }

    FolderScope scope{
        .gitignore = parent.gitignore, .isIncluded = isIncluded(folder, parent), .isGenerated = parent.isGenerated};
    // git tracks a folder as a whole only if it is a submodule or a symbolic link.
    if (scope.isIncluded || gitIndex_.tracks(path)) {
        return {.scope = scope, .mustSearch = true};
    }
    scope.leftOutBy = inheritedOrIgnored(folder, parent);
    if (!scope.leftOutBy && folder.isHidden()) {
        scope.leftOutBy = LeftOut::Cause{.reason = LeftOut::Reason::Hidden, .place = path};
    }
    const bool mustSearch = !scope.leftOutBy || gitIndex_.tracksAnythingIn(path) || include_.mayMatchIn(path);
    return {.scope = scope, .mustSearch = mustSearch};
}

/// A venv or a run can be huge, so a general pattern such as *.py must not take files from it. Only a pattern that
/// spells out the folder does. In `output.dir`, the files that git tracks are copied too.
CopyRules::FolderVerdict CopyRules::judgeGeneratedFolder(const QFileInfo& folder, const QString& realPath,
                                                         const LeftOut::Cause& cause, const FolderScope& parent) const {
    const QString path = folder.filePath();
    const bool isSpeltOut = include_.spellsOut(path);
    FolderScope scope{.gitignore = parent.gitignore,
                      .isIncluded = isSpeltOut && isIncluded(folder, FolderScope{}),
                      .isGenerated = true};
    if (!scope.isIncluded) {
        scope.leftOutBy = cause;
    }
    const bool hasTrackedOutputs = isOutputDir(realPath) && gitIndex_.tracksAnythingIn(path);
    return {.scope = scope, .mustSearch = isSpeltOut || hasTrackedOutputs};
}

std::optional<LeftOut::Cause> CopyRules::excludedOrUnreadable(const QFileInfo& entry) const {
    const IgnoreRules::Rule* rule = exclude_.ruleFor(entry.filePath(), entry.isDir());
    if (rule != nullptr && !rule->negated) {
        return LeftOut::Cause{.reason = LeftOut::Reason::Excluded, .pattern = rule->pattern};
    }
    const bool isSpecialFile = !entry.isFile() && !entry.isDir();
    if (!entry.isReadable() || isSpecialFile) {
        return LeftOut::Cause{.reason = LeftOut::Reason::Unreadable};
    }
    return std::nullopt;
}

bool CopyRules::isIncluded(const QFileInfo& entry, const FolderScope& parent) const {
    const IgnoreRules::Rule* rule = include_.ruleFor(entry.filePath(), entry.isDir());
    if (rule == nullptr || (rule->anyDepth && parent.isGenerated)) {
        return parent.isIncluded;
    }
    return !rule->negated;
}

std::optional<LeftOut::Cause> CopyRules::generatedFolderCause(const QString& folder, const QString& realPath) const {
    const QDir contents(folder);
    if (contents.exists("pyvenv.cfg") || contents.exists("conda-meta")) {
        return LeftOut::Cause{.reason = LeftOut::Reason::PythonEnvironment, .place = folder};
    }
    if (realPath == initialWeights_) {
        return LeftOut::Cause{.reason = LeftOut::Reason::InitialWeights, .place = folder};
    }
    const bool isRun = RunDirectory::isRun(folder) && contents.exists("attempts");
    const bool isHostWorkdir = contents.exists("packages") && contents.exists("locks") && contents.exists("names");
    if (isRun || isHostWorkdir || isOutputDir(realPath) || realPath == pacelineFolder_) {
        return LeftOut::Cause{.reason = LeftOut::Reason::Runs, .place = folder};
    }
    return std::nullopt;
}

} // namespace paceline
