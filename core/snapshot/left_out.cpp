#include "core/snapshot/left_out.h"

#include "core/support/number_text.h"

#include <QDir>

#include <algorithm>

namespace paceline {
namespace {

/// The path from the top of the project, as the user would type it.
QString pathWithinProject(const Snapshot& snapshot, const QString& path) {
    return QDir(snapshot.roots.first().path).relativeFilePath(path);
}

/// One item of the summary: a folder that was left out whole, or the files that were left out of one folder.
struct LeftOutGroup {
    QString folder = {};    ///< It ends in a slash, or is empty for the top of the project.
    QStringList files = {}; ///< It is empty if the whole folder was left out.
    qint64 bytes = 0;
    bool isPartlyMeasured = false;

    /// Such as "data/ (> 1.2 GB)" or "out/{a.bin, b.bin, +7} (48 MB)".
    [[nodiscard]] QString text() const {
        constexpr qsizetype maxItems = 3;
        QStringList items = files;
        items.sort();
        if (items.size() > maxItems) {
            items.resize(maxItems - 1);
            items << QString("+%1").arg(files.size() - items.size());
        }
        const QString names = items.size() > 1 ? "{" + items.join(", ") + "}" : items.value(0);
        const QString size = (isPartlyMeasured ? "> " : "") + bytesText(static_cast<double>(bytes));
        return folder + names + " (" + size + ")";
    }
};

/// Groups the left-out entries by folder, largest first.
/// Runs and the initial weights are skipped, as the user's code won't look for them.
QList<LeftOutGroup> groupLeftOutByFolder(const Snapshot& snapshot) {
    QMap<QString, LeftOutGroup> byFolder;
    for (const LeftOut& entry : snapshot.leftOut) {
        if (entry.cause.reason == LeftOut::Reason::Runs || entry.cause.reason == LeftOut::Reason::InitialWeights) {
            continue;
        }
        const QString name = pathWithinProject(snapshot, entry.path);
        const QString folder = entry.isFolder ? name + "/" : name.first(name.lastIndexOf('/') + 1);
        LeftOutGroup& group = byFolder[folder];
        group.folder = folder;
        if (!entry.isFolder) {
            group.files << name.sliced(folder.size());
        }
        group.bytes += entry.bytes;
        group.isPartlyMeasured = entry.isPartlyMeasured;
    }
    QList<LeftOutGroup> groups = byFolder.values();
    std::ranges::stable_sort(groups, std::greater(), &LeftOutGroup::bytes);
    return groups;
}

/// Returns the message for a reason. Its arguments are the path, the cause's pattern and the cause's place.
Message leftOutReasonText(LeftOut::Reason reason) {
    using enum LeftOut::Reason;
    switch (reason) {
    case Ignored:
        return message("not_copied", "%1 was not copied, because of the rule '%2' in %3. List it in "
                                     "workload.runtime.include, or name it as workload.dataset.root if it is data.");
    case Excluded:
        return message("not_copied", "%1 was not copied, because of the rule '%2' in workload.runtime.exclude. Remove "
                                     "that rule, or name it as workload.dataset.root if it is data.");
    case Hidden:
        return message("not_copied", "%1 was not copied, because %3 is a hidden folder. List it in "
                                     "workload.runtime.include.");
    case PythonEnvironment:
        return message("not_copied", "%1 was not copied, because %3 is a Python environment. Name that as the host's "
                                     "python, or list the file in workload.runtime.include.");
    case Runs:
        return message("not_copied", "%1 was not copied, because %3 holds the files of runs. List it "
                                     "in workload.runtime.include.");
    case InitialWeights:
        return message("not_copied", "%1 was not copied, because it is training.init_from. List it in "
                                     "workload.runtime.include.");
    case Secret:
        return message("not_copied", "%1 was not copied, because it may hold credentials. Name it in "
                                     "workload.runtime.include, or pass its values in workload.runtime.forward_env.");
    case Unreadable:
        break;
    }
    return message("not_copied", "%1 was not copied, because it can't be read. Check its permissions.");
}

} // namespace

std::optional<Message> leftOutSummary(const Snapshot& snapshot) {
    constexpr qsizetype maxNamedGroups = 8;
    const QList<LeftOutGroup> groups = groupLeftOutByFolder(snapshot);
    if (groups.isEmpty()) {
        return std::nullopt;
    }
    QStringList texts;
    qint64 otherBytes = 0;
    for (const LeftOutGroup& group : groups) {
        if (texts.size() < maxNamedGroups) {
            texts << group.text();
        } else {
            otherBytes += group.bytes;
        }
    }
    const qsizetype otherGroups = groups.size() - texts.size();
    if (otherGroups > 0) {
        texts << QString("+%1 (%2)").arg(otherGroups).arg(bytesText(static_cast<double>(otherBytes)));
    }
    return message("files_left_out", "Left out of the run's copy of the project: %1").arg(texts.join(", "));
}

Message whyLeftOut(const Snapshot& snapshot, const QString& path, const LeftOut::Cause& cause) {
    return leftOutReasonText(cause.reason)
        .arg(pathWithinProject(snapshot, path))
        .arg(cause.pattern)
        .arg(pathWithinProject(snapshot, cause.place));
}

} // namespace paceline
