#pragma once

#include "core/base/message.h"

#include <QString>

namespace paceline {

/// A Failure that concerns one host. Its message calls the host "it", so show the host's name in front of it.
class HostFailure : public Failure {
public:
    HostFailure(QString name, Message reason) : Failure(std::move(reason)), host(std::move(name)) {}

    QString host;
};

} // namespace paceline
