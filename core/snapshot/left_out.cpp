#include "core/snapshot/left_out.h"

#include "core/support/files.h"
#include "core/support/number_text.h"

#include <QDir>
#include <QJsonArray>
#include <QRegularExpression>

#include <algorithm>
#include <ranges>

namespace paceline {
namespace {

/// From the top of the project, as the user would type it.
QString shownPath(const Snapshot& snapshot, const QString& path) {
    return QDir(snapshot.roots.first().path).relativeFilePath(path);
}

/// A folder that was left out, or the files that were left out of one folder.
struct LeftOutGroup {
    QString folder;
    QStringList files = {};
    qint64 bytes = 0;
    bool isLarger = false;

    [[nodiscard]] QString text() {
        files.sort();
        const QStringList named = files.size() > 3 ? files.first(2) << QString("+%1").arg(files.size() - 2) : files;
        return QString("%1%2 (%3%4)")
            .arg(folder, named.size() > 1 ? "{" + named.join(", ") + "}" : named.join(""), isLarger ? "> " : "",
                 bytesText(static_cast<double>(bytes)));
    }
};

Message whyLeftOut(const Snapshot& snapshot, const QString& path, const LeftOut::Cause& cause) {
    using enum LeftOut::Reason;
    Message text =
        cause.reason == Ignored
            ? message("not_copied", "%1 was not copied, because of the rule '%2' in %3. List it in "
                                    "workload.runtime.include, or name it as workload.dataset.root if it is data.")
        : cause.reason == Excluded
            ? message("not_copied", "%1 was not copied, because of the rule '%2' in workload.runtime.exclude. Remove "
                                    "that rule, or name it as workload.dataset.root if it is data.")
        : cause.reason == Hidden ? message("not_copied", "%1 was not copied, because %3 is a hidden folder. List it in "
                                                         "workload.runtime.include.")
        : cause.reason == Environment
            ? message("not_copied", "%1 was not copied, because %3 is a Python environment. Name that as the host's "
                                    "python, or list the file in workload.runtime.include.")
        : cause.reason == Runs ? message("not_copied", "%1 was not copied, because %3 holds the files of runs. List it "
                                                       "in workload.runtime.include.")
        : cause.reason == Weights
            ? message("not_copied", "%1 was not copied, because it is training.init_from. List it in "
                                    "workload.runtime.include.")
            : message("not_copied", "%1 was not copied, because it can't be read. Check its permissions.");
    return std::move(text).arg(shownPath(snapshot, path)).arg(cause.pattern).arg(shownPath(snapshot, cause.place));
}

/// Looks in the project for what an error's text names.
class MissingFiles {
public:
    struct Found {
        Message text;
        bool isAbsent = true; ///< Otherwise the copy has the folder, but not all of its files.
    };

    MissingFiles(const RunDirectory& run, const QJsonObject& settings, bool onSshHost)
        : run_(run), snapshot_(snapshotFiles(settings, addedPackages(run.code()))), top_(snapshot_.roots.first().path),
          script_(valueAt(settings, "workload.script.path").toString()), onSshHost_(onSshHost) {}

