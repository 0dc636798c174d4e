#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

namespace paceline {

/// Tells when a file may have changed: written in place, replaced by a rename, removed or made anew.
class FileWatch : public QObject {
    Q_OBJECT

public:
    FileWatch();
    void watch(const QString& path);

Q_SIGNALS:
    void stirred();

private:
    QString path_;
    QFileSystemWatcher watcher_;
    QTimer pause_;
};

} // namespace paceline
