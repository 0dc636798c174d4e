#include "ui/shell/file_drop.h"

#include <QApplication>
#include <QDropEvent>
#include <QLineEdit>
#include <QMimeData>
#include <QTimer>

namespace paceline {

FileDrop::FileDrop(QWidget* window) : QObject(window) {
    window->setAcceptDrops(true);
    // The filter is on the whole application, because the YAML pane would otherwise insert the file's URL as text.
    qApp->installEventFilter(this);
}

bool FileDrop::eventFilter(QObject* watched, QEvent* event) {
    const QEvent::Type type = event->type();
    if (type != QEvent::DragEnter && type != QEvent::DragMove && type != QEvent::Drop) {
        return false;
    }
    auto* drop = static_cast<QDropEvent*>(event);
    const auto* target = qobject_cast<QWidget*>(watched);
    const QUrl url = drop->mimeData()->urls().value(0);
    const bool isInThisWindow = target != nullptr && target->window() == parent();
    const bool isOnLineInput = qobject_cast<const QLineEdit*>(target) != nullptr;
    if (!isInThisWindow || isOnLineInput || !url.isLocalFile()) {
        return false;
    }
    drop->setDropAction(Qt::CopyAction); // If the action were a move, the file manager would delete the file.
    drop->accept();
    if (type == QEvent::Drop) {
        QTimer::singleShot(0, this, [this, url] { Q_EMIT dropped(url.toLocalFile()); });
    }
    return true;
}

} // namespace paceline