    [[nodiscard]] std::optional<Found> in(const QString& line) const {
        static const QRegularExpression module(
            R"((?:No module named '|There is no module )([\w./]*\w)|cannot import name '(\w+)' from '([\w.]+)')");
        static const QRegularExpression word(R"re((?<!\w)'([^']+)'|"([^"]+)"|([^\s'"`(),:;=\[\]]+))re");
        static const QRegularExpression ofAbsence(
            "no such|not ?found|n[o']t (be )?(exist|find|open|load|read|appear|locate|a |an )|no .*(file|found)|"
            "found no|missing|lacks|unable to|failed to|error opening",
            QRegularExpression::CaseInsensitiveOption);
        if (const QRegularExpressionMatch match = module.match(line); match.hasMatch()) {
            const QString name = match.hasCaptured(1) ? match.captured(1) : match.captured(3) + "." + match.captured(2);
            return ofModule(QString(name).replace('.', '/'));
        }
        std::optional<Found> best;
        for (const QRegularExpressionMatch& match : word.globalMatch(line)) {
            const QString text = match.captured(match.lastCapturedIndex());
            const QString name = text.endsWith('.') && match.hasCaptured(3) ? text.chopped(1) : text;
            const bool tellsOfAbsence = line.contains(ofAbsence);
            if (name.isEmpty() || !(tellsOfAbsence || name.contains('/') || name.contains('.'))) {
                continue;
            }
            if (std::optional<Found> found = ofPath(name, tellsOfAbsence);
                found && (!best || found->isAbsent > best->isAbsent)) {
                found->isAbsent = found->isAbsent && tellsOfAbsence;
                best = found;
            }
        }
        return best;
    }

private:
    [[nodiscard]] bool isCopied(const QString& path) const {
        return QFileInfo::exists(run_.code() + "/" + snapshot_.nameOf(path));
    }

    [[nodiscard]] std::optional<Found> ofEntry(const QString& path) const {
        const bool isFolder = QFileInfo(path).isDir();
        if (!QFileInfo::exists(path) || path == top_ || (!isFolder && isCopied(path))) {
            return std::nullopt;
        }
        for (const LeftOut& entry : snapshot_.leftOut) {
            if (path == entry.path || path.startsWith(entry.path + "/")) {
                return Found{whyLeftOut(snapshot_, path, entry.cause), !isCopied(path)};
            }
        }
        const auto inside = std::ranges::find_if(
            snapshot_.leftOut, [&](const LeftOut& entry) { return isFolder && entry.path.startsWith(path + "/"); });
        if (inside == snapshot_.leftOut.end()) {
            return std::nullopt;
        }
        return Found{whyLeftOut(snapshot_, inside->path, inside->cause), false};
    }

    /// Code may put any of its folders on the module path.
    [[nodiscard]] std::optional<Found> ofModule(const QString& name) const {
        for (const QString& folder : snapshot_.folders) {
            const QFileInfo stem(inProject(folder) + "/" + name);
            QStringList places{stem.filePath() + ".py"};
            for (const QString& file : stem.dir().entryList({stem.fileName() + ".so", stem.fileName() + ".*.so"})) {
                places << stem.dir().filePath(file);
            }
            for (const QDir& package : {QDir(stem.filePath()), stem.dir()}) {
                if (!isCopied(package.path()) || package.path() == stem.filePath()) {
                    places << (package.entryList({"*.py"}).isEmpty() ? QString() : package.path());
                }
            }
            for (const QString& place : places) {
                if (std::optional<Found> found = ofEntry(place)) {
                    return found;
                }
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] QString inProject(const QString& name) const {
        for (const SnapshotRoot& root : snapshot_.roots) {
            if ((name + "/").startsWith(root.name + "/")) {
                return QDir::cleanPath(root.path + name.mid(root.name.size()));
            }
        }
        return QDir::cleanPath(top_ + "/" + name);
    }

    [[nodiscard]] std::optional<Found> ofPath(QString name, bool tellsOfAbsence) const {
        for (const QString& work : {run_.label() + "/work/", "/work/" + run_.id() + "/"}) {
            name = name.contains(work) ? name.section(work, 1) : name;
        }
        if (name.startsWith('/')) {
            const bool isOnlyHere = tellsOfAbsence && onSshHost_ && name.count('/') > 1 && QFileInfo::exists(name);
            return isOnlyHere ? std::optional(Found{
                                    message("not_copied", "%1 is a path of this machine, and an SSH host has only "
                                                          "its copy of the project. Use a path within the project, "
                                                          "or name it as workload.dataset.root and read PACELINE_DATA.")
                                        .arg(name),
                                    false})
                              : std::nullopt;
        }
        const QString path = inProject(QDir::cleanPath(name));
        if (snapshot_.nameOf(path).isEmpty()) {
            return tellsOfAbsence && QFileInfo::exists(path)
                       ? std::optional(Found{message("not_copied",
                                                     "%1 lies outside %2, the folder that is copied. Put a folder that "
                                                     "holds both first in workload.runtime.module_search_roots, or "
                                                     "name it as workload.dataset.root and read PACELINE_DATA.")
                                                 .arg(path)
                                                 .arg(top_)})
                       : std::nullopt;
        }
        // A file that is to be written may lack its folder.
        const QString folder = QFileInfo(path).path();
        if (std::optional<Found> found = ofEntry(QFileInfo::exists(path) || isCopied(folder) ? path : folder)) {
            return found;
        }
        return tellsOfAbsence && !script_.isEmpty() && !QFileInfo::exists(path) ? besideScript(name) : std::nullopt;
    }

    [[nodiscard]] std::optional<Found> besideScript(const QString& name) const {
        const QString folder = QFileInfo(script_).path();
        const QString path = QDir::cleanPath(folder + "/" + name);
        if (!(name.contains('.') || name.contains('/')) || path == script_ || !QFileInfo::exists(path)) {
            return std::nullopt;
        }
        return ofEntry(path).value_or(
            Found{message("not_copied", "%1 lies beside the script, but ranks work in a copy of %2. To work in the "
                                        "script's folder, put it first in workload.runtime.module_search_roots.")
                      .arg(name)
                      .arg(top_),
                  false});
    }

    const RunDirectory& run_;
    Snapshot snapshot_;
    QString top_;
    QString script_;
    bool onSshHost_;
};

} // namespace

std::optional<Message> leftOutSummary(const Snapshot& snapshot) {
    constexpr qsizetype mostNamed = 8;
    QMap<QString, LeftOutGroup> byFolder;
    for (const LeftOut& entry : snapshot.leftOut) {
        if (entry.cause.reason == LeftOut::Reason::Runs || entry.cause.reason == LeftOut::Reason::Weights) {
            continue;
        }
        const QString name = shownPath(snapshot, entry.path);
        const QString folder = entry.isFolder ? name + "/" : name.first(name.lastIndexOf('/') + 1);
        LeftOutGroup& group = byFolder[folder];
        group.folder = folder;
        group.files << (entry.isFolder ? QStringList() : QStringList{name.sliced(folder.size())});
        group.bytes += entry.bytes;
        group.isLarger = entry.isLarger;
    }
    QList<LeftOutGroup> groups = byFolder.values();
    std::ranges::stable_sort(groups, std::greater(), &LeftOutGroup::bytes);
    QStringList texts;
    qint64 otherBytes = 0;
    for (LeftOutGroup& group : groups) {
        if (texts.size() < mostNamed) {
            texts << group.text();
        } else {
            otherBytes += group.bytes;
        }
    }
    if (groups.size() > mostNamed) {
        texts << QString("+%1 (%2)").arg(groups.size() - mostNamed).arg(bytesText(static_cast<double>(otherBytes)));
    }
    if (texts.isEmpty()) {
        return std::nullopt;
    }
    return message("files_left_out", "Left out of the run's copy of the project: %1").arg(texts.join(", "));
}

bool explainMissingFile(Incident& failure, const RunDirectory& run, const QJsonObject& settings) {
    if (moduleRoots(settings).isEmpty() ||
        !QStringList{"workload_error", "no_factory", "bad_dataset", "rank_exited"}.contains(failure.kind)) {
        return false;
    }
    // The lines of a traceback that are indented are its code. Paceline's own words are no part of the error.
    QStringList lines = failure.log.split('\n', Qt::SkipEmptyParts);
    lines.removeIf([](const QString& line) { return line.startsWith(' '); });
    const QString error = QString::fromStdString(failure.message.english());
    lines = lines.last(std::min<qsizetype>(lines.size(), 20)) << error;
    const bool onSshHost =
        std::ranges::any_of(valueAt(settings, "cluster.hosts").toArray(), [&](const QJsonValue& host) {
            return host["name"] == failure.host && host["ssh"].isString();
        });
    try {
        const MissingFiles missing(run, settings, onSshHost);
        for (const QString& line : std::views::reverse(lines)) {
            if (const std::optional<MissingFiles::Found> found = missing.in(line)) {
                failure.message = message("not_copied", "%1 %2").arg(failure.message).arg(found->text);
                return found->isAbsent && (line == error || line.section(':', 0, 0).endsWith("Error"));
            }
        }
    } catch (const Failure& unreadable) { // The project has changed since the launch. The failure stands as it is.
        qWarning("%s", unreadable.what());
    }
    return false;
}

} // namespace paceline
