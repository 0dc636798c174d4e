#include "core/snapshot/missing_files.h"

#include "core/snapshot/left_out.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>
#include <ranges>

namespace paceline {
namespace {

/// Something that an error names, and that the ranks could not see as the user does.
struct MissingFile {
    Message explanation = {};
    /// It is false if this is only a hint, as when the snapshot has the folder but not all of its files.
    bool isCertain = false;
};

/// The module that an import error names, as a path without an extension. It is empty for any other line.
QString moduleOfImportError(const QString& line) {
    // Matches "No module named 'models.vit'" and "cannot import name 'vit' from 'models'".
    static const QRegularExpression importError(
        R"((?:No module named '|There is no module )([\w./]*\w)|cannot import name '(\w+)' from '([\w.]+)')");
    const QRegularExpressionMatch match = importError.match(line);
    if (!match.hasMatch()) {
        return {};
    }
    // In `from package import name`, the name may be a submodule.
    QString module = match.hasCaptured(1) ? match.captured(1) : match.captured(3) + "." + match.captured(2);
    return module.replace('.', '/');
}

/// Whether the line has one of the many ways in which libraries say that a file isn't there.
bool saysSomethingIsMissing(const QString& line) {
    // Matches "No such file", "couldn't open" and "could not be loaded", for example.
    static const QRegularExpression phrases(
        "no such|not ?found|n[o']t (be )?(exist|find|open|load|read|appear|locate|a |an )|no .*(file|found)|"
        "found no|missing|lacks|unable to|failed to|error opening",
        QRegularExpression::CaseInsensitiveOption);
    return line.contains(phrases);
}

/// Splits a line into its quoted texts and its bare words. Any of them may be a path.
QStringList wordsOfErrorLine(const QString& line) {
    // Matches 'my data/a.csv', "my data/a.csv" and data/a.csv. The apostrophe of "can't" opens no quote.
    static const QRegularExpression quotedOrBare(R"re((?<!\w)'([^']+)'|"([^"]+)"|([^\s'"`(),:;=\[\]]+))re");
    QStringList words;
    for (const QRegularExpressionMatch& match : quotedOrBare.globalMatch(line)) {
        QString word = match.captured(match.lastCapturedIndex());
        const bool isBare = match.hasCaptured(3);
        if (isBare && word.endsWith('.')) {
            word.chop(1); // That is the full stop of a sentence.
        }
        if (!word.isEmpty()) {
            words << word;
        }
    }
    return words;
}

bool looksLikePath(const QString& word) {
    return word.contains('/') || word.contains('.');
}

/// Looks in the project, as it is now, for the files and modules that the lines of an error name.
class MissingFileFinder {
public:
    /// Walks the project. Throws a Failure if it has grown beyond a snapshot's limits.
    MissingFileFinder(const RunDirectory& run, const Settings& settings, bool failedOnSshHost)
        : run_(run), snapshot_(planSnapshot(settings, addedPackages(run.code()))),
          projectFolder_(snapshot_.roots.first().path), script_(settings.workload.script.path),
          failedOnSshHost_(failedOnSshHost) {}

    [[nodiscard]] std::optional<MissingFile> findInLine(const QString& line) const {
        const QString module = moduleOfImportError(line);
        if (!module.isEmpty()) {
            return findModule(module);
        }
        const bool saysMissing = saysSomethingIsMissing(line);
        std::optional<MissingFile> best;
        for (const QString& word : wordsOfErrorLine(line)) {
            if (!saysMissing && !looksLikePath(word)) {
                continue;
            }
            const std::optional<MissingFile> found = findPath(withoutWorkingFolder(word), saysMissing);
            if (!found) {
                continue;
            }
            const bool isMoreCertain = best && found->isCertain && !best->isCertain;
            if (!best || isMoreCertain) {
                best = MissingFile{.explanation = found->explanation, .isCertain = found->isCertain && saysMissing};
            }
        }
        return best;
    }

private:
    [[nodiscard]] bool isCopied(const QString& path) const {
        return QFileInfo::exists(run_.code() + "/" + snapshot_.nameOf(path));
    }

    /// The path on this machine that a name within the snapshot stands for.
    [[nodiscard]] QString sourceOf(const QString& name) const {
        for (const SnapshotRoot& root : snapshot_.roots) {
            if ((name + "/").startsWith(root.name + "/")) {
                return QDir::cleanPath(root.path + name.mid(root.name.size()));
            }
        }
        return QDir::cleanPath(projectFolder_ + "/" + name);
    }

    /// Makes a path relative if it lies in the ranks' working folder, on this machine or on an SSH host.
    [[nodiscard]] QString withoutWorkingFolder(QString path) const {
        for (const QString& workingFolder : {run_.folderName() + "/work/", "/work/" + run_.id() + "/"}) {
            if (path.contains(workingFolder)) {
                path = path.section(workingFolder, 1);
            }
        }
        return path;
    }

    /// Finds the rule that left out a file or folder of the project, or else something inside that folder.
    [[nodiscard]] std::optional<MissingFile> findLeftOut(const QString& path) const {
        const bool isFolder = QFileInfo(path).isDir();
        if (!QFileInfo::exists(path) || path == projectFolder_) {
            return std::nullopt;
        }
        if (!isFolder && isCopied(path)) {
            return std::nullopt;
        }
        for (const LeftOut& entry : snapshot_.leftOut) {
            if (path == entry.path || path.startsWith(entry.path + "/")) {
                return MissingFile{.explanation = whyLeftOut(snapshot_, path, entry.cause),
                                   .isCertain = !isCopied(path)};
            }
        }
        for (const LeftOut& entry : snapshot_.leftOut) {
            if (isFolder && entry.path.startsWith(path + "/")) {
                return MissingFile{.explanation = whyLeftOut(snapshot_, entry.path, entry.cause), .isCertain = false};
            }
        }
        return std::nullopt;
    }

    /// The files and folders that could provide the module whose path, without an extension, is `stem`.
    [[nodiscard]] QStringList candidatesForModule(const QFileInfo& stem) const {
        const QDir parent = stem.dir();
        QStringList candidates{stem.filePath() + ".py"};
        for (const QString& compiled : parent.entryList({stem.fileName() + ".so", stem.fileName() + ".*.so"})) {
            candidates << parent.filePath(compiled);
        }
        // The module may be a package itself, or the package that holds it may be missing as a whole.
        for (const QDir& package : {QDir(stem.filePath()), parent}) {
            const bool isRelevant = package.path() == stem.filePath() || !isCopied(package.path());
            if (isRelevant && !package.entryList({"*.py"}).isEmpty()) {
                candidates << package.path();
            }
        }
        return candidates;
    }

    /// Every folder of the snapshot is tried, since the user's code may add any of them to `sys.path`.
    [[nodiscard]] std::optional<MissingFile> findModule(const QString& module) const {
        for (const QString& folder : snapshot_.folders) {
            for (const QString& candidate : candidatesForModule(QFileInfo(sourceOf(folder) + "/" + module))) {
                if (std::optional<MissingFile> found = findLeftOut(candidate)) {
                    return found;
                }
            }
        }
        return std::nullopt;
    }

    /// `word` is a path as the rank saw it. `saysMissing` is true if its line says that something is missing.
    [[nodiscard]] std::optional<MissingFile> findPath(const QString& word, bool saysMissing) const {
        if (word.startsWith('/')) {
            return saysMissing ? findOnlyOnThisMachine(word) : std::nullopt;
        }
        const QString path = sourceOf(QDir::cleanPath(word));
        if (snapshot_.nameOf(path).isEmpty()) {
            return saysMissing ? findOutsideProject(path) : std::nullopt;
        }
        // The code may have wanted to create the file, in a folder that was left out.
        const bool exists = QFileInfo::exists(path);
        const QString folder = QFileInfo(path).path();
        if (std::optional<MissingFile> found = findLeftOut(exists || isCopied(folder) ? path : folder)) {
            return found;
        }
        if (saysMissing && !exists && !script_.isEmpty()) {
            return findBesideScript(word);
        }
        return std::nullopt;
    }

    /// Explains an absolute path that works here, but that a rank on an SSH host didn't find.
    [[nodiscard]] std::optional<MissingFile> findOnlyOnThisMachine(const QString& path) const {
        const bool isTopLevel = path.count('/') == 1; // Every host has /tmp and its like.
        if (!failedOnSshHost_ || isTopLevel || !QFileInfo::exists(path)) {
            return std::nullopt;
        }
        const Message text = message("not_copied", "%1 is a path of this machine, and an SSH host has only "
                                                   "its copy of the project. Use a path within the project, "
                                                   "or name it as workload.dataset.root and read PACELINE_DATA.")
                                 .arg(path);
        return MissingFile{.explanation = text, .isCertain = false};
    }

    /// Explains a relative path, such as ../data, that leads out of the folders that are copied.
    [[nodiscard]] std::optional<MissingFile> findOutsideProject(const QString& path) const {
        if (!QFileInfo::exists(path)) {
            return std::nullopt;
        }
        const Message text = message("not_copied", "%1 lies outside %2, the folder that is copied. Put a folder that "
                                                   "holds both first in workload.runtime.module_search_roots, or "
                                                   "name it as workload.dataset.root and read PACELINE_DATA.")
                                 .arg(path)
                                 .arg(projectFolder_);
        return MissingFile{.explanation = text, .isCertain = true};
    }

    /// Explains a relative path that would work if the script were started from its own folder.
    [[nodiscard]] std::optional<MissingFile> findBesideScript(const QString& word) const {
        const QString path = QDir::cleanPath(QFileInfo(script_).path() + "/" + word);
        if (!looksLikePath(word) || path == script_ || !QFileInfo::exists(path)) {
            return std::nullopt;
        }
        if (std::optional<MissingFile> found = findLeftOut(path)) {
            return found;
        }
        const Message text =
            message("not_copied", "%1 lies beside the script, but ranks work in a copy of %2. To work in the "
                                  "script's folder, put it first in workload.runtime.module_search_roots.")
                .arg(word)
                .arg(projectFolder_);
        return MissingFile{.explanation = text, .isCertain = false};
    }

    const RunDirectory& run_;
    Snapshot snapshot_;
    QString projectFolder_;
    QString script_; ///< It is empty for a Python workload.
    bool failedOnSshHost_;
};

/// The last lines of a rank's log, without the indented lines of tracebacks, which only quote code.
QStringList lastErrorLines(const QString& log) {
    constexpr qsizetype maxLines = 20;
    QStringList lines = log.split('\n', Qt::SkipEmptyParts);
    lines.removeIf([](const QString& line) { return line.startsWith(' '); });
    return lines.last(std::min(lines.size(), maxLines));
}

} // namespace

bool explainMissingFile(IncidentEvent& failure, const RunDirectory& run, const Settings& settings) {
    const QStringList failuresOfUserCode{"workload_error", "no_factory", "bad_dataset", "rank_exited"};
    if (moduleRoots(settings).isEmpty() || !failuresOfUserCode.contains(failure.kind)) {
        return false;
    }
    const QString error = QString::fromStdString(failure.message.english());
    QStringList lines = lastErrorLines(failure.log);
    lines << error;
    const bool failedOnSshHost = std::ranges::any_of(
        settings.cluster.hosts, [&](const HostSpec& host) { return host.name == failure.host && host.isRemote(); });
    try {
        const MissingFileFinder finder(run, settings, failedOnSshHost);
        for (const QString& line : std::views::reverse(lines)) {
            if (const std::optional<MissingFile> found = finder.findInLine(line)) {
                failure.message = message("not_copied", "%1 %2").arg(failure.message).arg(found->explanation);
                // Any other line of the log may be a mere warning.
                const bool isTheError = line == error || line.section(':', 0, 0).endsWith("Error");
                return found->isCertain && isTheError;
            }
        }
    } catch (const Failure& walkFailure) {
        // The project has changed since the launch, and can't be walked. The rank's failure is reported as it is.
        qWarning("%s", walkFailure.what());
    }
    return false;
}

} // namespace paceline
