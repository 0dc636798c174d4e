#pragma once

#include <QDBusConnection>
#include <QHash>
#include <QObject>

namespace paceline {

/// Shows notifications through the desktop's org.freedesktop.Notifications. It never waits for that service, and does
/// nothing where there is none.
class DesktopNotifier : public QObject {
    Q_OBJECT

public:
    explicit DesktopNotifier(QDBusConnection bus);

    /// A later one with the same `subject` takes the place of the earlier.
    void notify(const QString& subject, const QString& title, const QString& text, bool urgent);

Q_SIGNALS:
    void clicked(const QString& subject);

private Q_SLOTS:
    void actionInvoked(uint id, const QString& action);

private:
    QDBusConnection bus_;
    QHash<QString, uint> shown_;
};

} // namespace paceline
