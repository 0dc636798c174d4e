#include "ui/shared/file_watch.h"

#include <QFileInfo>

namespace paceline {

FileWatch::FileWatch() {
    // A save is several steps. The pause isn't prolonged by further ones, or a busy folder would put it off for ever.
    pause_.setSingleShot(true);
    pause_.setInterval(200);
    for (const auto signal : {&QFileSystemWatcher::fileChanged, &QFileSystemWatcher::directoryChanged}) {
        connect(&watcher_, signal, this, [this] {
            if (!pause_.isActive()) {
                pause_.start();
            }
        });
    }
    connect(&pause_, &QTimer::timeout, this, [this] {
        watch(QString(path_)); // A watch stays with the file that a rename has replaced.
        Q_EMIT stirred();
    });
}

void FileWatch::watch(const QString& path) {
    path_ = path;
    if (const QStringList watched = watcher_.files() + watcher_.directories(); !watched.isEmpty()) {
        watcher_.removePaths(watched);
    }
    const QFileInfo file(path);
    QStringList paths = {path, file.absolutePath(), file.isSymLink() ? QFileInfo(file.symLinkTarget()).path() : path};
    paths.removeDuplicates();
    paths.removeIf([](const QString& one) { return !QFileInfo::exists(one); });
    if (!paths.isEmpty()) {
        watcher_.addPaths(paths);
    }
}

} // namespace paceline
