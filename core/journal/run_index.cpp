#include "core/journal/run_index.h"

#include "core/support/files.h"
#include "core/support/wording.h"

#include <QFileInfo>
#include <QJsonDocument>
#include <QSet>

#include <fcntl.h>

namespace paceline {
namespace {

QString indexFile() {
    return dataFolder() + "/runs.jsonl";
}

} // namespace

void rememberRun(const RunDirectory& run) {
    std::filesystem::create_directories(toPath(dataFolder()));
    const QJsonObject entry{{"format", 1}, {"path", run.path()}};
    // The newline comes first, so that it also ends a line that a killed writer left unfinished.
    Descriptor::open(toPath(indexFile()), O_WRONLY | O_CREAT | O_APPEND)
        .write("\n" + QJsonDocument(entry).toJson(QJsonDocument::Compact).toStdString(), toPath(indexFile()));
}

std::vector<RunDirectory> knownRuns() {
    std::vector<RunDirectory> runs;
    QSet<QString> paths;
    for (const QByteArray& line : (QFileInfo::exists(indexFile()) ? readFile(indexFile()) : QByteArray()).split('\n')) {
        paths.insert(QJsonDocument::fromJson(line)["path"].toString());
    }
    paths.remove({});
    for (const QString& path : paths) {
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
