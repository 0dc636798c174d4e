#include "core/runs/directory/run_index.h"

#include "core/support/files.h"
#include "core/support/wording.h"

#include <QFileInfo>
#include <QJsonDocument>

#include <fcntl.h>

namespace paceline {

QString runIndexFile() {
    return dataFolder() + "/runs.jsonl";
}

QStringList rememberedPaths() {
    QStringList paths;
    const QByteArray lines = QFileInfo::exists(runIndexFile()) ? readFile(runIndexFile()) : QByteArray();
    for (const QByteArray& line : lines.split('\n')) {
        paths << QJsonDocument::fromJson(line)["path"].toString();
    }
    paths.removeDuplicates();
    paths.removeAll(QString());
    return paths;
}

void rememberRun(const RunDirectory& run) {
    if (rememberedPaths().contains(run.path())) {
        return;
    }
    std::filesystem::create_directories(toPath(dataFolder()));
    const QJsonObject entry{{"format", 1}, {"path", run.path()}};
    // The newline comes first, so that it also ends a line that a killed writer left unfinished.
    Descriptor::open(toPath(runIndexFile()), O_WRONLY | O_CREAT | O_APPEND)
        .write("\n" + QJsonDocument(entry).toJson(QJsonDocument::Compact).toStdString(), toPath(runIndexFile()));
}

std::vector<RunDirectory> knownRuns() {
    std::vector<RunDirectory> runs;
    for (const QString& path : rememberedPaths()) {
        try {
            runs.push_back(RunDirectory::open(path));
        } catch (const Failure&) {
            continue; // Removed, or on a disk that isn't mounted.
        }
    }
    std::ranges::sort(runs, std::greater(), &RunDirectory::created);
    return runs;
}

RunDirectory findRun(const QString& given) {
    if (RunDirectory::isRun(given) || given.contains('/')) {
        return RunDirectory::open(given);
    }
    QStringList labels;
    QStringList matches;
    for (const RunDirectory& run : knownRuns()) {
        labels << run.label();
        if (run.label() == given) {
            matches << run.path();
        }
    }
    if (matches.size() == 1) {
        return RunDirectory::open(matches.first());
    }
    if (matches.size() > 1) {
        throw Failure(message("run_ambiguous", "Several runs are named %1. Give the directory: %2")
                          .arg(given)
                          .arg(matches.join(", ")));
    }
    const QString nearest = nearestName(given, labels);
    Message reason = nearest.isEmpty() ? message("no_such_run", "There is no run %1. 'paceline list' shows the runs.")
                                       : message("no_such_run", "There is no run %1. Did you mean %2?");
    throw Failure(std::move(reason).arg(given).arg(nearest));
}

} // namespace paceline
