#include "ui/widgets/desktop_notifier.h"

#include <QDBusMessage>
#include <QDBusPendingReply>
#include <QGuiApplication>

namespace paceline {
namespace {

const QString notificationService = "org.freedesktop.Notifications";
const QString notificationPath = "/org/freedesktop/Notifications";

} // namespace

DesktopNotifier::DesktopNotifier(QDBusConnection bus) : bus_(std::move(bus)) {
    bus_.connect({}, notificationPath, notificationService, "ActionInvoked", this, SLOT(actionInvoked(uint, QString)));
}

void DesktopNotifier::notify(const QString& subject, const QString& title, const QString& text, bool urgent) {
    constexpr qsizetype longest = 300;
    constexpr int usualTime = -1;
    // A title is plain text, but a body may be read as markup.
    const QString line = text.simplified();
    const QString body = (line.size() > longest ? line.left(longest) + "…" : line).toHtmlEscaped();
    const QString appId = QGuiApplication::desktopFileName(); // It names the installed icon too.
    const QVariantMap hints = {{"urgency", QVariant::fromValue<uchar>(urgent ? 2 : 1)}, {"desktop-entry", appId}};
    auto call = QDBusMessage::createMethodCall(notificationService, notificationPath, notificationService, "Notify");
    call.setArguments({QString("Paceline"), shown_.value(subject), appId, title, body,
                       QStringList{"default", tr("Show")}, hints, usualTime});
    auto* pending = new QDBusPendingCallWatcher(bus_.asyncCall(call), this);
    connect(pending, &QDBusPendingCallWatcher::finished, this, [this, subject, pending] {
        if (const QDBusPendingReply<uint> reply = *pending; reply.isValid()) {
            shown_[subject] = reply.value();
        }
        pending->deleteLater();
    });
}

void DesktopNotifier::actionInvoked(uint id, const QString& /*action*/) {
    if (const QString subject = shown_.key(id); !subject.isEmpty()) {
        Q_EMIT clicked(subject);
    }
}

} // namespace paceline
