#include "core/runs/directory/run_index.h"

#include "core/support/files.h"
#include "core/support/json_codec.h"
#include "core/support/wording.h"

#include <QFileInfo>

#include <algorithm>
#include <fcntl.h>

namespace paceline {
namespace {

/// One line of the index.
struct RunIndexLine {
    int format = 1;
    QString path = {};

    static void fields(auto& self, auto& field) {
        field("format", self.format);
        field("path", self.path);
    }
};

} // namespace

QString runIndexFile() {
    return dataFolder() + "/runs.jsonl";
}

QStringList rememberedPaths() {
    QStringList paths;
    const QByteArray lines = QFileInfo::exists(runIndexFile()) ? readFile(runIndexFile()) : QByteArray();
    for (const QByteArray& line : lines.split('\n')) {
        paths << parseJson<RunIndexLine>(line).path;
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
    const QByteArray line = toJsonBytes(RunIndexLine{.path = run.path()});
    const std::filesystem::path index = toPath(runIndexFile());
    // The newline comes first, so that it also ends a line that a killed writer left unfinished.
    FileDescriptor::open(index, O_WRONLY | O_CREAT | O_APPEND).write("\n" + line.toStdString(), index);
}

std::vector<RunDirectory> knownRuns() {
    std::vector<RunDirectory> runs;
    for (const QString& path : rememberedPaths()) {
        try {
            runs.push_back(RunDirectory::open(path));
        } catch (const Failure&) {
            continue; // The run was removed, or is on a disk that isn't mounted.
        }
    }
    std::ranges::sort(runs, std::greater(), &RunDirectory::created);
    return runs;
}

RunDirectory findRun(const QString& pathOrLabel) {
    if (RunDirectory::isRun(pathOrLabel) || pathOrLabel.contains('/')) {
        return RunDirectory::open(pathOrLabel);
    }
    QStringList labels;
    QStringList matchingPaths;
    for (const RunDirectory& run : knownRuns()) {
        labels << run.folderName();
        if (run.folderName() == pathOrLabel) {
            matchingPaths << run.path();
        }
    }
    if (matchingPaths.size() == 1) {
        return RunDirectory::open(matchingPaths.first());
    }
    if (matchingPaths.size() > 1) {
        throw Failure(message("run_ambiguous", "Several runs are named %1. Give the directory: %2")
                          .arg(pathOrLabel)
                          .arg(matchingPaths.join(", ")));
    }
    const QString nearest = nearestName(pathOrLabel, labels);
    Message reason = nearest.isEmpty() ? message("no_such_run", "There is no run %1. 'paceline list' shows the runs.")
                                       : message("no_such_run", "There is no run %1. Did you mean %2?");
    throw Failure(std::move(reason).arg(pathOrLabel).arg(nearest));
}

} // namespace paceline
