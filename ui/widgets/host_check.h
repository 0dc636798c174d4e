#pragma once

#include "core/preflight/preflight.h"
#include "core/support/wording.h"
#include "ui/widgets/detached_task.h"

#include <QWidget>

namespace paceline {

/// Runs one preflight at a time off the window's thread, and puts its logins' questions in dialogs.
class HostCheck : public QObject {
    Q_OBJECT

public:
    explicit HostCheck(QWidget* window) : task_(window) {}

    void start(const RunConfig& config, bool installPackages, bool survey = false);
    void cancel() { task_.cancel(); }
    [[nodiscard]] bool isRunning() const { return task_.isRunning(); }

Q_SIGNALS:
    void progressed(const QString& activity);
    void finished(const paceline::Preflight& result);
    /// `reason` is empty if it was cancelled.
    void failed(const QString& reason);

private:
    DetachedTask task_;
};

} // namespace paceline
