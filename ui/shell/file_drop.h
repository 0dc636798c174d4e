#pragma once

#include <QObject>

namespace paceline {

/// Takes the files and folders that are dropped anywhere on a window, except on a field that wants their path.
class FileDrop : public QObject {
    Q_OBJECT

public:
    explicit FileDrop(QWidget* window);

Q_SIGNALS:
    /// After the drag has ended, so that a question doesn't hold up the program that it came from.
    void dropped(const QString& path);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
};

} // namespace paceline
