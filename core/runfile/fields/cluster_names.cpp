#include "core/runfile/fields/cluster_names.h"

#include <QRegularExpression>

namespace paceline {

DeviceName DeviceName::parse(const QString& text) {
    // It matches cuda, cuda:1, cpu, cpu:2 and cpu:0-3.
    static const QRegularExpression form(
        R"(\A(?:(?<cuda>cuda)(?::(?<gpu>\d{1,3}))?|cpu(?::(?<first>\d{1,4})(?:-(?<last>\d{1,4}))?)?)\z)");
    const QRegularExpressionMatch match = form.match(text.toLower().remove(' '));
    const int firstCore = match.captured(u"first").toInt();
    const int lastCore = match.hasCaptured(u"last") ? match.captured(u"last").toInt() : firstCore;
    if (!match.hasMatch() || lastCore < firstCore) {
        throw Failure(message("bad_device", "'%1' is not a device. Use cuda:N, cpu, cpu:N or cpu:N-M; or auto in place "
                                            "of the list.")
                          .arg(text));
    }
    DeviceName device;
    if (match.hasCaptured(u"cuda")) {
        device.gpu = match.captured(u"gpu").toInt(); // A bare `cuda` is cuda:0.
    }
    if (match.hasCaptured(u"first")) {
        for (int core = firstCore; core <= lastCore; ++core) {
            device.cores.push_back(core);
        }
    }
    return device;
}

QString DeviceName::text() const {
    if (gpu) {
        return QString("cuda:%1").arg(*gpu);
    }
    if (cores.size() > 1) {
        return QString("cpu:%1-%2").arg(cores.front()).arg(cores.back());
    }
    return cores.empty() ? "cpu" : QString("cpu:%1").arg(cores.front());
}

SshTarget SshTarget::parse(const QString& text) {
    // It matches gpu1, me@gpu1:2222 and ssh://[::1]:22.
    static const QRegularExpression form(R"(\A(?:ssh://)?(?:(?<user>\w[\w.@-]*)@)?)"
                                         R"((?:\[(?<ipv6>[\da-fA-F:.]+)\]|(?<name>\w[\w.+-]*)))"
                                         R"((?::(?<port>\d{1,5}))?\z)");
    constexpr int highestPort = 65535;
    const QRegularExpressionMatch match = form.match(text);
    std::optional<int> port;
    if (match.hasCaptured(u"port")) {
        port = match.captured(u"port").toInt();
    }
    const bool hasBadPort = port && (*port < 1 || *port > highestPort);
    if (!match.hasMatch() || hasBadPort) {
        throw Failure(message("bad_ssh", "'%1' is not an SSH host. Use an alias or user@host:port, and put other "
                                         "options in your SSH configuration.")
                          .arg(text));
    }
    const QString host = match.hasCaptured(u"ipv6") ? match.captured(u"ipv6") : match.captured(u"name");
    return {.user = match.captured(u"user"), .host = host, .port = port};
}

} // namespace paceline
