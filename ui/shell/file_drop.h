#pragma once

#include <QObject>

namespace paceline {

/// Catches a file or folder that is dropped anywhere on a window. A drop on a one-line input is left to that input,
/// which takes the path as its text.
class FileDrop : public QObject {
    Q_OBJECT

public:
    /// `window` owns this object.
    explicit FileDrop(QWidget* window);

Q_SIGNALS:
    /// Is emitted after the drag has ended, so that a dialog about the file doesn't block the program that it came
    /// from.
    void dropped(const QString& path);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
};

} // namespace paceline
