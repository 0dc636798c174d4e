#pragma once

#include "core/analysis/preflight.h"
#include "ui/widgets/background.h"

#include <QPointer>
#include <QWidget>

namespace paceline {

/// Runs one preflight at a time off the window's thread, and puts its logins' questions in dialogs.
class HostCheck : public QObject {
    Q_OBJECT

public:
    explicit HostCheck(QWidget* window) : window_(window) {}
    ~HostCheck() override;

    void start(const RunConfig& config, bool installPackages, bool survey = false);
    void cancel();
    [[nodiscard]] bool isRunning() const { return running_; }

Q_SIGNALS:
    void progressed(const QString& activity);
    void finished(const paceline::Preflight& result);
    /// `reason` is empty if it was cancelled.
    void failed(const QString& reason);

private:
    std::optional<QString> ask(const Question& question);

    QWidget* window_;
    QPointer<QWidget> dialog_;
    bool running_ = false;
    std::atomic<bool> cancelled_ = false;
    Background background_;
};

} // namespace paceline
