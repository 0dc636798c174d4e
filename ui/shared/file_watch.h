#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

namespace paceline {

/// Signals when a file may have changed: when it is written in place, replaced by a rename, removed or created again.
///
/// It watches the file's folder too, so a change to another file there gives a false alarm.
class FileWatch : public QObject {
    Q_OBJECT

public:
    FileWatch();
    /// Watches `path` in place of the file that was watched before.
    void watch(const QString& path);

Q_SIGNALS:
    void mayHaveChanged();

private:
    void scheduleSignal();
    void renewWatches();

    QString path_;
    QFileSystemWatcher watcher_;
    QTimer delay_;
};

} // namespace paceline
