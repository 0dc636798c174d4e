#include "ui/shell/file_drop.h"

#include <QApplication>
#include <QDropEvent>
#include <QLineEdit>
#include <QMimeData>
#include <QTimer>

namespace paceline {

FileDrop::FileDrop(QWidget* window) : QObject(window) {
    window->setAcceptDrops(true);
    qApp->installEventFilter(this); // The YAML pane would otherwise take the file's address as text.
}

bool FileDrop::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::DragEnter && event->type() != QEvent::DragMove && event->type() != QEvent::Drop) {
        return false;
    }
    auto* drop = static_cast<QDropEvent*>(event);
    const auto* target = qobject_cast<QWidget*>(watched);
    const QUrl url = drop->mimeData()->urls().value(0);
    if (target == nullptr || target->window() != parent() || qobject_cast<const QLineEdit*>(target) != nullptr ||
        !url.isLocalFile()) {
        return false;
    }
    drop->setDropAction(Qt::CopyAction); // After a move, the file manager would delete the file.
    drop->accept();
    if (event->type() == QEvent::Drop) {
        QTimer::singleShot(0, this, [this, url] { Q_EMIT dropped(url.toLocalFile()); });
    }
    return true;
}

} // namespace paceline
