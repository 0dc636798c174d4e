#pragma once

#include "core/analysis/preflight.h"

#include <QCoreApplication>

class QWidget;

namespace paceline {

/// The cards that show a preflight's result.
class ResultCards {
    Q_DECLARE_TR_FUNCTIONS(paceline::ResultCards)

public:
    /// `findings` are this host's own; without any, it hasn't been checked.
    static QWidget* host(const QString& name, const QString& aside, const QList<Finding>& findings);
    static QWidget* prediction(const Preflight& result);
};

} // namespace paceline
