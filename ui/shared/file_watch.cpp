#include "ui/shared/file_watch.h"

#include <QFileInfo>

namespace paceline {

FileWatch::FileWatch() {
    // An editor saves a file in several steps. The delay turns them into one signal.
    delay_.setSingleShot(true);
    delay_.setInterval(std::chrono::milliseconds(200));
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, &FileWatch::scheduleSignal);
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, &FileWatch::scheduleSignal);
    connect(&delay_, &QTimer::timeout, this, [this] {
        renewWatches(); // After a rename over the file, the old watch still follows the file that was replaced.
        Q_EMIT mayHaveChanged();
    });
}

void FileWatch::watch(const QString& path) {
    path_ = path;
    renewWatches();
}

void FileWatch::scheduleSignal() {
    // Further changes don't restart the delay. In a busy folder they would put the signal off for ever.
    if (!delay_.isActive()) {
        delay_.start();
    }
}

void FileWatch::renewWatches() {
    const QStringList oldPaths = watcher_.files() + watcher_.directories();
    if (!oldPaths.isEmpty()) {
        watcher_.removePaths(oldPaths);
    }

    const QFileInfo file(path_);
    QStringList paths = {path_, file.absolutePath()};
    if (file.isSymLink()) {
        paths << QFileInfo(file.symLinkTarget()).path();
    }
    paths.removeDuplicates();
    paths.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
    if (!paths.isEmpty()) {
        watcher_.addPaths(paths);
    }
}

} // namespace paceline
