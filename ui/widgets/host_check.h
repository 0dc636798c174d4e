#pragma once

#include "core/preflight/preflight.h"
#include "core/support/wording.h"
#include "ui/widgets/detached_task.h"

#include <QWidget>

namespace paceline {

/// Runs a preflight, the trial launch that checks a run file on its hosts, without blocking the window. It runs one at
/// a time, and shows the questions of SSH logins in dialogs.
class HostCheck : public QObject {
    Q_OBJECT

public:
    explicit HostCheck(QWidget* window) : task_(window) {}

    /// With `profilesLayers`, the ranks time the model's layers for a parallel plan instead of training.
    void start(const RunConfig& config, bool installPackages, bool profilesLayers = false);
    void cancel() { task_.cancel(); }
    [[nodiscard]] bool isRunning() const { return task_.isRunning(); }

Q_SIGNALS:
    void progressed(const QString& activity);
    void finished(const paceline::Preflight& result);
    /// `reason` is empty if the check was cancelled.
    void failed(const QString& reason);

private:
    DetachedTask task_;
};

} // namespace paceline
