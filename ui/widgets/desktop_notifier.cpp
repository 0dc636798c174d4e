#include "ui/widgets/desktop_notifier.h"

#include <QDBusMessage>
#include <QDBusPendingReply>
#include <QGuiApplication>

namespace paceline {
namespace {

const QString notificationService = "org.freedesktop.Notifications";
const QString notificationPath = "/org/freedesktop/Notifications";

/// The service may read a notification's body as markup, so it is escaped. A title is always plain text.
QString notificationBody(const QString& text) {
    constexpr qsizetype maxLength = 300;
    const QString line = text.simplified();
    return (line.size() > maxLength ? line.left(maxLength) + "…" : line).toHtmlEscaped();
}

} // namespace

DesktopNotifier::DesktopNotifier(QDBusConnection bus) : bus_(std::move(bus)) {
    bus_.connect({}, notificationPath, notificationService, "ActionInvoked", this,
                 SLOT(onActionInvoked(uint, QString)));
}

void DesktopNotifier::notify(const QString& subject, const QString& title, const QString& text, bool urgent) {
    // These numbers are from the Desktop Notifications Specification.
    constexpr uchar normalUrgency = 1;
    constexpr uchar criticalUrgency = 2;
    constexpr int defaultTimeout = -1;

    const QString appId = QGuiApplication::desktopFileName(); // The installed icon has this name too.
    const uint replacedId = idBySubject_.value(subject);
    const QStringList actions = {"default", tr("Show")};
    const QVariantMap hints = {{"urgency", QVariant::fromValue<uchar>(urgent ? criticalUrgency : normalUrgency)},
                               {"desktop-entry", appId}};
    auto call = QDBusMessage::createMethodCall(notificationService, notificationPath, notificationService, "Notify");
    call.setArguments(
        {QString("Paceline"), replacedId, appId, title, notificationBody(text), actions, hints, defaultTimeout});

    auto* pending = new QDBusPendingCallWatcher(bus_.asyncCall(call), this);
    connect(pending, &QDBusPendingCallWatcher::finished, this, [this, subject, pending] {
        const QDBusPendingReply<uint> reply = *pending;
        if (reply.isValid()) {
            idBySubject_[subject] = reply.value();
        }
        pending->deleteLater();
    });
}

void DesktopNotifier::onActionInvoked(uint id, const QString& /*action*/) {
    // The service also reports clicks on other programs' notifications.
    const QString subject = idBySubject_.key(id);
    if (!subject.isEmpty()) {
        Q_EMIT clicked(subject);
    }
}

} // namespace paceline
