#pragma once

#include "core/config/run_config.h"

#include <QTextDocument>
#include <QTimer>

namespace paceline {

/// A run file being edited. Its text is the only truth: forms change it in place, the YAML pane shows it, and both
/// share its undo stack.
class RunDocument : public QObject {
    Q_OBJECT

public:
    RunDocument();

    /// These throw a Failure, and then change nothing.
    void open(const QString& path);
    void saveAs(const QString& path);

    [[nodiscard]] bool isOpen() const { return !config_.path.isEmpty(); }
    [[nodiscard]] const RunConfig& config() const { return config_; }
    [[nodiscard]] QTextDocument& text() { return text_; }
    /// The first problem at `key` or below it; errors come before warnings.
    [[nodiscard]] std::optional<Problem> problemAt(const QString& key) const;

    /// Applies a change to the text as one step of undo. If it throws a Failure, editFailed tells why.
    void edit(const std::function<QString(const QString&)>& change);
    /// Sets a value as it was typed into a form. Empty text removes it, which means the default.
    void setTyped(const KeyPath& path, const QString& typed);
    /// Checks the text now, without the pause that typing gets.
    void check();

Q_SIGNALS:
    void checked();
    void editFailed(const QString& reason);

private:
    QTextDocument text_;
    TextFormat format_;
    RunConfig config_;
    QTimer pause_;
};

} // namespace paceline
