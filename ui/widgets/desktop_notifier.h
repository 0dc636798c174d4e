#pragma once

#include <QDBusConnection>
#include <QHash>
#include <QObject>

namespace paceline {

/// Shows desktop notifications through the D-Bus service org.freedesktop.Notifications. It never waits for that
/// service, and does nothing on a desktop that lacks it.
class DesktopNotifier : public QObject {
    Q_OBJECT

public:
    explicit DesktopNotifier(QDBusConnection bus);

    /// `subject` is a key that the user doesn't see. A notification replaces the last one with the same subject.
    void notify(const QString& subject, const QString& title, const QString& text, bool urgent);

Q_SIGNALS:
    void clicked(const QString& subject);

private Q_SLOTS:
    void onActionInvoked(uint id, const QString& action);

private:
    QDBusConnection bus_;
    QHash<QString, uint> idBySubject_; ///< The id that the service gave to each subject's last notification.
};

} // namespace paceline
