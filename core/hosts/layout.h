#pragma once

#include "core/base/message.h"

#include <QJsonArray>
#include <QJsonObject>

namespace paceline {

/// A Failure on one host.
class HostFailure : public Failure {
public:
    HostFailure(QString name, Message reason) : Failure(std::move(reason)), host(std::move(name)) {}
    QString host;
};

/// Decides the ranks: their hosts, devices, cores and shares, and with them the backend, global batch and rate.
///
/// `facts` has what each host of the settings reported, in their order; a host that will get no rank may have none.
/// `carried` holds the global_batch and lr_factor that an earlier attempt fixed. The ranks of a `survey` plan even an
/// undivided model. Throws a Failure.
QJsonObject planLayout(const QJsonObject& settings, const QJsonArray& facts, const QJsonObject& carried,
                       bool survey = false);

/// Throws the HostFailure that planLayout() would for this one host's devices.
void checkDevices(const QJsonObject& entry, const QJsonValue& facts);

/// The layout with the ranks of hosts that were added to the settings. Throws a Failure.
QJsonObject extendLayout(QJsonObject layout, const QJsonObject& settings, const QJsonArray& facts, int firstAdded);

/// Which hosts need to be asked at all: under solo-N, not those that are known to be idle.
QList<bool> hostsInUse(const QJsonObject& settings);

} // namespace paceline
